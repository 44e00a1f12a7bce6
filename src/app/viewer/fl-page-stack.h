/* The middle of the window, as the workspace's FlPage describes it: a spinner, a notice, or the
 * picture with its status strip and inspector. Main thread only. */
#pragma once

#include "fl-canvas.h"
#include "fl-workspace.h"

#define FL_TYPE_PAGE_STACK (fl_page_stack_get_type ())
G_DECLARE_FINAL_TYPE (FlPageStack, fl_page_stack, FL, PAGE_STACK, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_page_stack_set_workspace (FlPageStack *self, FlWorkspace *workspace);

/* The widget owns the results. */
FlCanvas *fl_page_stack_get_canvas (FlPageStack *self);
GtkWidget *fl_page_stack_get_inspector (FlPageStack *self);
