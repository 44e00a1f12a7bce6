/* What is beside the sidebar: the status strip and the inspector, and between them the picture over
 * the source. A spinner or a notice stands in for the picture, as the workspace's FlPage says. Main
 * thread only.
 *
 * Property: "source", whether a scenario's source is shown. The editor always is. */
#pragma once

#include "fl-canvas.h"
#include "fl-editor.h"
#include "fl-workspace.h"

#define FL_TYPE_PAGE_STACK (fl_page_stack_get_type ())
G_DECLARE_FINAL_TYPE (FlPageStack, fl_page_stack, FL, PAGE_STACK, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_page_stack_set_workspace (FlPageStack *self, FlWorkspace *workspace);

/* The widget owns the results. */
FlCanvas *fl_page_stack_get_canvas (FlPageStack *self);
GtkWidget *fl_page_stack_get_inspector (FlPageStack *self);
FlEditor *fl_page_stack_get_editor (FlPageStack *self);
/* The editor's in the Kernel place, and otherwise the scenario's, even while that is hidden. */
FlTextPane *fl_page_stack_get_source_pane (FlPageStack *self);
