/* A kernel whose source has been rewritten to check itself, or to vary what OpenCL leaves open.
 * Its strings are interned, apart from the sources. */
#pragma once

#include "fl-checker-protocol.h"
#include "fl-kernel-facts.h"
#include "fl-watch-site.h"

typedef enum {
  FL_SITE_READ,
  FL_SITE_WRITE,
  FL_SITE_ATOMIC,
  FL_SITE_COPY, /* The writing half of an asynchronous copy. */
  FL_SITE_OPERATION,
  FL_SITE_BARRIER,
  FL_SITE_VARIABLE, /* One that is declared without a value. */
} FlSiteKind;

/* A place in the source that the rewritten code knows by its index. */
typedef struct {
  FlSiteKind kind;
  const char *file;
  guint line;
  gboolean in_main_source;
  const char *name; /* Of the operator, function or variable; for a conversion, of the type. */
  guint size_bytes; /* Of an access. */
  guint lanes;      /* Of an operation's operands. */
  FlVariations freedoms;
  /* For a variable: where clang warns that it is used unset, or 0; and whether on every path. */
  guint warned_line;
  gboolean is_surely_unset;
} FlSite;

/* What a parameter is given, or a variable that is accessed through an address. */
typedef struct {
  const char *name;
  int argument; /* -1 for a variable. */
  FlSpace space;
  guint size_bytes; /* Of a variable. */
  guint element_bytes;
  guint n_subscripts;
  guint64 lengths[3]; /* Of an array, the innermost last. */
  gboolean is_read;
  guint granule_bytes; /* To which every write is aligned; 0 if nothing writes it. */
} FlKernelObject;

/* Sets the subscripts of the element that holds that byte, and returns how many there are: 0 for a
 * variable that is no array. Only the first can be negative or too large. */
guint fl_kernel_object_find_element (const FlKernelObject *self, gint64 offset_bytes,
                                     gint64 subscripts[3]);

/* Whether a kernel records the values of one work-item. See kernels/watch.cl. */
typedef enum {
  FL_WATCHING_NONE,
  FL_WATCHING_CHECKED, /* It also checks itself, and records its accesses and faults. */
  FL_WATCHING_PLAIN,   /* Nothing else is changed, so a device can compile it as it did before. */
} FlWatching;

typedef struct {
  /* One for each of the program's. kernels/checker-*.cl must come before each. */
  GPtrArray *sources;
  GArray *sites;       /* FlSite */
  GArray *objects;     /* FlKernelObject */
  GArray *watch_sites; /* FlWatchSite; NULL unless it is watched. */
  FlKernelFacts facts;
  gboolean has_barrier_conditions; /* A barrier depends on a condition. */
  guint unchecked_line;            /* Of an access that could not be checked, or 0. */
} FlRewrittenKernel;

FlRewrittenKernel *fl_rewritten_kernel_new (void);
void fl_rewritten_kernel_free (FlRewrittenKernel *self);

static inline FlSite *
fl_rewritten_kernel_site (const FlRewrittenKernel *self, guint index)
{
  return &g_array_index (self->sites, FlSite, index);
}

static inline FlKernelObject *
fl_rewritten_kernel_object (const FlRewrittenKernel *self, guint index)
{
  return &g_array_index (self->objects, FlKernelObject, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlRewrittenKernel, fl_rewritten_kernel_free)
