#include "fl-checkup-looks.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Only a card's pass is green. */
static FlLook
look_for_outcome (FlCheckupOutcome outcome)
{
  switch (outcome) {
  case FL_OUTCOME_WRONG:
    return FL_LOOK_WRONG;
  case FL_OUTCOME_RUNNING:
    return FL_LOOK_PENDING;
  case FL_OUTCOME_STOPPED:
    return FL_LOOK_UNCHECKED;
  case FL_OUTCOME_PARTIAL:
    return FL_LOOK_PARTIAL;
  case FL_OUTCOME_SOUND:
    return FL_LOOK_CLEAN;
  case FL_OUTCOME_NOT_A_CARD:
    return FL_LOOK_NOT_RUN;
  default:
    return FL_LOOK_TROUBLE;
  }
}

void
fl_image_show_checkup_outcome (GtkImage *image, const FlCheckupRecord *record, guint device)
{
  FlCheckupOutcome outcome = fl_checkup_get_outcome (record, device);
  const char *headline = fl_checkup_get_headline (record, device);

  if (outcome == FL_OUTCOME_PLANTED)
    fl_image_show_purpose (image, headline);
  else
    fl_image_show_look (image, look_for_outcome (outcome));
  fl_widget_set_accessible_label (image, headline);
}

void
fl_image_show_checkup_test (GtkImage *image, const FlCheckupRecord *record,
                            const FlCheckupTest *test)
{
  if (test->cells_wrong > 0 && record->plant != FL_PLANT_NONE)
    fl_image_show_purpose (image, fl_checkup_test_get_word (test));
  else if (test->status == FL_STATUS_UNSUPPORTED)
    fl_image_show_status (image, FL_STATUS_UNVERIFIED);
  else
    fl_image_show_status (image, test->status);
}

static void
decode (GTask *task, gpointer source, gpointer png, GCancellable *cancellable)
{
  GError *error = NULL;
  GdkTexture *texture = gdk_texture_new_from_bytes (png, &error);

  if (texture != NULL)
    g_task_return_pointer (task, texture, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkImage) image = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = g_task_propagate_pointer (G_TASK (result), &error);

  if (texture != NULL)
    gtk_image_set_from_paintable (image, GDK_PAINTABLE (texture));
  else
    g_debug ("Going on without a picture: %s", error->message);
}

GtkWidget *
fl_checkup_picture_new (const FlCheckupTest *test, int side)
{
  GtkWidget *image =
      g_object_new (GTK_TYPE_IMAGE, "pixel-size", side, "halign", GTK_ALIGN_CENTER, "valign",
                    GTK_ALIGN_START, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_autoptr (GTask) task = NULL;

  gtk_widget_add_css_class (image, "thumbnail");
  fl_widget_set_accessible_label (image, _ (test->title));
  if (test->picture == NULL)
    return image;
  task = fl_widget_task_new (image, NULL, on_decoded);
  g_task_set_task_data (task, g_bytes_ref (test->picture), (GDestroyNotify) g_bytes_unref);
  g_task_run_in_thread (task, decode);
  return image;
}
