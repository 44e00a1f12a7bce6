/* Verifies what the checking kernel reports, since it runs on the device under test itself. For the
 * thread of the run. */
#pragma once

#include "fl-memtest-state.h"

/* Adds a finished flight to the report, and its counts to @frame. */
gboolean fl_memtest_audit (FlMemtest *self, const FlMemtestFlight *flight, FlFrame *frame,
                           GError **error);
