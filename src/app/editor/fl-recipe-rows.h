/* The rows that edit one recipe of a buffer: its kind, and that kind's own values. Main thread
 * only. */
#pragma once

#include "fl-field-row.h"

/* @field has the recipe's key. */
void fl_recipe_rows_add (AdwExpanderRow *group, FlCaseField field, FlRowCaption caption);
