/* Every experiment, in the order in which they run. To add one, write its function and its words in
 * a file in experiments/, and give it a row. */
#pragma once

#include "fl-experiment.h"

/* It ends with a NULL id. */
extern const FlExperiment fl_experiments[];
