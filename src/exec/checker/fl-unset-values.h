/* What a kernel writes from variables that it never set is whatever the device had in them, so no
 * reference can tell what that should be. */
#pragma once

#include "fl-check-report.h"

/* Gives each such value in @actual the one from @expected, which is indexed like the buffers, and
 * returns whether that changed any. @work is the case that @report is of. This waits for a worker.
 */
gboolean fl_unset_values_set_aside (const FlCheckReport *report, const FlCase *work,
                                    GBytes *const *expected, const FlWaitOptions *wait,
                                    FlReadback *actual);
