/* The totals of a run, and what they amount to. */
#pragma once

#include "fl-plant.h"

typedef struct {
  guint64 frames_checked;
  guint64 frames_wrong;
  guint64 cells_checked;
  guint64 cells_wrong;
  guint64 cells_rounding;
  guint64 first_bad_frame; /* 0 if there is none. */
  double seconds;          /* Spent running, not starting or paused. */
  guint64 bytes_tested;    /* By the memory test, like the next. */
  guint64 bytes_moved;
  FlPlant plant;
  const char *mistake;    /* The id of a deliberate one in the kernel, or NULL. */
  gboolean relaxed_maths; /* The user's build options let the device compute other values. */
} FlTally;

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
void fl_tally_add (FlTally *self, const FlTally *other);

/* @error is what ended the run, or NULL. */
FlStatus fl_tally_get_status (const FlTally *self, const GError *error);
const char *fl_status_id (FlStatus status);

/* "3,072 cells wrong since frame 412" */
char *fl_tally_describe_result (const FlTally *self);

/* That, and whether a fault was made on purpose. */
char *fl_tally_headline (const FlTally *self);

/* One sentence, with how much was checked. */
char *fl_tally_describe (const FlTally *self, const GError *error);
