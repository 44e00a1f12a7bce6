/* The kernel's source, with marks at its faulty lines and a console for what it prints. */
#pragma once

#include "fl-document.h"

#include <adwaita.h>

#define FL_TYPE_EDITOR (fl_editor_get_type ())
G_DECLARE_FINAL_TYPE (FlEditor, fl_editor, FL, EDITOR, AdwBin)

void fl_editor_set_document (FlEditor *self, FlDocument *document);
/* Replaces the marks by these FlRemarks, and scrolls to the first. */
void fl_editor_mark (FlEditor *self, GArray *remarks);
/* What the kernel printed in the frame on show; may be NULL. */
void fl_editor_show_output (FlEditor *self, const char *printed);
