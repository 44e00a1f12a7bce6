/* One checked frame. Once a run has handed it out it never changes, so threads may share it. */
#pragma once

#include "fl-diff.h"
#include "fl-memtest-report.h"
#include "fl-test.h"
#include "fl-totals.h"

typedef enum {
  FL_GUARD_NONE,
  FL_GUARD_BEFORE,
  FL_GUARD_AFTER,
} FlGuardSide;

/* One buffer, judged after one step. */
typedef struct {
  FlDiff diff;
  guint buffer;
  guint step;
  const char *step_label;
  gboolean shown;
  gboolean is_input; /* The step should have left it alone. Kept only if it did not. */
  FlOwners owners;
  FlGuardSide guard; /* It is of the guard on that side of the buffer. */
} FlCheck;

typedef struct {
  FlSimulation *simulation;
  FlDeviceInfo *device;
  guint64 number;
  GArray *checks; /* FlCheck */

  /* The picture is of the first step that went wrong, or else of the last. */
  guint shown_step;
  _Alignas(8) guint8 notes[FL_STEP_NOTES_SIZE];

  guint64 cells_checked;
  guint64 cells_wrong;
  guint64 cells_rounding;
  guint64 cells_slight; /* Of the wrong ones. */

  /* The shown step, with the contents that it began with. */
  FlCase *work;
  /* For a case with launches of its own: that case, with the results that its file gives. */
  FlTest *given;
  FlBasis basis;
  char *printed; /* By its kernels; may be NULL. */

  FlTotals totals; /* Up to and including this frame, like the scars. */
  GBytes *scars;   /* A byte a pixel: non-zero where a cell has been wrong. NULL if none has. */
  FlMemtestReport *memtest; /* NULL unless it is a frame of the memory test. */
} FlFrame;

FlFrame *fl_frame_new (FlSimulation *simulation, FlDeviceInfo *device);
FlFrame *fl_frame_ref (FlFrame *self);
/* Shares the values, and may be changed until it is handed out. */
FlFrame *fl_frame_copy (const FlFrame *self);
void fl_frame_unref (FlFrame *self);

/* On another thread: the last frame of a run takes long to unmap. @self may be NULL. */
void fl_frame_unref_later (FlFrame *self);

/* Takes over the check's diff, which has been computed. */
void fl_frame_add_check (FlFrame *self, FlCheck *check);

static inline const FlCheck *
fl_frame_check (const FlFrame *self, guint index)
{
  return &g_array_index (self->checks, FlCheck, index);
}

FlShown fl_frame_get_shown (const FlFrame *self, gboolean from_device);

/* The first shown output of the shown step. */
const FlCheck *fl_frame_get_main_check (const FlFrame *self);

/* Whether column x and row y of the check's buffer are pixel (x, y) of the picture. */
gboolean fl_frame_shows_cell_for_pixel (const FlFrame *self, const FlCheck *check);

/* @expected is fl_frame_get_shown (self, FALSE). */
FlPixel fl_frame_locate (const FlFrame *self, const FlShown *expected, const FlCheck *check,
                         gsize cell);

/* The memory that the frame keeps alive. */
gsize fl_frame_get_size (const FlFrame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlFrame, fl_frame_unref)
