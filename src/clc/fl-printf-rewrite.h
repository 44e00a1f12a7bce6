/* Turns a case whose kernels only print into one that stores the printed values in output buffers,
 * where they are compared by their bits like any others. See fl-printf-plan.h for the buffers, and
 * fl-printed.h for reading them. */
#pragma once

#include "fl-case.h"
#include "fl-clc.h"

/* Applies if the source calls printf, and the case has no output or its kernels write none.
 *
 * Returns a new case with the same buffers first, or another reference to @work if there is nothing
 * to do. Fails only if the case has no output and cannot be given any. */
FlCase *fl_printf_rewrite (FlCase *work, const FlClcOptions *options, GError **error);
