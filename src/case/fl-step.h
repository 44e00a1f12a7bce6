/* The part of a scenario's case that changes: some launches, and the buffers to compare after them.
 */
#pragma once

#include "fl-buffer.h"

typedef struct {
  guint buffer;
  gboolean poisoned; /* Filled with poison before the launches. */
  gboolean shown;    /* The picture is painted from it. */
  FlAllowance allowance;
  FlOwners owners;
} FlOutput;

#define FL_STEP_NOTES_SIZE 128

/* Steps are reused: resetting one keeps its storage. */
typedef struct {
  guint64 frame;     /* From 1. */
  guint index;       /* Within the frame. */
  const char *label; /* Static and untranslated. */
  gboolean ends_frame;
  guint n_launches;
  GPtrArray *launches; /* FlLaunch; only the first n_launches count. */
  GArray *outputs;     /* FlOutput */
  /* Whatever its planner wants its reference to know. */
  _Alignas(8) guint8 notes[FL_STEP_NOTES_SIZE];
} FlStep;

FlStep *fl_step_new (void);
void fl_step_free (FlStep *self);
void fl_step_reset (FlStep *self, guint64 frame, guint index);
FlLaunch *fl_step_add_launch (FlStep *self, const char *kernel, guint64 items, guint group_size);
void fl_step_add_output (FlStep *self, FlOutput output);
const FlOutput *fl_step_find_output (const FlStep *self, guint buffer);
gboolean fl_step_uses_buffer (const FlStep *self, guint buffer);

static inline FlLaunch *
fl_step_launch (const FlStep *self, guint index)
{
  return g_ptr_array_index (self->launches, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStep, fl_step_free)
