/* The mistakes in a launch that only its kernel's source shows: sizes of arguments that the driver
 * let pass, and a shape that the kernel does not use. This waits for the parser and for workers;
 * any thread may call it. */
#pragma once

#include "fl-mistake.h"
#include "fl-trace-cases.h"

void fl_trace_cases_find_launch_mistakes (FlTraceCases *cases, const FlTraceLaunch *launch,
                                          GArray *mistakes);
