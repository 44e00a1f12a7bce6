/* The steps of the story on show, under their column titles. Main thread only.
 *
 * Signals: "step-chosen" when the user selects a step; "load-followed" when they press its link. */
#pragma once

#include "fl-story-state.h"

#include <adwaita.h>

#define FL_TYPE_STEP_LIST (fl_step_list_get_type ())
G_DECLARE_FINAL_TYPE (FlStepList, fl_step_list, FL, STEP_LIST, AdwBin)

/* Call it once. It takes a reference. */
void fl_step_list_set_state (FlStepList *self, FlStoryState *state);

/* The selected step, which at first is the story's cause or its store. It may be NULL. */
const FlStoryStep *fl_step_list_get_step (FlStepList *self);
