/* Reads what a case from fl_printf_rewrite() stored instead of printing. @values are the buffers
 * after a run, scratch ones included, and are indexed like the case's. Any thread may call these,
 * and they cost next to nothing for any other case. */
#pragma once

#include "fl-case.h"

/* The text that the kernels would have printed, work-item by work-item, from the stored bits. A
 * long text is cut short. It is UTF-8, for g_free(); NULL for any other case. */
char *fl_printed_format (const FlCase *work, GBytes *const *values);

/* For a run with no wrong cell. Fails if that proves too little: some calls found no room, or no
 * value was printed. */
gboolean fl_printed_check (const FlCase *work, GBytes *const *values, GError **error);
