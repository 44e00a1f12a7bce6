/* Checks a sweep's result in one pass over memory, without storing what it should be. */
#pragma once

#include "fl-heat-sweep.h"

/* Whether every bit of @after is what fl_sweep_solve() gives with exact pivots, provided that all
 * of that is finite. Uses all cores. */
gboolean fl_sweep_confirm (const FlSweep *self, const FlHeating *heating, const float *before,
                           const float *after);
