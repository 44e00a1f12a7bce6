/* Looks for a smaller run that fails in the same way. */
#pragma once

#include "fl-diagnosis.h"

/* Returns its frame, and in @how a sentence on what was cut; or NULL. No attempt begins after
 * @seconds. */
FlFrame *fl_shrink (const FlComplaint *complaint, const FlDiagnosis *diagnosis, double seconds,
                    GCancellable *cancellable, char **how);
