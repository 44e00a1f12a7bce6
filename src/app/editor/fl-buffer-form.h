/* The rows that edit a buffer or an image. Main thread only. */
#pragma once

#include "fl-field-row.h"

/* @field has no key. */
void fl_buffer_form_add (AdwExpanderRow *group, FlCaseField field);
