/* A story's conclusions in words, in the current locale. Any thread may call these, and the caller
 * owns the results. */
#pragma once

#include "fl-story.h"

/* Who wrote it, and where. */
char *fl_story_describe_writer (const FlStory *self);

/* Sentences on what its steps show, the weightiest first. */
GPtrArray *fl_story_list_conclusions (const FlStory *self);
