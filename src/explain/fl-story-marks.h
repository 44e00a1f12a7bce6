/* Finds the steps of a story that matter: the first fault, difference, fused product and NaN. */
#pragma once

#include "fl-story.h"

/* After both logs have been read. It also numbers the steps, and drops the operands. */
void fl_story_mark (FlStory *self);
