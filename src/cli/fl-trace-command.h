/* `run` and `diagnose`, for a trace or a program. */
#pragma once

#include "fl-run-request.h"

/* Returns the exit status. */
int fl_trace_command (FlCommand *command, const FlRunRequest *request);

/* Checks the launches that @request names, and returns the frame of the first bad one, or else of
 * the last. The caller owns it. */
FlFrame *fl_trace_command_make_frame (FlCommand *command, const FlRunRequest *request,
                                      GError **error);
