/* Cuts a report's sources to what its kernels reach, if the fault survives that. It blocks the
 * calling thread. */
#pragma once

#include "fl-diagnosis.h"

/* @test stands for the run in @record. Returns a copy with shorter sources, and in @how a sentence
 * on what was cut; or NULL. The caller owns both. */
FlTest *fl_shrink_source (const FlTest *test, const FlRunRecord *record,
                          const FlDiagnosis *diagnosis, GCancellable *cancellable, char **how);
