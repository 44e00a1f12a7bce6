/* Runs a story's launches on the device under test, with its work-item watched. It waits for the
 * parser and a worker; any thread may call it. */
#pragma once

#include "fl-story.h"

/* Sets the story's device log and watch effect, or else its device error, and nothing else. */
void fl_story_watch_device (FlStory *story, const FlTurn *turn, const FlDeviceInfo *device,
                            const FlWaitOptions *wait);
