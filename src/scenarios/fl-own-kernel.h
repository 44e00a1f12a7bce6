/* Stands in for a scenario where a case brings its own launches, and paints any buffer. */
#pragma once

#include "fl-scenario.h"

extern const FlScenario fl_own_scenario;

/* @work is whole, and is shared. */
FlSimulation *fl_own_simulation_new (FlCase *work, const FlDeviceInfo *device, GError **error);

/* A guard region as a buffer, whose contents are what it should hold. */
const FlBuffer *fl_own_simulation_get_guard (const FlSimulation *self, guint buffer,
                                             gboolean after);
