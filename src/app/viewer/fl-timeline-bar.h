/* Wrong cells per frame over the whole run, under the card's sensors if it has any. Signal:
 * "chosen" (the number of a kept frame). Main thread only. */
#pragma once

#include "fl-history.h"

#include <adwaita.h>

#define FL_TYPE_TIMELINE_BAR (fl_timeline_bar_get_type ())
G_DECLARE_FINAL_TYPE (FlTimelineBar, fl_timeline_bar, FL, TIMELINE_BAR, AdwBin)

void fl_timeline_bar_update (FlTimelineBar *self, const FlTimeline *timeline, const FlFrame *shown);
