/* The form's rows that open to show several values. Main thread only. They are floating, keep their
 * summaries up to date, and make their inner rows when they are first expanded. */
#pragma once

#include "fl-field-row.h"

/* For a buffer or an image, a sampler, or a struct argument. @field has no key. A picture or an
 * array can be dropped on the row of a buffer or an image. */
GtkWidget *fl_case_group_new (FlCaseField field, FlRowCaption caption);
