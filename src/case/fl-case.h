/* A case is what runs: programs, memory objects, and the launches that use them. What a person
 * edits is an FlDraft, and what the outputs should be is in an FlTest.
 *
 * A scenario's case has no launches: it stays on the device while FlSteps come and go. A case is
 * filled in by whoever makes it and is never changed afterwards, so threads may share it; a variant
 * is made from a copy. */
#pragma once

#include "fl-error.h"
#include "fl-program.h"
#include "fl-step.h"
#include "fl-text.h"

#define FL_MAX_BUFFERS 256
#define FL_MAX_LAUNCHES 4096
#define FL_MAX_SOURCE_BYTES ((gsize) 16 << 20)
#define FL_MAX_CASE_BYTES ((guint64) 4 << 30)

typedef struct {
  GPtrArray *programs; /* FlProgram; there is at least one. */
  GPtrArray *buffers;  /* FlBuffer */
  GPtrArray *launches; /* FlLaunch */

  /* The strings below may be NULL. */
  char *origin; /* The file that messages name. */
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
} FlCase;

FlCase *fl_case_new (const char *source);
/* With a copy of @program as its only one. */
FlCase *fl_case_new_for_program (const FlProgram *program);
FlCase *fl_case_ref (FlCase *self);
void fl_case_unref (FlCase *self);

/* Shares the buffers' values. */
FlCase *fl_case_copy (const FlCase *self);

/* To every program. */
void fl_case_add_option (FlCase *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The FlSource of every program that is OpenCL C. The case owns them, and the caller the array. */
GPtrArray *fl_case_list_sources (const FlCase *self);

/* Whether both have the same programs, so that one build serves either. */
gboolean fl_case_has_same_programs (const FlCase *self, const FlCase *other);

/* Whether, given the same programs, they differ in nothing but contents and the values of
 * arguments. */
gboolean fl_case_has_same_shape (const FlCase *self, const FlCase *other);

FlBuffer *fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels,
                              guint width, guint height);

gboolean fl_case_uses_buffer (const FlCase *self, guint index);

/* No launch may use it. */
void fl_case_remove_buffer (FlCase *self, guint index);

/* Returns -1 if there is none. */
int fl_case_find_buffer (const FlCase *self, const char *name);

/* Of one work-item, with no arguments. */
FlLaunch *fl_case_add_launch (FlCase *self, const char *kernel);

/* Of all buffers. */
guint64 fl_case_get_size (const FlCase *self);

/* Whether each further run, and each copy of its outputs, is worth avoiding. */
gboolean fl_case_is_large (const FlCase *self);

gboolean fl_case_has_spirv (const FlCase *work);
gboolean fl_case_has_images (const FlCase *work);

/* Whether an output is fed back, which makes it a simulation. */
gboolean fl_case_feeds_back (const FlCase *self);

/* Its title, or else the name of its file. */
char *fl_case_get_name (const FlCase *self);

static inline FlProgram *
fl_case_program (const FlCase *self, guint index)
{
  return g_ptr_array_index (self->programs, index);
}

/* The first source of the first program, which is the one that the editor shows. */
static inline FlSource *
fl_case_main_source (const FlCase *self)
{
  return fl_program_source (fl_case_program (self, 0), 0);
}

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

/* The name of the kernel of each launch of that program. The caller owns them. */
GStrv fl_case_list_kernels (const FlCase *self, guint program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCase, fl_case_unref)
