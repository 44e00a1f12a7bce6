/* One checked frame. Once a run has handed it out it never changes, so threads may share it. */
#pragma once

#include "fl-check-report.h"
#include "fl-diff.h"
#include "fl-dissent.h"
#include "fl-pattern.h"
#include "fl-simulation.h"
#include "fl-test.h"
#include "fl-totals.h"

typedef enum {
  FL_GUARD_NONE,
  FL_GUARD_BEFORE,
  FL_GUARD_AFTER,
} FlGuardSide;

/* One buffer, compared after one step. */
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

/* What a source knows about a frame beyond its checks. Only the first two functions are required.
 * Any thread may call them, and the caller owns what they return. */
typedef struct {
  GBoxedCopyFunc copy;
  GDestroyNotify free;
  gsize (*get_size) (const FlFrame *frame); /* In bytes. */

  /* Untranslated. Set if the picture's cells count errors, and are not values that were compared.
   */
  const char *count_title;

  /* See the fl_frame_…() functions of the same names. */
  char *(*describe_cell) (const FlFrame *frame, gsize cell);
  char *(*describe_progress) (const FlFrame *frame);
  char *(*describe_details) (const FlFrame *frame);
  void (*add_members) (const FlFrame *frame, GVariantBuilder *members);

  /* Describes the wrong cells of @diff, instead of the usual reading of their pattern. */
  char *(*read_pattern) (const FlFrame *frame, const FlDiff *diff, FlPatternKind *kind);
} FlDetailsType;

/* How far a source has come, up to and including a frame. All zeros is for a source whose every
 * frame checks all its cells, and that has no natural end. */
typedef struct {
  double share_unchecked; /* Of its cells, those that no frame has checked yet. */
  gboolean has_rounds;
  double rounds; /* At 1, it has done each of its tests once. */
  guint64 bytes_tested;
  guint64 bytes_moved;
} FlProgress;

struct _FlFrame {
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
  FlBasis basis;
  FlCheckReport *report;       /* Tells who wrote each cell; may be NULL. */
  char *printed;               /* By its kernels; may be NULL. */
  FlKernelCheck *kernel_check; /* NULL while it is pending, or if there is none. */
  FlDissent *dissent;          /* NULL unless the CPU references disagree. */

  FlSensorReading sensors; /* When it was checked; empty if there was no reading. */

  FlTotals totals; /* Up to and including this frame, like the next two. */
  FlProgress progress;
  GBytes *ever_wrong; /* A byte a pixel: non-zero where a cell has been wrong. NULL if none has. */

  /* It shows every error of the run so far, so no earlier frame tells more. */
  gboolean is_cumulative;

  const FlDetailsType *details_type; /* Never NULL. */
  gpointer details;                  /* Owned by the frame; may be NULL. */
};

FlFrame *fl_frame_new (FlSimulation *simulation, FlDeviceInfo *device);
FlFrame *fl_frame_ref (FlFrame *self);
/* Shares the values, and may be changed until it is handed out. */
FlFrame *fl_frame_copy (const FlFrame *self);
void fl_frame_unref (FlFrame *self);

/* On another thread: the last frame of a run takes long to unmap. @self may be NULL. */
void fl_frame_unref_later (FlFrame *self);

/* Makes it the first frame of a run that has no other, after its checks and basis are set. */
void fl_frame_total_alone (FlFrame *self);

/* Takes over @details. */
void fl_frame_set_details (FlFrame *self, const FlDetailsType *type, gpointer details);

/* After its checks have been added. @report is of the frame's case, or NULL. */
void fl_frame_set_report (FlFrame *self, FlCheckReport *report);

/* Gives it the check's state and report too, after its totals are set. */
void fl_frame_set_kernel_check (FlFrame *self, FlKernelCheck *check);

/* Replaces a frame that has been handed out by a copy that has @check. */
void fl_frame_update_kernel_check (FlFrame **frame, FlKernelCheck *check);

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

/* Whether the shown outputs are like @buffers, in order. A painter relies on that, and a recording
 * may hold anything. */
gboolean fl_frame_shows_buffers (const FlFrame *self, const GPtrArray *buffers);

/* Whether column x and row y of the check's buffer are pixel (x, y) of the picture. */
gboolean fl_frame_shows_cell_for_pixel (const FlFrame *self, const FlCheck *check);

/* @expected is fl_frame_get_shown (self, FALSE). */
FlPixel fl_frame_locate (const FlFrame *self, const FlShown *expected, const FlCheck *check,
                         gsize cell);

/* Whether the picture's cells have a value on the device and one on the CPU. */
gboolean fl_frame_has_values (const FlFrame *self);

/* The caller owns these texts, and each is NULL if the source has nothing to say. The first is a
 * line that stands for a cell without values, and the second a note beside a cell's values. */
char *fl_frame_describe_cell (const FlFrame *self, gsize cell);
char *fl_frame_explain_cell (const FlFrame *self, const FlCheck *check, gsize cell);

/* One line on how much has been checked; and whole lines on all that the source has found. */
char *fl_frame_describe_progress (const FlFrame *self);
char *fl_frame_describe_details (const FlFrame *self);

/* Adds what the source has found to an a{sv}, as members of a JSON object. */
void fl_frame_add_members (const FlFrame *self, GVariantBuilder *members);

/* The memory that the frame keeps alive. */
gsize fl_frame_get_size (const FlFrame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlFrame, fl_frame_unref)
