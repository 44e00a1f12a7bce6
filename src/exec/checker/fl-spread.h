/* How far each value of one output moves when the freedoms of OpenCL are used, and whether that
 * explains how a device differs. These use all cores. */
#pragma once

#include "fl-test.h"

/* It owns the shifts. */
typedef struct {
  const FlBuffer *buffer;
  float *shifts; /* The greatest so far, of each value. */
} FlSpread;

void fl_spread_init (FlSpread *self, const FlBuffer *buffer);
void fl_spread_clear (FlSpread *self);

/* One run's output. It owns nothing. */
typedef struct {
  GBytes *plain;
  GBytes *varied;
  gsize varied_offset; /* In bytes. Of a plain buffer, that may be only a piece of the output. */
  float amplitude;     /* How many times the permitted errors it made. */
  gboolean floats_only;
  GArray *cells; /* The only ones that it computed, as gsize; or NULL. */
} FlSample;

void fl_spread_add (FlSpread *self, const FlSample *sample);

/* Counts of values. */
typedef struct {
  guint64 differing;  /* Beyond what was permitted before. */
  guint64 beyond;     /* Of those, the ones that are beyond the spread too. */
  guint64 far_beyond; /* Of those, the ones that no rare outcome can explain either. */
} FlSpreadTally;

FlSpreadTally fl_spread_tally (const FlSpread *self, const FlResults *results, GBytes *actual);

/* A few runs miss the rarest outcomes, so a small share of the values may lie further out. */
gboolean fl_spread_tally_admits_rare (const FlSpreadTally *self);

/* Returns a new array of the cells, as gsize, that have a value beyond the spread. */
GArray *fl_spread_list_beyond (const FlSpread *self, const FlResults *results, GBytes *actual,
                               guint most);

/* Widens the bounds in @results, and makes them if there are none. */
void fl_spread_permit (const FlSpread *self, FlResults *results, GBytes *actual,
                       gboolean admits_rare);
