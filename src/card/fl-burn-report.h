/* What the burn has found up to one frame. A frame's report never changes, so any thread may read
 * it. A result is one work-group's answer, and an error is a wrong or missing result. */
#pragma once

#include "fl-burn-load.h"
#include "fl-burn.h"
#include "fl-frame.h"
#include "fl-sensor-reading.h"

#define FL_BURN_MAX_RECORDS 32

/* So that one bad unit leaves room for the errors of others. */
#define FL_BURN_RECORDS_PER_TILE 4

/* A compute unit; or a work-group, where the driver tells no units. */
typedef struct {
  guint32 number;
  float activity; /* Results a second, smoothed. */
  guint64 results;
  guint64 errors;
} FlBurnTile;

typedef struct {
  guint64 frame;
  FlBurnLaunch launch;
  FlBurnLoad load;
  guint group;
  int tile; /* -1 if its unit is not known. */
  FlBurnAnswer expected;
  FlBurnAnswer actual;
  gboolean is_missing;
  FlSensorReading sensors;

  /* The results of a later launch, in which every work-group solved the problem again. "Here" is on
   * the same tile. */
  gboolean is_repeated;
  guint right_here;
  guint wrong_here;
  guint right_elsewhere;
  guint wrong_elsewhere;
} FlBurnError;

/* How the errors are spread, which is what tells their cause. */
typedef enum {
  FL_BURN_NO_ERROR,
  FL_BURN_MISSING,   /* Work-groups left no result. */
  FL_BURN_ALIKE,     /* All work-groups agree on a wrong answer, which points to the driver. */
  FL_BURN_FEW,       /* Too few errors to tell. */
  FL_BURN_ONE_PLACE, /* In one part of the memory, whichever unit used it. */
  FL_BURN_ONE_UNIT,
  FL_BURN_ONE_GROUP, /* Where the driver tells no units. */
  FL_BURN_SCATTERED,
} FlBurnSpread;

typedef struct {
  gboolean has_units;
  GArray *tiles; /* FlBurnTile, in the order of their numbers. */

  FlBurnLoad load; /* At this frame. */
  int limit_celsius;
  gboolean has_temperature; /* Without it, the limit cannot be kept. */

  guint works; /* As in FlBurn. */
  guint64 results_by_work[FL_BURN_N_WORKS];
  guint64 errors_by_work[FL_BURN_N_WORKS];

  guint64 results;
  guint64 errors;
  guint64 errors_missing;
  guint64 errors_alike; /* No work-group of their launch gave another answer to their problem. */
  guint64 errors_without_tile;

  /* Of the stream buffer. */
  guint n_places;
  guint first_bad_place;
  guint64 errors_in_first_bad_place;

  FlBurnError records[FL_BURN_MAX_RECORDS]; /* The first errors. */
  guint n_records;
} FlBurnReport;

static inline FlBurnTile *
fl_burn_report_tile (const FlBurnReport *self, guint index)
{
  return &g_array_index (self->tiles, FlBurnTile, index);
}

FlBurnReport *fl_burn_report_copy (const FlBurnReport *self);
void fl_burn_report_free (FlBurnReport *self);

/* Keeps the tiles and the settings. */
void fl_burn_report_forget (FlBurnReport *self);

/* The index of the tile with that number, or -1. */
int fl_burn_report_find_tile (const FlBurnReport *self, guint32 number);

/* The one with the most errors. The report owns it. */
const FlBurnTile *fl_burn_report_find_worst_tile (const FlBurnReport *self);

guint fl_burn_report_count_used_tiles (const FlBurnReport *self);
guint fl_burn_report_count_bad_tiles (const FlBurnReport *self);

FlBurnSpread fl_burn_report_get_spread (const FlBurnReport *self);

extern const FlDetailsType fl_burn_report_type;

/* NULL if the frame offers none. The frame owns it. */
const FlBurnReport *fl_burn_report_of_frame (const FlFrame *frame);
