/* How the program or its check is going, in words, above the picture. Main thread only. */
#pragma once

#include "fl-trace-state.h"

#include <adwaita.h>

#define FL_TYPE_TRACE_STRIP (fl_trace_strip_get_type ())
G_DECLARE_FINAL_TYPE (FlTraceStrip, fl_trace_strip, FL, TRACE_STRIP, AdwBin)

/* Call it once. @state must outlive the widget. */
void fl_trace_strip_set_state (FlTraceStrip *self, FlTraceState *state);
