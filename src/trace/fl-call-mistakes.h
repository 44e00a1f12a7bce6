/* The mistakes that single calls show, or the order of two. Any thread may call this. */
#pragma once

#include "fl-mistake.h"

void fl_trace_find_call_mistakes (const FlTrace *trace, GArray *mistakes);

/* Whether it has so many work-items that its sizes must be garbage. */
gboolean fl_trace_launch_is_absurd (const FlTraceLaunch *launch);
