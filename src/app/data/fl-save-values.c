#include "fl-save-values.h"

#include "fl-array.h"
#include "fl-buffer-frame.h"
#include "fl-choose.h"
#include "fl-export.h"
#include "fl-file.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *anchor;
  FlFrame *frame; /* It owns the next two. */
  const FlBuffer *buffer;
  GBytes *values;
  char *path;
} Saving;

static void
saving_free (Saving *self)
{
  g_object_unref (self->anchor);
  fl_frame_unref_later (self->frame);
  g_free (self->path);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Saving, saving_free)

static void
write_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Saving *self = data;
  g_autoptr (GBytes) file = fl_npy_export (self->buffer, self->values);
  GError *error = NULL;

  if (fl_file_replace (self->path, file, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Saving) self = data;

  fl_export_finish_file (self->anchor, G_TASK (result), self->path);
}

static void
on_file_chosen (const char *path, gpointer data)
{
  Saving *self = data;

  if (path == NULL) {
    saving_free (self);
    return;
  }
  self->path = g_strdup (path);
  fl_export_begin_file (write_in_thread, on_written, self);
}

/* "blurred-device.npy" */
static char *
suggest_name (const FlFrame *frame, const FlCheck *check, gboolean from_device)
{
  GString *name = g_string_new (check->diff.buffer->role);

  if (fl_frame_is_compared (frame))
    g_string_append (name, from_device ? "-device" : "-cpu");
  else if (fl_frame_is_before_launch (frame) && !check->is_input)
    g_string_append (name, "-before");
  if (fl_frame_is_compared (frame) && from_device && frame->totals.plant != FL_PLANT_NONE)
    g_string_append (name, "-planted");
  g_string_append (name, ".npy");
  return g_strdelimit (g_string_free (name, FALSE), G_DIR_SEPARATOR_S, '-');
}

void
fl_save_values (GtkWidget *anchor, FlFrame *frame, const FlCheck *check, gboolean from_device)
{
  g_autofree char *name = suggest_name (frame, check, from_device);
  Saving *self = g_new (Saving, 1);

  *self = (Saving){
    .anchor = g_object_ref (anchor),
    .frame = fl_frame_ref (frame),
    .buffer = check->diff.buffer,
    .values = from_device ? check->diff.actual : check->diff.expected,
  };
  fl_choose (anchor, _ ("Save the Values"), GTK_FILE_CHOOSER_ACTION_SAVE, name, on_file_chosen,
             self);
}
