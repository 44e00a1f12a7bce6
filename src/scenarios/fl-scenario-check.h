/* Checks the oldest step that was sent to the device. For the thread of the run. */
#pragma once

#include "fl-scenario-state.h"

/* Compares only the buffers that the step should have left alone, as soon as they have arrived. */
gboolean fl_scenario_check_oldest_inputs (FlScenarioSource *self, GError **error);

/* Compares all that is left, adds the step's checks to @frame, and frees its flight. After a wrong
 * cell it rewinds the device. */
gboolean fl_scenario_check_oldest (FlScenarioSource *self, FlFrame *frame, GError **error);
