/* A located defect in words, in the current locale. Any thread may call these, and the caller frees
 * the result. */
#pragma once

#include "fl-defect-location.h"

/* A clause that can follow a colon. */
char *fl_defect_describe (const FlDefect *self);
char *fl_defect_advise (const FlDefect *self);
