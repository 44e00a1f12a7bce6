/* What the host and the code in kernels/checker-*.cl agree on. */
#pragma once

#include <glib.h>

/* What OpenCL leaves undefined, and then what it leaves to the device. A run can vary each. */
typedef enum {
  FL_FAULT_OUTSIDE,
  FL_FAULT_MISALIGNED,
  FL_FAULT_RACE,
  FL_FAULT_RACE_OF_GROUPS,
  FL_FAULT_UNWRITTEN,
  FL_FAULT_UNSET, /* A private variable. No run logs this. */
  FL_FAULT_OVERFLOW,
  FL_FAULT_DIVISION_BY_ZERO,
  FL_FAULT_CONVERSION,
  FL_FAULT_UNSPECIFIED, /* min() of a NaN, or clamp() between bounds in the wrong order. */
  FL_FAULT_BEYOND_24_BITS,
  FL_FAULT_IMAGE_FORMAT,
  FL_FAULT_SAMPLER,
  FL_FAULT_DIVERGENCE, /* It is told from an FlGroupRecord. */
  FL_N_FAULTS,

  FL_FREEDOM_CONTRACTION = FL_N_FAULTS,
  FL_FREEDOM_DIVISION,
  FL_FREEDOM_LIBRARY,
  FL_FREEDOM_DENORMALS,
  FL_FREEDOM_FAST_MATH,
  FL_FREEDOM_ORDER,
  FL_N_VARIATIONS,
} FlVariation;

/* A set of FlVariation. */
typedef guint FlVariations;
#define FL_VARIATIONS(variation) (1u << (variation))

/* An entry of a shadow has 14 bits for the site. */
#define FL_MAX_SITES (1 << 14)
#define FL_SHADOW_SITE_SHIFT 50

/* Each work-item has a byte of marks, from index 1 on. */
enum {
  FL_MARK_MEMORY = 1 << 0,     /* It raced, or accessed memory where it must not. */
  FL_MARK_ARITHMETIC = 1 << 1, /* It computed an undefined value. */
  FL_MARK_OVERFLOW = 1 << 2,

  /* Set by the host: for the first work-item of a group that is to run, and for each work-item that
   * is then to vary its choices. */
  FL_MARK_CHOSEN = 1 << 7,
  FL_MARK_VARIED = 1 << 6,
};

static inline guint8
fl_fault_get_mark (FlVariation fault)
{
  if (fault == FL_FAULT_OVERFLOW)
    return FL_MARK_OVERFLOW;
  return fault < FL_FAULT_OVERFLOW ? FL_MARK_MEMORY : FL_MARK_ARITHMETIC;
}

/* Of an object in faultline_objects. */
enum {
  FL_OBJECT_HAS_WRITERS = 1 << 0,
  FL_OBJECT_HAS_READERS = 1 << 1,
  FL_OBJECT_IS_LOCAL = 1 << 2,
  FL_OBJECT_BEGINS_UNDEFINED = 1 << 3,
};

/* The last argument of a rewritten kernel. The log, the shadow and the marks come before it. */
typedef struct {
  guint32 items_before; /* In earlier launches. */
  FlVariations varied;
  guint32 first_varied_site;
  guint32 n_varied_sites;
  guint32 turn;
  float amplitude;
  guint32 groups_before;
  guint32 runs_chosen_only;
} FlCheckerSettings;

/* The log begins with one of these for each site and fault. */
typedef struct {
  guint32 count;
  guint32 lock;
  guint32 inverted_item;
  guint32 object;
  /* An offset or a pixel; for a race then the other work-item and its site. Or the operands. */
  gint64 values[3];
} FlFaultRecord;

/* Then it has one for each work-group of a kernel with barriers. */
typedef struct {
  guint32 most; /* The most barriers that any work-item met << 14 | the site of its last. */
  guint32 inverted_least;
  guint32 sum;
  guint32 hashes[2];
  guint32 barriers_differ;
  guint32 paths_differ;
  guint32 unused;
} FlGroupRecord;
