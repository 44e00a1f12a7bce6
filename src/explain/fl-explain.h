/* Makes stories, by running a frame's launches again with one work-item watched: on the CPU with
 * checks, and on the frame's device as they are. These wait for the parser and for workers, so the
 * window calls them from a thread. The caller owns the results. */
#pragma once

#include "fl-cell.h"
#include "fl-story.h"

/* It owns nothing. With a cache of workers in @wait, later stories need no builds. */
typedef struct {
  const FlDeviceList *devices; /* The frame's device runs nothing unless it is one of these. */
  FlWaitOptions wait;
} FlExplainOptions;

/* Whether the cell is the result of launches that the frame can repeat. This one is quick. */
gboolean fl_cell_can_be_explained (const FlCell *cell, const FlFrame *frame, GError **error);

/* Unless the frame has its report, this checks all its launches, to learn who wrote each cell. */
FlStorySubject *fl_explain_frame (FlFrame *frame, const FlExplainOptions *options, GError **error);

/* @cell is of the subject's frame, and can be explained. */
FlStory *fl_explain_cell (FlStorySubject *subject, const FlCell *cell,
                          const FlExplainOptions *options, GError **error);

/* The story of the work-item that wrote what a step of @story loaded. That step has a writer. */
FlStory *fl_explain_load (const FlStory *story, const FlStoryStep *load,
                          const FlExplainOptions *options, GError **error);
