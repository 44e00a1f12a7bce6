/* The totals of a run, and what they amount to. They are plain values that own nothing. Any thread
 * may call these, and the caller owns the texts. */
#pragma once

#include "fl-basis.h"
#include "fl-kernel-check.h"
#include "fl-plant.h"
#include "fl-sensor-summary.h"
#include "fl-workload.h"

/* For a source whose frames each check other cells, so that their errors add up. */
typedef struct {
  const char *no_errors; /* Untranslated. */
  char *(*describe_errors) (guint64 count);
} FlErrorWords;

struct _FlTotals {
  guint64 frames_checked;
  guint64 frames_wrong;
  guint64 cells_checked;
  guint64 cells_wrong; /* A cell counts once for each frame in which it is wrong. */
  guint64 cells_rounding;
  guint64 cells_slight;    /* Of the wrong ones: floats that rounding might explain. */
  guint64 first_bad_frame; /* 0 if there is none. */
  double seconds;          /* Spent running, not starting or paused. */
  guint64 bytes_tested;    /* Of the device's memory, if the source measures that. */
  guint64 bytes_moved;     /* Read plus written, likewise. */
  FlPlant plant;
  const char *mistake;    /* The id of a deliberate one in the kernel, or NULL. */
  gboolean relaxed_maths; /* The user's build options let the device compute other values. */
  FlBasis basis;
  FlKernelSummary kernel;
  guint64 most_cells_wrong;  /* In any one frame. */
  const FlErrorWords *words; /* Or NULL. */
  FlSensorSummary sensors;
};

typedef enum {
  FL_STATUS_MATCH,
  FL_STATUS_ROUNDING,
  FL_STATUS_DIFFERS,
  FL_STATUS_MISMATCH,
  FL_STATUS_UNVERIFIED,
  FL_STATUS_TIMEOUT,
  FL_STATUS_CRASH,
  FL_STATUS_UNSUPPORTED,
  FL_STATUS_ERROR,
} FlStatus;

/* For the total of several runs. */
void fl_totals_add (FlTotals *self, const FlTotals *other);

/* @error is what ended the run, or NULL. */
FlStatus fl_totals_get_status (const FlTotals *self, const GError *error);
const char *fl_status_id (FlStatus status);
/* Of two results, the one that a summary must report. */
FlStatus fl_status_worst (FlStatus a, FlStatus b);

/* Of the whole run: "Up to 3,072 cells wrong in a frame, in 9 of 420 frames from frame 412" */
char *fl_totals_describe_result (const FlTotals *self);

/* That, and whether a fault was made on purpose. */
char *fl_totals_headline (const FlTotals *self);

/* "Wrong in 9 of 420 frames, from frame 412"; NULL if no cell has been wrong. */
char *fl_totals_describe_frames (const FlTotals *self);

/* "Planted fault: stripe"; NULL unless a fault was made on purpose. */
char *fl_totals_describe_purpose (const FlTotals *self);

/* What a case was compared with, and what to keep in mind about that. */
char *fl_totals_describe_basis (const FlTotals *self);

/* One sentence, with how much was checked. */
char *fl_totals_describe (const FlTotals *self, const GError *error);

/* For a picture's file: says in English that its fault was made on purpose; or NULL. */
char *fl_totals_write_file_comment (const FlTotals *self);
