#include "fl-snapshot.h"

#include "fl-buffer-frame.h"
#include "fl-caption.h"
#include "fl-file.h"
#include "fl-findings.h"
#include "fl-guides.h"
#include "fl-image-file.h"
#include "fl-palette.h"
#include "fl-tile-numbers.h"

#include <glib/gi18n.h>

/* On a smaller image, the rings around lone cells would hide the others. */
#define MIN_SIDE_FOR_MARKERS 128

/* An enlarged picture fits a square of this side, which a bug tracker shows without shrinking. */
#define ENLARGED_SIDE 1024
#define MAX_ENLARGEMENT 64

#define DIVIDER_WIDTH 8
#define DIVIDER_LINE_WIDTH 2
#define DIVIDER_COLOUR 0xe6e7ec

static cairo_surface_t *
draw_cells (const FlPicture *picture, const FlSnapshotOptions *options, const FlViewport *viewport,
            int gap)
{
  int width = options->view == FL_VIEW_SPLIT ? 2 * viewport->width + gap : viewport->width;
  gboolean with_markers = options->view == FL_VIEW_OVERLAY &&
                          MIN (viewport->width, viewport->height) >= MIN_SIDE_FOR_MARKERS;
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, viewport->height);

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    fl_view_draw (image, picture, options->view, options->strength, viewport, with_markers);
  return image;
}

static cairo_surface_t *
render_bare (const FlFrame *frame, const FlPicture *picture, const FlSnapshotOptions *options)
{
  FlViewport viewport = { 1, 0, 0, (int) picture->width, (int) picture->height };
  cairo_surface_t *image = draw_cells (picture, options, &viewport, 0);
  const char *stamp = picture->planted ? _ ("Planted") : _ ("Deliberate");
  gboolean is_on_purpose = picture->planted || frame->totals.mistake != NULL;

  /* Programs read the diff as a mask of the wrong cells, so only its file's comment is marked. */
  if (!is_on_purpose || options->view == FL_VIEW_DIFF)
    return image;
  fl_caption_stamp (image, 0, picture, stamp);
  if (options->view == FL_VIEW_SPLIT)
    fl_caption_stamp (image, viewport.width, picture, stamp);
  return image;
}

/* The gaps between tiles and the workload's own labels, as the window draws them. */
static void
draw_guides (cairo_surface_t *image, int x, const FlFrame *frame, const FlPicture *picture,
             const FlViewport *viewport)
{
  const FlSimulation *simulation = frame->simulation;
  g_autoptr (cairo_t) cr = cairo_create (image);
  FlGuides guides = { cr, picture, *viewport, 1 };

  cairo_translate (cr, x, 0);
  cairo_rectangle (cr, 0, 0, viewport->width, viewport->height);
  cairo_clip (cr);
  if (simulation->config.workload->tiled)
    fl_guides_draw_gaps (&guides);
  fl_guides_draw_tile_numbers (&guides, frame);
  for (guint i = 0; i < simulation->n_labels; i++)
    fl_guides_draw_label (&guides, simulation->labels[i].pixel.x, simulation->labels[i].pixel.y,
                          _ (simulation->labels[i].text));
}

static void
draw_divider (cairo_surface_t *image, const FlViewport *viewport)
{
  g_autoptr (cairo_t) cr = cairo_create (image);
  int x = viewport->width + (DIVIDER_WIDTH - DIVIDER_LINE_WIDTH) / 2;

  cairo_rectangle (cr, x, 0, DIVIDER_LINE_WIDTH, viewport->height);
  fl_colour_set_source (cr, DIVIDER_COLOUR, 1);
  cairo_fill (cr);
}

static char *
write_headline (const FlFrame *frame)
{
  g_autofree char *result = NULL;
  g_autofree char *frames = NULL;

  if (fl_frame_is_before_launch (frame))
    return g_strdup (_ ("The contents before the launch"));
  if (!fl_frame_is_compared (frame))
    return g_strdup (_ ("Not compared"));
  result = fl_frame_describe (fl_frame_get_whole (frame));
  frames = fl_totals_describe_frames (&frame->totals);
  /* With one frame checked, there is nothing to add. */
  if (frames == NULL || frame->totals.frames_checked == 1)
    return g_steal_pointer (&result);
  return g_strconcat (result, " · ", frames, NULL);
}

/* A case has a name of its own, and may as well be a launch of somebody's program. */
char *
fl_snapshot_describe_subject (const FlFrame *frame)
{
  const FlFrame *whole = fl_frame_get_whole (frame);
  const FlSimulation *simulation = whole->simulation;
  const FlWorkload *workload = simulation->config.workload;
  GString *name = g_string_new (simulation->settings);

  if (!workload->takes_draft)
    g_string_printf (name, "%s (%s)", _ (workload->title), simulation->settings);
  if (frame != whole) {
    g_autofree char *buffer = fl_text_to_line (fl_frame_check (frame, 0)->diff.buffer->role);

    g_string_append_printf (name, ": %s", buffer);
  }
  return g_string_free (name, FALSE);
}

static char *
write_details (const FlFrame *frame, FlView view, int enlargement)
{
  g_autofree char *subject = fl_snapshot_describe_subject (frame);
  const FlDeviceInfo *device = frame->device;
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("%s, frame %llu · %s"), subject, (unsigned long long) frame->number,
                   _ (fl_view_choices[view].label));
  if (enlargement > 1) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("enlarged %d×"), enlargement);
  }
  g_string_append_c (text, '\n');
  g_string_append_printf (text, _ ("%s · %s, driver %s"), device->name, device->platform,
                          device->driver);
  return g_string_free (text, FALSE);
}

static cairo_surface_t *
add_words (cairo_surface_t *image, const FlFrame *frame, const FlPicture *picture,
           const FlSnapshotOptions *options, const FlViewport *viewport)
{
  g_autofree char *tag = fl_totals_describe_purpose (&frame->totals);
  g_autofree char *headline = write_headline (frame);
  g_autofree char *details = write_details (frame, options->view, (int) viewport->zoom);
  g_autoptr (FlPicture) legend = fl_picture_copy_marks (picture);
  FlCaption caption = { .tag = tag };

  if (options->view == FL_VIEW_SPLIT) {
    caption.left_title = _ (fl_view_choices[FL_VIEW_DEVICE].label);
    caption.right_title = _ (fl_view_choices[FL_VIEW_CPU].label);
  }
  if (options->caption) {
    caption.headline = headline;
    caption.details = details;
    legend->has_rounding = fl_view_marks_rounding (options->view, picture);
    caption.legend = fl_view_shows_marks (options->view) ? legend : NULL;
  }
  if (!options->caption && caption.tag == NULL && caption.left_title == NULL)
    return cairo_surface_reference (image);
  return fl_caption_add (image, viewport->width + DIVIDER_WIDTH, &caption);
}

static int
choose_enlargement (const FlPicture *picture, const FlSnapshotOptions *options)
{
  int fitting = ENLARGED_SIDE / (int) MAX (picture->width, picture->height);

  return options->enlarged ? CLAMP (fitting, 1, MAX_ENLARGEMENT) : 1;
}

static cairo_surface_t *
render_labelled (const FlFrame *frame, const FlPicture *picture, const FlSnapshotOptions *options)
{
  int zoom = choose_enlargement (picture, options);
  FlViewport viewport = { zoom, 0, 0, zoom * (int) picture->width, zoom * (int) picture->height };
  g_autoptr (cairo_surface_t) image = draw_cells (picture, options, &viewport, DIVIDER_WIDTH);

  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS)
    return g_steal_pointer (&image);
  if (options->enlarged)
    draw_guides (image, 0, frame, picture, &viewport);
  if (options->enlarged && options->view == FL_VIEW_SPLIT)
    draw_guides (image, viewport.width + DIVIDER_WIDTH, frame, picture, &viewport);
  if (options->view == FL_VIEW_SPLIT)
    draw_divider (image, &viewport);
  return add_words (image, frame, picture, options, &viewport);
}

static cairo_surface_t *
render (const FlFrame *frame, const FlPicture *picture, const FlSnapshotOptions *options)
{
  if (options->caption || options->labelled || options->enlarged)
    return render_labelled (frame, picture, options);
  return render_bare (frame, picture, options);
}

static FlPicture *
paint (const FlFrame *frame, const FlSnapshotOptions *options)
{
  g_autoptr (FlPool) pool = fl_pool_new ();

  return fl_heatmap_paint (frame, &options->heatmap, TRUE, pool);
}

cairo_surface_t *
fl_snapshot_render (const FlFrame *frame, const FlSnapshotOptions *options)
{
  g_autoptr (FlPicture) picture = paint (frame, options);

  return render (frame, picture, options);
}

static gboolean
save (const FlFrame *frame, const FlPicture *picture, const FlSnapshotOptions *options,
      const char *path, GError **error)
{
  g_autoptr (cairo_surface_t) image = render (frame, picture, options);
  g_autofree char *comment = fl_totals_write_file_comment (&frame->totals);

  return fl_image_save (image, comment, path, error);
}

gboolean
fl_snapshot_save (const FlFrame *frame, const FlSnapshotOptions *options, const char *path,
                  GError **error)
{
  g_autoptr (FlPicture) picture = paint (frame, options);

  return save (frame, picture, options, path, error);
}

gboolean
fl_snapshot_save_views (const FlFrame *frame, const FlSnapshotOptions *options, const char *folder,
                        const char *prefix, GError **error)
{
  g_autoptr (FlPicture) picture = paint (frame, options);
  FlSnapshotOptions each = *options;

  if (!fl_file_make_folder (folder, error))
    return FALSE;
  for (each.view = 0; each.view < FL_N_VIEWS; each.view++) {
    g_autofree char *name = g_strconcat (prefix, fl_view_choices[each.view].id, ".bmp", NULL);
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (!save (frame, picture, &each, path, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
fl_snapshot_save_numbered (const FlFrame *frame, const FlSnapshotOptions *options,
                           const char *folder, GError **error)
{
  g_autofree char *stem = fl_snapshot_name (frame);
  g_autofree char *name = g_strconcat (stem, ".bmp", NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return fl_file_make_folder (folder, error) && fl_snapshot_save (frame, options, path, error);
}

char *
fl_snapshot_name (const FlFrame *frame)
{
  const FlWorkload *workload = fl_frame_get_whole (frame)->simulation->config.workload;
  FlPlant plant = frame->totals.plant;

  return g_strdup_printf ("%s%s%s-%06" G_GUINT64_FORMAT, workload->id,
                          plant != FL_PLANT_NONE ? "-planted-" : "",
                          plant != FL_PLANT_NONE ? fl_plant_choices[plant].id : "", frame->number);
}
