#include "fl-copy-values.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* About ten megabytes of text. */
#define MOST_COPIED_VALUES 1048576

typedef struct {
  FlFrame *frame;
  FlTable table;
  FlSides sides;
  FlTablePlace first;
  FlTablePlace last;
} Copy;

static void
copy_free (gpointer data)
{
  Copy *self = data;

  fl_frame_unref_later (self->frame);
  g_free (self);
}

static void
format_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Copy *self = data;

  g_task_return_pointer (
      task, fl_table_to_text (&self->table, self->sides, self->first, self->last), g_free);
}

static void
on_formatted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) anchor = data;
  g_autofree char *text = g_task_propagate_pointer (G_TASK (result), NULL);

  if (gtk_widget_get_root (anchor) == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (anchor), text);
  fl_toast (anchor, _ ("Values copied"));
}

void
fl_copy_values (GtkWidget *anchor, FlFrame *frame, const FlTable *table, FlSides sides,
                FlTablePlace corner, FlTablePlace other_corner)
{
  Copy copy = {
    .table = *table,
    .sides = sides,
    .first = { MIN (corner.row, other_corner.row), MIN (corner.column, other_corner.column) },
    .last = { MAX (corner.row, other_corner.row), MAX (corner.column, other_corner.column) },
  };
  gint64 count = (copy.last.row - copy.first.row + 1) * (copy.last.column - copy.first.column + 1);
  g_autoptr (GTask) task = NULL;

  if (count > MOST_COPIED_VALUES) {
    fl_toast (anchor, _ ("Too many values to copy. Select fewer, or save them as .npy."));
    return;
  }
  copy.frame = fl_frame_ref (frame);
  task = fl_widget_task_new (anchor, NULL, on_formatted);
  g_task_set_task_data (task, g_memdup2 (&copy, sizeof copy), copy_free);
  g_task_run_in_thread (task, format_in_thread);
}
