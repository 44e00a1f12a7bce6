/* All the mistakes of a host program. Any thread may call these, and the caller owns the arrays of
 * FlMistake, in which those that count come first and none is a mere suspicion. */
#pragma once

#include "fl-mistake.h"
#include "fl-trace-cases.h"

/* Those that the calls alone show. This is quick. */
GArray *fl_trace_list_plain_mistakes (const FlTrace *trace);

/* This waits for the parser and for workers, and ends early if it is cancelled. */
GArray *fl_trace_cases_list_mistakes (FlTraceCases *cases);
