/* The story of the cell that a viewer has selected, with its values beside the lines of a source.
 * It runs kernels only while it is on show, and never those of a file that the user has not run.
 * Main thread only. */
#pragma once

#include "fl-story-state.h"
#include "fl-text-pane.h"
#include "fl-viewer.h"

#define FL_TYPE_STORY_PANEL (fl_story_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlStoryPanel, fl_story_panel, FL, STORY_PANEL, AdwBin)

/* What the panel is part of. All of it outlives the panel's use. */
typedef struct {
  FlViewer *viewer;
  FlWorkspace *workspace;
  gboolean shows_run; /* The viewer has the workspace's run, and not a launch of a trace. */
  /* The pane with the main source of the viewer's frame, or NULL. */
  FlTextPane *(*get_pane) (gpointer data);
  gpointer data;
} FlStoryHost;

GtkWidget *fl_story_panel_new (const FlStoryHost *host);
