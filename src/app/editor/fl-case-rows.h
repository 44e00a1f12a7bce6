/* The form's rows that open to show several values. Main thread only. They are floating, keep their
 * summaries up to date, and make their inner rows when they are first expanded. */
#pragma once

#include "fl-field-row.h"

/* For a buffer or an image, a sampler, or a struct argument. @field has no key, and @title is plain
 * text. A picture can be dropped on an image's row. */
GtkWidget *fl_case_group_new (FlCaseField field, const char *title);
