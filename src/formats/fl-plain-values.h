/* Values for other programs' formats, which know fewer numbers than a buffer can hold. Any
 * thread may call these. */
#pragma once

#include "fl-case.h"

/* The only launch that is not planted, or NULL; also if it has a part of a buffer or one buffer
 * twice, or if the case is more than one source that is built in one step. */
const FlLaunch *fl_case_get_plain_launch (const FlCase *work);

/* @element itself if every value reads back from decimal text; or else the unsigned type of its
 * size, whose values are then bits. */
FlElement fl_plain_element (FlElement element, const void *values, gsize size_bytes);
/* The type in which to write an argument's value. A struct or mere bytes become whole numbers. */
FlElement fl_plain_argument_element (const FlArgument *argument);
/* Lists them, with @line_break between lines. */
void fl_plain_append (GString *text, FlElement element, const void *values, gsize size_bytes,
                      const char *line_break);
/* Whether all the elements are alike. */
gboolean fl_plain_is_constant (FlElement element, const void *values, gsize size_bytes);
