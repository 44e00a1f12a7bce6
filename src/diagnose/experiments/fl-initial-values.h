/* Does the result of a kernel with images depend on values that were never set? Oclgrind's own
 * tracking cannot tell: for an image it reads past the end of its records, and so reports such
 * values at random. */
#pragma once

#include "fl-diagnosis-state.h"

/* Oclgrind was given a case with images, and has run it. */
FlNeedFunc fl_has_untracked_values;
FlRunExperimentFunc fl_vary_initial_values;
FlDescribeFunc fl_describe_initial_values;
FlListUncheckedFunc fl_list_unchecked_initial_values;
