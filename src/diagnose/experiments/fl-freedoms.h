#pragma once

#include "fl-diagnosis-state.h"

/* Is the difference within what OpenCL leaves open? The CPU measures how far each cell moves when
 * those choices are made differently. */

/* Widens the state's expected values by that freedom, as far as @values call for it. The first
 * failure is kept in the state, and nothing is widened after it. */
void fl_allow_for_freedom (FlDiagnosisState *state, GBytes *const *values);

/* That was called, for a kernel that has any freedom. */
FlNeedFunc fl_has_tried_freedom;

/* Tells what it showed, and finds the operation behind a difference that it explains. */
FlRunExperimentFunc fl_weigh_freedom;
FlDescribeFunc fl_describe_freedom;
