/* Rows for a user's case: its launches, arguments, buffers and reference. Main thread only. The
 * form borrows its document, which outlives it. */
#pragma once

#include "fl-document.h"

#include <adwaita.h>

#define FL_TYPE_CASE_FORM (fl_case_form_get_type ())
G_DECLARE_FINAL_TYPE (FlCaseForm, fl_case_form, FL, CASE_FORM, AdwBin)

void fl_case_form_set_document (FlCaseForm *self, FlDocument *document);
/* As fl_field_rows_commit(), for the whole form. */
gboolean fl_case_form_commit (FlCaseForm *self);
