/* A case is plain data: a program, its buffers, and the launches that run on them.
 *
 * A scenario's case has no launches: it stays on the device while FlSteps come and go. A case that
 * is shared between threads is never changed; a variant is made from a copy. */
#pragma once

#include "fl-error.h"
#include "fl-step.h"
#include "fl-text.h"

#define FL_MAX_BUFFERS 256
#define FL_MAX_LAUNCHES 4096
#define FL_MAX_SOURCE_BYTES ((gsize) 16 << 20)
#define FL_MAX_CASE_BYTES ((guint64) 4 << 30)

typedef struct {
  char *source;
  GString *options;
  GPtrArray *buffers;  /* FlBuffer */
  GPtrArray *launches; /* FlLaunch */

  /* The strings below may be NULL, except the source's name. */
  char *title;
  char *planted; /* The id of the fault that its planted launches make. */
  char *refusal; /* Why it cannot run anywhere. */
  struct {
    char *extensions;
    char *device_pattern;
    char *platform_pattern;
    guint least_version; /* Of OpenCL C: 12 is 1.2, and 0 any. */
    guint greatest_version;
  } needs;

  /* What it is compared with, where it has no expected values. */
  char *reference_path;   /* A second case; the path is absolute. */
  char *reference_device; /* As for --device. It is only ever looked up among listed devices. */

  /* Where it came from. */
  char *path; /* For messages. */
  char *source_name;
  char *source_path;    /* If the source is the whole of a file. */
  char *folder;         /* Where the files that it names are; or else they are in the next. */
  GHashTable *bundled;  /* Name → GBytes. */
  GHashTable *comments; /* "section/key" → the lines above it, which are written back. */
} FlCase;

FlCase *fl_case_new (const char *source);
FlCase *fl_case_ref (FlCase *self);
void fl_case_unref (FlCase *self);

/* Shares the buffers' values. */
FlCase *fl_case_copy (const FlCase *self);

/* An empty array that owns its cases. */
GPtrArray *fl_cases_new (void);

void fl_case_add_option (FlCase *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
FlBuffer *fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels,
                              guint width, guint height);

/* No launch may use it. */
void fl_case_remove_buffer (FlCase *self, guint index);

/* Returns -1 if there is none. */
int fl_case_find_buffer (const FlCase *self, const char *name);

/* Of one work-item, with no arguments. */
FlLaunch *fl_case_add_launch (FlCase *self, const char *kernel);

/* Of all buffers. */
guint64 fl_case_get_size (const FlCase *self);

/* Whether an output is fed back, which makes it a simulation. */
gboolean fl_case_feeds_back (const FlCase *self);

/* Its title, or else the name of its file. */
char *fl_case_get_name (const FlCase *self);

static inline FlBuffer *
fl_case_buffer (const FlCase *self, guint index)
{
  return g_ptr_array_index (self->buffers, index);
}

static inline FlLaunch *
fl_case_launch (const FlCase *self, guint index)
{
  return g_ptr_array_index (self->launches, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCase, fl_case_unref)
