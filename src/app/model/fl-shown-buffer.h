/* Which buffer of a frame is looked at, and whether as a picture or as a table. The choice is kept
 * by name, so it outlasts new frames and new builds. Main thread only.
 *
 * Properties:
 *   "frame"        what is on show, as a pointer: the whole frame, a frame of one buffer, or NULL
 *   "chosen"       writable: its position among the labels
 *   "shows-table"  writable; until it is set, a result of a few numbers is a table
 *   "has-values"   there is a buffer on show
 *   "is-compared"  FALSE while what is on show has no CPU's side
 *   "has-both-sides"  it has values, and is compared */
#pragma once

#include "fl-buffer-choice.h"

#include <gtk/gtk.h>

#define FL_TYPE_SHOWN_BUFFER (fl_shown_buffer_get_type ())
G_DECLARE_FINAL_TYPE (FlShownBuffer, fl_shown_buffer, FL, SHOWN_BUFFER, GObject)

/* Without this, the whole frame is never shown, and the first choice is the worst output. */
void fl_shown_buffer_offer_whole (FlShownBuffer *self);

/* Takes a reference to @whole, which may be NULL. The choice is forgotten if the frame is of
 * another scenario, file or launch. */
void fl_shown_buffer_set_whole (FlShownBuffer *self, FlFrame *whole);

/* @self owns the results. The frame may be NULL. */
FlFrame *fl_shown_buffer_get_frame (FlShownBuffer *self);
GListModel *fl_shown_buffer_get_labels (FlShownBuffer *self);

/* Whether the chosen buffer is still being made. "chosen" is notified again when it is on show. */
gboolean fl_shown_buffer_is_pending (FlShownBuffer *self);

gboolean fl_shown_buffer_shows_table (FlShownBuffer *self);

/* Shows the buffer of that name: an output as the launch left it unless @is_before is set, and any
 * other as the launch found it. Fails if the frame does not hold those values. */
gboolean fl_shown_buffer_choose (FlShownBuffer *self, const char *name, gboolean is_before,
                                 GError **error);

/* If the whole frame has wrong cells and what is on show has none, turns to those. */
void fl_shown_buffer_choose_wrong (FlShownBuffer *self);
