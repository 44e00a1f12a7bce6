/* Reads the log of a watched kernel into a story's steps. It comes from a driver, so nothing in it
 * is trusted. */
#pragma once

#include "fl-story.h"

/* Reads the story's log of that side. The CPU's comes first. */
void fl_story_read_log (FlStory *story, FlSide side);
