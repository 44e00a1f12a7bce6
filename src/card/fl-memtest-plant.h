/* Plants faults in the tested memory, with the shapes on the map that they have in other pictures.
 * For the thread of the run. */
#pragma once

#include "fl-memtest-state.h"

/* Launches the part of a planted fault that lies in @span. */
void fl_memtest_plant (FlMemtest *self, FlPlant plant, const FlSpan *span, guint32 seed);
