/* The common part of experiments that change the case, and see whether the device then gets it
 * right. */
#pragma once

#include "fl-diagnosis-state.h"

/* Runs @variant on the device, and sets the result's values. @readback may be NULL; otherwise it
 * is given a new readback if the run ended. */
FlAnswer fl_try_cure (FlDiagnosisState *state, FlExperimentResult *result, const FlCase *variant,
                      FlReadback **readback);
FlDescribeFunc fl_describe_cure;
