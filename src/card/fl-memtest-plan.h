/* Chooses what each frame of the memory test checks and writes, and sends it to the device. For the
 * thread of the run. */
#pragma once

#include "fl-memtest-state.h"

/* Gives every piece the pattern that the first pass checks. */
gboolean fl_memtest_write_first_pattern (FlMemtest *self, GError **error);

gboolean fl_memtest_submit (FlMemtest *self, FlMemtestFlight *flight, GError **error);

/* How many passes it takes to write and check every chosen test. */
guint fl_memtest_passes_per_rotation (const FlMemtest *self);
