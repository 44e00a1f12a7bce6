/* One row of a story: a step with its values, or a heading that folds. A step's row shows its
 * details while it is selected. Main thread only.
 *
 * Signal: "pressed" for a heading, and for the link of a load. */
#pragma once

#include "fl-story-rows.h"

#include <adwaita.h>

#define FL_TYPE_STEP_ROW (fl_step_row_get_type ())
G_DECLARE_FINAL_TYPE (FlStepRow, fl_step_row, FL, STEP_ROW, GtkListBoxRow)

/* @story must outlive the widget's use. */
GtkWidget *fl_step_row_new (const FlStory *story, const FlStoryRow *row);

const FlStoryRow *fl_step_row_get_row (FlStepRow *self);
void fl_step_row_show_details (FlStepRow *self, gboolean are_shown);
