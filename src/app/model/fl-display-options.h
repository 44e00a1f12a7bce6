/* How frames are drawn, on the screen and in exported pictures. Main thread only.
 *
 * Writable properties:
 *   "view"      an id of fl_view_choices; any other is ignored
 *   "strength"  of the overlay, from 0 to 1
 *   "caption", "enlarge"  for exported pictures only
 *
 * Signal: "changed" when the picture on the screen must be drawn again. */
#pragma once

#include "fl-snapshot.h"

#include <glib-object.h>

/* What is drawn over the picture to help in reading it. */
typedef struct {
  gboolean numbers;
  gboolean groups;
  gboolean profiles;
} FlGuideOptions;

#define FL_TYPE_DISPLAY_OPTIONS (fl_display_options_get_type ())
G_DECLARE_FINAL_TYPE (FlDisplayOptions, fl_display_options, FL, DISPLAY_OPTIONS, GObject)

/* @self owns the results. */
const FlSnapshotOptions *fl_display_options_get_look (FlDisplayOptions *self);
const FlGuideOptions *fl_display_options_get_guides (FlDisplayOptions *self);

/* Copies both. */
void fl_display_options_set_marks (FlDisplayOptions *self, const FlHeatmapOptions *heatmap,
                                   const FlGuideOptions *guides);
