/* Writes the source in which printf stores its values. Any thread may call it. */
#pragma once

#include "fl-printf-plan.h"

/* Every function that prints gains parameters at its end: the plan's buffers, and a uint that is
 * the column of the launch's first work-item. Lines keep their numbers. The caller owns the text.
 */
char *fl_printf_write_source (const FlCase *work, const FlSource *source,
                              const FlPrintfCalls *calls, const FlPrintfPlan *plan, GError **error);
