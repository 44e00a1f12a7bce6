/* Plans a scenario's steps and sends them to the device. For the thread of the run. */
#pragma once

#include "fl-scenario-state.h"

/* Whether a step's inputs are compared before the next step is sent, which then uses their blocks
 * again. Without confirm(), the reference needs that time to overlap with the device. */
static inline gboolean
fl_scenario_spares_memory (const FlScenarioSource *self)
{
  return self->scenario->confirm != NULL && self->pace != FL_PACE_FULL;
}

gboolean fl_scenario_submit_step (FlScenarioSource *self, GError **error);

/* Steps that were submitted stay planned, and will run again on restored buffers. */
gboolean fl_scenario_rewind (FlScenarioSource *self, GError **error);

/* Makes sure that a buffer which is made on demand is known. */
gboolean fl_scenario_recall (FlScenarioSource *self, guint index, GError **error);

/* While stages are timed, waits for the device and adds the time since the last stage to @stage. */
gboolean fl_scenario_end_stage (FlScenarioSource *self, FlStage stage, GError **error);

void fl_flight_drop_results (FlFlight *flight);
