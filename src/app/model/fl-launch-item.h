/* One launch in FlLaunchList, with what is known of it. Main thread only.
 *
 * Property: "thumbnail", a GdkTexture or NULL.
 * Signal: "changed" when its result has. */
#pragma once

#include "fl-launch-checker.h"

#include <gtk/gtk.h>

/* In pixels, which is enough for a screen of twice the usual density. */
#define FL_LAUNCH_THUMBNAIL_SIDE 80

#define FL_TYPE_LAUNCH_ITEM (fl_launch_item_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchItem, fl_launch_item, FL, LAUNCH_ITEM, GObject)

/* Takes a reference to @trace. */
FlLaunchItem *fl_launch_item_new (FlTrace *trace, guint index);

const FlTraceLaunch *fl_launch_item_get_launch (FlLaunchItem *self);

/* NULL until it has been checked. The item owns it. */
const FlLaunchResult *fl_launch_item_get_result (FlLaunchItem *self);
/* For FlLaunchList. Copies @result, which may be NULL. */
void fl_launch_item_set_result (FlLaunchItem *self, const FlLaunchResult *result);

/* FL_STATUS_UNVERIFIED until it has been checked. */
FlStatus fl_launch_item_get_status (FlLaunchItem *self);

/* Its state in a word or two; and in sentences, which the caller owns. */
const char *fl_launch_item_get_state_label (FlLaunchItem *self);
char *fl_launch_item_describe_state (FlLaunchItem *self);

/* "1.25 ms", or NULL if the driver did not measure it. The caller owns it. */
char *fl_launch_item_describe_time (FlLaunchItem *self);

/* The item owns the texture, which may be NULL. */
GdkTexture *fl_launch_item_get_thumbnail (FlLaunchItem *self);
void fl_launch_item_set_thumbnail (FlLaunchItem *self, GdkTexture *thumbnail);

/* A verdict has put the fault in this launch. That holds until its result is cleared. */
void fl_launch_item_blame (FlLaunchItem *self);
/* Whether it is blamed, though the comparison found nothing wrong. */
gboolean fl_launch_item_has_hidden_fault (FlLaunchItem *self);
