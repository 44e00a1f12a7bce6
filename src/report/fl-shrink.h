/* Looks for a smaller run that fails in the same way. It blocks the calling thread. */
#pragma once

#include "fl-diagnosis.h"

/* Returns its frame, and in @how a sentence on what was cut; or NULL. The caller owns both.
 * It makes a limited number of attempts. */
FlFrame *fl_shrink (const FlRunRecord *record, const FlDiagnosis *diagnosis,
                    GCancellable *cancellable, char **how);
