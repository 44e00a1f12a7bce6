/* The story of the selected cell, and of the loads that were followed from it. Stories are made on
 * another thread, one at a time. Main thread only; no call waits.
 *
 * Signals: "changed" when the story on show, the error or whether it is busy has; "folded" when
 * only the story's rows have. */
#pragma once

#include "fl-devices.h"
#include "fl-explain.h"
#include "fl-story-rows.h"

#define FL_TYPE_STORY_STATE (fl_story_state_get_type ())
G_DECLARE_FINAL_TYPE (FlStoryState, fl_story_state, FL, STORY_STATE, GObject)

/* Takes a reference to @devices. */
FlStoryState *fl_story_state_new (FlDevices *devices, double timeout_seconds);

/* Replaces all stories. This runs the frame's kernels again. */
void fl_story_state_explain (FlStoryState *self, FlFrame *frame, const FlCell *cell);

/* Leaves no story, and ends the work and the workers. */
void fl_story_state_clear (FlStoryState *self);

/* Goes on to the writer of a load in the story on show, or back to the story before. */
void fl_story_state_follow (FlStoryState *self, const FlStoryStep *load);
void fl_story_state_go_back (FlStoryState *self);
gboolean fl_story_state_can_go_back (FlStoryState *self);

gboolean fl_story_state_is_busy (FlStoryState *self);

/* Each may be NULL, and is valid until the next change. While it is busy, the story is the old one.
 */
const FlStory *fl_story_state_get_story (FlStoryState *self);
const GError *fl_story_state_get_error (FlStoryState *self);

/* There must be a story. The caller owns the array of FlStoryRow. */
GArray *fl_story_state_list_rows (FlStoryState *self);
void fl_story_state_toggle (FlStoryState *self, const FlStoryRow *row);
