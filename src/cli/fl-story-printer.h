/* Prints a story for a person. For the main thread. */
#pragma once

#include "fl-command.h"
#include "fl-story-rows.h"

void fl_command_print_story (FlCommand *command, const FlStory *story, const FlFolds *folds);
