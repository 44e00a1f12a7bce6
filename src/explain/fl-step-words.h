/* The steps and rows of a story in words, in the current locale. Any thread may call these, and the
 * caller owns the results. */
#pragma once

#include "fl-story-rows.h"

/* Stands for all lanes of a vector. */
#define FL_ALL_LANES (-1)

/* The variable, the element that was loaded or stored, or the expression. */
char *fl_story_step_get_name (const FlStoryStep *self, const FlStory *story);

/* ".y" or ".s7"; empty for a scalar. */
char *fl_story_step_name_lane (const FlStoryStep *self, guint lane);

/* NULL if that side has no value. Exact text reads back to the same bits. */
char *fl_story_step_format (const FlStoryStep *self, FlSide side, int lane, gboolean is_exact);

/* What the checker found there, or which product was fused; or NULL. */
char *fl_story_step_describe_finding (const FlStoryStep *self);

/* Where a load's value came from; NULL for any other step. */
char *fl_story_step_describe_origin (const FlStoryStep *self, const FlStory *story);

/* "7" or "(3, 17)". */
char *fl_work_item_format (const FlWorkItem *item);

/* "7", or "filter.h:7" outside the main source. */
char *fl_format_line (const char *file, guint line, gboolean in_main_source);

/* For a step its name; otherwise "Iteration 2: i = 1", "Iterations 2 to 40" and so on. */
char *fl_story_row_get_title (const FlStoryRow *row, const FlStory *story);
