/* Solves a sweep of the heat scenario on the CPU, with all cores. */
#pragma once

#include "fl-heat-sweep.h"

/* The reciprocal pivots of the elimination. A @lean of -1 or 1 gives the least or the greatest
 * that a device can reach whose divisions err by as much as OpenCL allows. */
void fl_sweep_eliminate (const FlSweep *self, int lean, float *pivots);

/* For positive temperatures the result grows with every pivot, so leaning pivots bound it.
 * @heating is for a sweep along rows, and may be NULL. */
void fl_sweep_solve (const FlSweep *self, const float *pivots, const FlHeating *heating,
                     const float *before, float *after);
