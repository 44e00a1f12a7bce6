/* A story's values as short remarks that can stand beside the lines of its source. */
#pragma once

#include "fl-story.h"

/* Returns a new array of FlRemark, for the lines of @shown. A line that runs several times has
 * the values of its latest turn up to @step, and of its first turn if that comes later. Remarks
 * with a fault or a real difference are errors. @step may be NULL for the end. */
GArray *fl_story_list_line_values (const FlStory *story, const FlStoryStep *step,
                                   const char *shown);

/* The line of @shown that a site is on, or 0. @shown is the text of the main source, which may hold
 * other files behind #line directives. */
guint fl_watch_site_find_shown_line (const FlWatchSite *site, const char *shown);
