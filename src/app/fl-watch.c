#include "fl-watch.h"

#include <glib/gstdio.h>

/* Editors save in several steps, between which the file may be empty or gone. */
#define SETTLE_MS 150

typedef struct {
  char *path;
  GFileMonitor *monitor;
  GStatBuf seen;
} Watched;

struct _FlWatch {
  GArray *files; /* Watched */
  guint settle_source;
  void (*changed) (const char *path, gpointer data);
  gpointer data;
};

static gboolean
look_again (Watched *file)
{
  GStatBuf before = file->seen;

  return g_stat (file->path, &file->seen) == 0 &&
         (before.st_ino != file->seen.st_ino || before.st_size != file->seen.st_size ||
          memcmp (&before.st_mtim, &file->seen.st_mtim, sizeof before.st_mtim) != 0);
}

static gboolean
on_settled (gpointer data)
{
  FlWatch *self = data;
  g_autofree char *path = NULL;

  self->settle_source = 0;
  for (guint i = 0; i < self->files->len; i++)
    if (look_again (&g_array_index (self->files, Watched, i)) && path == NULL)
      path = g_strdup (g_array_index (self->files, Watched, i).path);
  if (path != NULL)
    self->changed (path, self->data);
  return G_SOURCE_REMOVE;
}

static void
on_event (FlWatch *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  self->settle_source = g_timeout_add (SETTLE_MS, on_settled, self);
}

FlWatch *
fl_watch_new (GPtrArray *paths, void (*changed) (const char *path, gpointer data), gpointer data)
{
  FlWatch *self = g_new (FlWatch, 1);

  *self = (FlWatch){ g_array_new (FALSE, FALSE, sizeof (Watched)), 0, changed, data };
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr (GFile) file = g_file_new_for_path (g_ptr_array_index (paths, i));
    Watched watched = { .monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL) };

    if (watched.monitor == NULL)
      continue;
    watched.path = g_file_get_path (file);
    look_again (&watched);
    g_signal_connect_swapped (watched.monitor, "changed", G_CALLBACK (on_event), self);
    g_array_append_val (self->files, watched);
  }

  return self;
}

void
fl_watch_free (FlWatch *self)
{
  for (guint i = 0; i < self->files->len; i++) {
    Watched *file = &g_array_index (self->files, Watched, i);

    g_signal_handlers_disconnect_by_data (file->monitor, self);
    g_object_unref (file->monitor);
    g_free (file->path);
  }
  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_array_unref (self->files);
  g_free (self);
}
