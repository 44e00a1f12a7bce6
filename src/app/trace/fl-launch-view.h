/* The selected launch's picture, under its name and the choice of its buffers. Main thread only. */
#pragma once

#include "fl-canvas.h"
#include "fl-shown-launch.h"

#include <adwaita.h>

#define FL_TYPE_LAUNCH_VIEW (fl_launch_view_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchView, fl_launch_view, FL, LAUNCH_VIEW, AdwBin)

/* Call it once. @shown must outlive the widget. */
void fl_launch_view_set_model (FlLaunchView *self, FlShownLaunch *shown, FlDisplayOptions *options);

/* The widget owns the result. */
FlCanvas *fl_launch_view_get_canvas (FlLaunchView *self);
