/* A frame as an image. Any thread may call these, and the caller owns the results. */
#pragma once

#include "fl-heatmap.h"
#include "fl-view.h"

/* Without @caption, @labelled or @enlarged, the image is bare: it has the picture's size, one pixel
 * a cell, for programs to read. */
typedef struct {
  FlView view;
  double strength;
  gboolean caption;
  FlHeatmapOptions heatmap;
  gboolean labelled; /* Even with no caption, it names its halves and a planted fault. */
  gboolean enlarged; /* A small picture is, by a whole factor. */
} FlSnapshotOptions;

cairo_surface_t *fl_snapshot_render (const FlFrame *frame, const FlSnapshotOptions *options);

/* BMP, or PNG if @path says so. */
gboolean fl_snapshot_save (const FlFrame *frame, const FlSnapshotOptions *options, const char *path,
                           GError **error);

/* Saves every view in @folder, as PREFIXoverlay.bmp and so on. */
gboolean fl_snapshot_save_views (const FlFrame *frame, const FlSnapshotOptions *options,
                                 const char *folder, const char *prefix, GError **error);

/* Saves as fl_snapshot_name() in @folder. */
gboolean fl_snapshot_save_numbered (const FlFrame *frame, const FlSnapshotOptions *options,
                                    const char *folder, GError **error);

/* What a caption says that the picture is of. */
char *fl_snapshot_describe_subject (const FlFrame *frame);

/* "heat-000412" or "heat-planted-stripe-000412". */
char *fl_snapshot_name (const FlFrame *frame);
