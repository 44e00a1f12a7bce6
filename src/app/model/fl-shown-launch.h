/* The selected launch: what the trace holds of it, and a frame of its buffers. It reads and
 * compares on other threads, and drops answers that come too late. Only a launch that has been
 * checked is compared, so selecting one never runs a stranger's kernel. Main thread only.
 *
 * Properties:
 *   "item"     the FlLaunchItem, or NULL
 *   "details"  its FlLaunchDetails as a pointer; NULL until they have been read
 *   "frame"    its whole FlFrame as a pointer, or NULL
 *   "has-frame", "has-wrong-cell", "is-compared"  of that frame
 *   "has-case" the launch can be opened as a kernel
 *   "busy"     a picture is on its way
 *
 * Signal: "result-changed" when the item's has. */
#pragma once

#include "fl-launch-details.h"
#include "fl-launch-item.h"

#define FL_TYPE_SHOWN_LAUNCH (fl_shown_launch_get_type ())
G_DECLARE_FINAL_TYPE (FlShownLaunch, fl_shown_launch, FL, SHOWN_LAUNCH, GObject)

/* Takes a reference to @cases, which may be NULL. They must be of the item's trace. */
void fl_shown_launch_set_cases (FlShownLaunch *self, FlTraceCases *cases);

/* @item may be NULL. */
void fl_shown_launch_set_item (FlShownLaunch *self, FlLaunchItem *item);

/* Spares comparing it again. Takes a reference to the frame from the item's check. */
void fl_shown_launch_set_compared (FlShownLaunch *self, FlFrame *compared);

/* Gives up the comparison that is on its way, if there is one. */
void fl_shown_launch_stop (FlShownLaunch *self);

/* @self owns the results of these three, and each may be NULL. */
FlLaunchItem *fl_shown_launch_get_item (FlShownLaunch *self);
const FlLaunchDetails *fl_shown_launch_get_details (FlShownLaunch *self);
FlFrame *fl_shown_launch_get_frame (FlShownLaunch *self);
