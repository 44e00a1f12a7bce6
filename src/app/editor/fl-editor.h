/* The kernel's source, with marks at its faulty lines and a console for what it prints. */
#pragma once

#include "fl-document.h"
#include "fl-text-pane.h"

#define FL_TYPE_EDITOR (fl_editor_get_type ())
G_DECLARE_FINAL_TYPE (FlEditor, fl_editor, FL, EDITOR, AdwBin)

void fl_editor_set_document (FlEditor *self, FlDocument *document);
/* The widget owns the result. */
FlTextPane *fl_editor_get_pane (FlEditor *self);
/* Replaces the marks by these FlRemarks. The first of a newly opened file are scrolled into sight,
 * unless the user has scrolled or typed by then. The cursor stays. */
void fl_editor_show_findings (FlEditor *self, GArray *remarks);
/* Puts the cursor on that line, counted from 1, and takes the focus. */
void fl_editor_go_to_line (FlEditor *self, guint line);
/* What the kernel printed in the frame on show; may be NULL. */
void fl_editor_show_output (FlEditor *self, const char *printed);
