/* What the memory test has found up to one frame. A frame's report never changes, so any thread may
 * read it. The caller owns the texts. */
#pragma once

#include "fl-bit-stats.h"
#include "fl-frame.h"
#include "fl-vram.h"

#define FL_RATE_SAMPLES 120

typedef struct _FlMemtestReport {
  guint64 wanted_bytes;
  guint64 total_bytes;  /* What the driver granted. */
  guint64 tested_bytes; /* Checked at least once. */
  guint64 moved_bytes;  /* Read plus written. */
  guint64 tile_bytes;
  guint64 passes;
  FlMemoryTest test;
  double rotations; /* At 1, each chosen test has been checked over all the memory. */

  guint64 wrong_words;
  FlBitStats bits;    /* Of the errors that were recorded. */
  GBytes *tile_words; /* A guint64 for each tile; NULL while there is no error, like the next. */
  GBytes *records;    /* FL_TILE_SLOTS of FlMemoryError for each tile; frame 0 if unused. */
  GBytes *readings;   /* See fl_memtest_report_keep_reading(); may be NULL. */

  /* The audit of the checker. */
  guint64 audited_bytes;
  guint64 canaries_caught;
  guint64 canaries_missed;
  guint64 launches_lost;
  guint64 words_missed;  /* Found by the CPU, and not by the checker. */
  guint64 false_records; /* The CPU does not agree with what the checker expected. */

  /* In bytes a second, oldest first. Samples merge as the run grows, so they span all of it. */
  float rates[FL_RATE_SAMPLES];
  guint n_rates;
  double seconds_per_rate;
} FlMemtestReport;

extern const FlDetailsType fl_memtest_report_type;

/* NULL if the frame offers none. The frame owns it. */
const FlMemtestReport *fl_memtest_report_of_frame (const FlFrame *frame);

FlMemtestReport *fl_memtest_report_copy (const FlMemtestReport *self);
void fl_memtest_report_clear (FlMemtestReport *self);
void fl_memtest_report_free (FlMemtestReport *self);

/* A tile's first errors, or with FL_MAP_TILES the lowest-addressed of all. Returns how many. */
guint fl_memtest_report_get_errors (const FlMemtestReport *self, gsize tile, FlMemoryError *errors,
                                    guint room);

/* Call it when an error of @frame is put into the records. Frames must come in order. */
void fl_memtest_report_keep_reading (FlMemtestReport *self, guint32 frame, FlSensorReading reading);

/* What the sensors said when that error was found; it may be empty. */
FlSensorReading fl_memtest_report_get_reading (const FlMemtestReport *self,
                                               const FlMemoryError *error);

/* Faults of the checking itself. */
guint64 fl_memtest_report_count_lapses (const FlMemtestReport *self);

/* What the errors look like, in plain words. */
char *fl_memtest_report_read (const FlMemtestReport *self, gboolean planted);

/* "1.5 GiB of 4.0 GiB covered" */
char *fl_memtest_report_describe_coverage (const FlMemtestReport *self);

/* Its addresses, and how many of its words were wrong. */
char *fl_memtest_report_describe_tile (const FlMemtestReport *self, gsize tile);
