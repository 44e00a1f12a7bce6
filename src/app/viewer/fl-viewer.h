/* The dark middle of the window: a buffer as a picture or as a table, with the cell under the
 * pointer, legend, zoom and timeline. Main thread only.
 *
 * Signal: "selection-changed" when another cell is selected, or none, or when the selected one is
 * now of another run or buffer. A run's further frames do not emit it. */
#pragma once

#include "fl-canvas.h"
#include "fl-shown-buffer.h"
#include "fl-workspace.h"

#define FL_TYPE_VIEWER (fl_viewer_get_type ())
G_DECLARE_FINAL_TYPE (FlViewer, fl_viewer, FL, VIEWER, AdwBin)

typedef struct {
  FlFrame *frame; /* The whole one, whichever buffer is on show. */
  guint buffer;   /* In the frame's case. */
  guint step;
  gsize cell;
  guint component;
  gboolean is_before; /* It is what the launch found there, as in any input. */
} FlSelectedCell;

/* The viewer that a canvas is part of. */
FlViewer *fl_viewer_from_canvas (FlCanvas *canvas);

/* Call it once. */
void fl_viewer_set_options (FlViewer *self, FlDisplayOptions *options);

/* Shows the run's frames between a choice of buffers and its timeline, and keeps a reference to it.
 * A viewer without a run shows what its FlShownBuffer is given. */
void fl_viewer_set_run (FlViewer *self, FlRunState *run);

/* A viewer that has a run shows its timeline, unless this says otherwise. */
void fl_viewer_set_shows_timeline (FlViewer *self, gboolean shows_timeline);

/* The widget owns the results. */
FlCanvas *fl_viewer_get_canvas (FlViewer *self);
FlShownBuffer *fl_viewer_get_shown (FlViewer *self);

/* FALSE if no cell of a buffer is selected. The frame is valid until the main loop runs again. */
gboolean fl_viewer_get_selected (FlViewer *self, FlSelectedCell *selected);

/* Shows the buffer, as fl_shown_buffer_choose() does, and selects a cell in it. A @component of -1
 * is the one that differs most. */
gboolean fl_viewer_show_cell (FlViewer *self, const char *buffer, gboolean is_before, gsize cell,
                              int component, GError **error);

/* Lets the user type which cell to select. */
void fl_viewer_ask_for_cell (FlViewer *self);
