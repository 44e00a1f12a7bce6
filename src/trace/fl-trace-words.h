/* Names and sentences for what a trace holds and lacks. Any thread may call these, and the caller
 * owns the sentences. */
#pragma once

#include "fl-trace.h"

/* Why the trace lacks the inputs of a launch, as an id for programs and as a sentence. Both are
 * NULL if it has them. */
const char *fl_trace_launch_get_omission_id (const FlTraceLaunch *launch);
char *fl_trace_launch_explain_omission (const FlTraceLaunch *launch);

/* Why it lacks the outputs, though it has the inputs; or NULL. */
char *fl_trace_launch_explain_ending (const FlTraceLaunch *launch);

/* "blur, launch 7", or the name of any other call. */
char *fl_trace_command_get_label (const FlTraceCommand *command);

/* What is missing from the trace as a whole; NULL if nothing is. */
char *fl_trace_explain_gap (const FlTrace *trace);

/* Why a trace has no launch. */
char *fl_trace_explain_emptiness (const FlTrace *trace);

/* "CL_INVALID_VALUE (-30)" */
char *fl_format_cl_status (int status);
