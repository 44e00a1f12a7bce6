#include "fl-snapshot.h"

#include "fl-file.h"
#include "fl-image-file.h"
#include "fl-legend.h"

#include <glib/gi18n.h>

/* On a smaller picture, the tag and the rings would hide the cells. */
#define MIN_ANNOTATED_SIDE 128

static void
tag_as_planted (cairo_surface_t *image, const char *text)
{
  g_autoptr (cairo_t) cr = cairo_create (image);

  cairo_translate (cr, 6, 6);
  fl_tag_draw (cr, text, 0x1c1a12, 0xf2f0e6);
}

static cairo_surface_t *
add_caption (cairo_surface_t *image, const FlFrame *frame, const FlPicture *picture, FlView view)
{
  const FlConfig *config = &frame->simulation->config;
  g_autofree char *headline = fl_tally_headline (&frame->tally);
  g_autofree char *settings =
      frame->given != NULL ? fl_case_get_name (frame->given) : fl_config_describe (config);
  g_autofree char *details =
      g_strdup_printf (_ ("%s (%s), frame %llu · %s\n%s · %s, driver %s"),
                       _ (config->scenario->title), settings, (unsigned long long) frame->number,
                       view == FL_VIEW_SPLIT ? _ ("Device on the left, CPU on the right")
                                             : _ (fl_view_choices[view].label),
                       frame->device->name, frame->device->platform, frame->device->driver);

  return fl_caption_add (image, picture, headline, details);
}

static cairo_surface_t *
render (const FlFrame *frame, const FlPicture *picture, const FlSnapshotOptions *options)
{
  FlViewport viewport = { 1, 0, 0, (int) picture->width, (int) picture->height };
  gboolean annotated = options->view == FL_VIEW_OVERLAY &&
                       MIN (picture->width, picture->height) >= MIN_ANNOTATED_SIDE;
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, viewport.width * (options->view == FL_VIEW_SPLIT ? 2 : 1),
      viewport.height);

  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS)
    return g_steal_pointer (&image);
  fl_view_draw (image, picture, options->view, options->strength, &viewport, annotated);
  if (options->caption)
    return add_caption (image, frame, picture, options->view);
  if (annotated && (picture->planted || frame->tally.mistake != NULL))
    tag_as_planted (image, picture->planted ? _ ("Planted fault") : _ ("Deliberate mistake"));
  return g_steal_pointer (&image);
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
  g_autofree char *comment =
      picture->planted
          ? g_strconcat ("Faultline: planted fault: ", fl_plant_choices[frame->tally.plant].id,
                         NULL)
          : NULL;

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
  FlPlant plant = frame->tally.plant;

  return g_strdup_printf ("%s%s%s-%06" G_GUINT64_FORMAT, frame->simulation->config.scenario->id,
                          plant != FL_PLANT_NONE ? "-planted-" : "",
                          plant != FL_PLANT_NONE ? fl_plant_choices[plant].id : "", frame->number);
}
