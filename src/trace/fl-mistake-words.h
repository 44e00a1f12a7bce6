/* Sentences for a mistake of the host program. Any thread may call these, and the caller owns the
 * results. */
#pragma once

#include "fl-mistake.h"

/* What was done, with the call. */
char *fl_mistake_describe (const FlMistake *self);

/* What to change. */
char *fl_mistake_advise (const FlMistake *self);

/* The OpenCL call to look for in the program. The trace owns it. */
const char *fl_mistake_get_call (const FlMistake *self);
