/* `run` and `diagnose`, for a trace or a program. */
#pragma once

#include "fl-run-request.h"

/* Returns the exit status. */
int fl_trace_command (FlCommand *command, const FlRunRequest *request);
