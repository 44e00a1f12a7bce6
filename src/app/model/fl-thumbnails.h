/* Gives launches thumbnails of their recorded outputs while their rows are in sight. They are drawn
 * one at a time on another thread, and only the latest few hundred are kept. Main thread only. */
#pragma once

#include "fl-launch-item.h"

#define FL_TYPE_THUMBNAILS (fl_thumbnails_get_type ())
G_DECLARE_FINAL_TYPE (FlThumbnails, fl_thumbnails, FL, THUMBNAILS, GObject)

/* Takes a reference to @cases, which may be NULL. What was asked for of another trace is forgotten.
 */
void fl_thumbnails_set_cases (FlThumbnails *self, FlTraceCases *cases);

/* For when the item's row comes into sight, and leaves it. */
void fl_thumbnails_request (FlThumbnails *self, FlLaunchItem *item);
void fl_thumbnails_withdraw (FlThumbnails *self, FlLaunchItem *item);

/* For one that a check has drawn. It has marks that cannot be drawn again, and so is never dropped.
 */
void fl_thumbnails_keep (FlThumbnails *self, FlLaunchItem *item, GdkTexture *thumbnail);
