/* The mistakes that show in the history of a memory object. This reads some contents from the file;
 * any thread may call it. */
#pragma once

#include "fl-mistake.h"

void fl_trace_find_memory_mistakes (const FlTrace *trace, GArray *mistakes);
