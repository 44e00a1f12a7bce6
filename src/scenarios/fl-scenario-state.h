/* The state of a running scenario. It belongs to the thread of the run. */
#pragma once

#include "fl-frame-source.h"
#include "fl-scenario.h"

/* One step is computed, one is read back, and one is checked. */
#define FL_SCENARIO_FLIGHTS 3

/* A step on its way through the device. */
typedef struct {
  FlStep *step;
  FlPlant plant;
  GPtrArray *planted;    /* FlLaunch */
  guint64 inputs_ticket; /* They arrive before the shown outputs. */
  guint64 ticket;
  gboolean has_expected;

  /* One with a buffer has been compared; any other with actual values is being read back. */
  FlDiff diffs[FL_MAX_BUFFERS];
} FlFlight;

typedef struct {
  FlFrameSource source;
  const FlScenarioType *scenario;
  const FlCase *work;

  FlFlight flights[FL_SCENARIO_FLIGHTS]; /* A ring; of those planned from the oldest on, some are
                                            submitted. */
  guint oldest;
  guint n_planned;
  guint n_submitted;
  guint64 next_frame;
  guint next_index;
  guint steps_held_back;
  gboolean has_found_fault;
  FlPace pace;
  gint64 waited_us; /* For blocks of the pool, beyond what is usual. */

  /* What each buffer should hold after the last checked step. One that is made on demand is here
   * only while it is needed. */
  GBytes *known[FL_MAX_BUFFERS];
  gboolean stale[FL_MAX_BUFFERS]; /* The device holds something else. */
  FlReferenceBuffer reference_buffers[FL_MAX_BUFFERS];
  gint64 stage_start_us;
} FlScenarioSource;

static inline FlFlight *
fl_scenario_flight_at (FlScenarioSource *self, guint position)
{
  return &self->flights[(self->oldest + position) % FL_SCENARIO_FLIGHTS];
}

/* The host writes it afresh for each step. */
static inline gboolean
fl_buffer_is_supplied_anew (const FlBuffer *self)
{
  return self->supplied && !self->constant;
}
