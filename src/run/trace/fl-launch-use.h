/* One buffer of a launch of a trace, with what its kernel's source says of it. */
#pragma once

#include "fl-mistake.h"
#include "fl-trace-cases.h"

/* Of all the parameters that are given the buffer. Zeros are safe to assume of a kernel that was
 * not read. */
typedef struct {
  const FlSlot *first; /* NULL if they are not known. */
  gboolean never_reads;
  gboolean never_writes;
  gboolean is_counter;
} FlUseFacts;

/* It reads no contents, and waits for the parser. Any thread may call it. */
FlUseFacts fl_trace_cases_find_use_facts (FlTraceCases *cases, FlMistakeSide side);
