/* Evidence that takes no new run: how the run that is being diagnosed went, and what its file
 * recorded. */
#pragma once

#include "fl-diagnosis-state.h"

FlRunExperimentFunc fl_read_first_run;

/* A recording that differs from the expected values is a wrong result that did happen. */
FlRunExperimentFunc fl_compare_recording;
