/* The end of what the program has printed, with its exit status and the capture's notes. Main
 * thread only. */
#pragma once

#include "fl-trace-state.h"

#include <adwaita.h>

#define FL_TYPE_OUTPUT_VIEW (fl_output_view_get_type ())
G_DECLARE_FINAL_TYPE (FlOutputView, fl_output_view, FL, OUTPUT_VIEW, AdwBin)

/* Call it once. @state must outlive the widget. */
void fl_output_view_set_state (FlOutputView *self, FlTraceState *state);
