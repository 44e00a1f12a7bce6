#include "fl-watch.h"

#include <glib/gstdio.h>

/* Editors save in several steps, between which the file may be empty or gone. */
#define SETTLE_MS 150

typedef struct {
  FlWatch *watch;
  GFileMonitor *monitor;
  GStatBuf seen;
} Watched;

struct _FlWatch {
  GHashTable *files; /* Path → Watched */
  guint settle_source;
  gboolean paused;
  FlWatchFunc changed;
  gpointer data;
};

static gboolean
look_again (Watched *file, const char *path)
{
  GStatBuf before = file->seen;

  return g_stat (path, &file->seen) == 0 &&
         (before.st_ino != file->seen.st_ino || before.st_size != file->seen.st_size ||
          memcmp (&before.st_mtim, &file->seen.st_mtim, sizeof before.st_mtim) != 0);
}

static gboolean
on_settled (gpointer data)
{
  FlWatch *self = data;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;
  gpointer path, file;
  GHashTableIter iter;

  self->settle_source = 0;
  for (g_hash_table_iter_init (&iter, self->files); g_hash_table_iter_next (&iter, &path, &file);)
    if (look_again (file, path))
      g_strv_builder_add (builder, path);
  paths = g_strv_builder_end (builder);
  if (paths[0] != NULL)
    self->changed ((const char *const *) paths, self->data);
  return G_SOURCE_REMOVE;
}

static void
look_soon (FlWatch *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (!self->paused)
    self->settle_source = g_timeout_add (SETTLE_MS, on_settled, self);
}

static void
watched_free (gpointer data)
{
  Watched *file = data;

  g_signal_handlers_disconnect_by_data (file->monitor, file->watch);
  g_object_unref (file->monitor);
  g_free (file);
}

static void
add_path (FlWatch *self, const char *path, gint64 read_us)
{
  g_autoptr (GFile) location = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  GFileMonitor *monitor = g_file_monitor_file (location, G_FILE_MONITOR_NONE, NULL, &error);
  Watched *file;
  gint64 written_us;

  if (monitor == NULL) {
    g_debug ("Cannot watch %s: %s", path, error->message);
    return;
  }
  file = g_new (Watched, 1);
  *file = (Watched){ .watch = self, .monitor = monitor };
  g_hash_table_insert (self->files, g_strdup (path), file);
  g_signal_connect_swapped (monitor, "changed", G_CALLBACK (look_soon), self);

  look_again (file, path);
  written_us = file->seen.st_ctim.tv_sec * G_USEC_PER_SEC + file->seen.st_ctim.tv_nsec / 1000;
  if (written_us > read_us && written_us <= g_get_real_time ()) {
    file->seen = (GStatBuf){ 0 };
    look_soon (self);
  }
}

FlWatch *
fl_watch_new (FlWatchFunc changed, gpointer data)
{
  FlWatch *self = g_new (FlWatch, 1);

  *self = (FlWatch){ .files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, watched_free),
                     .changed = changed,
                     .data = data };
  return self;
}

static gboolean
is_unlisted (gpointer path, gpointer file, gpointer paths)
{
  return !g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL);
}

void
fl_watch_set_paths (FlWatch *self, GPtrArray *paths, gint64 read_us)
{
  g_hash_table_foreach_remove (self->files, is_unlisted, paths);
  for (guint i = 0; i < paths->len; i++)
    if (!g_hash_table_contains (self->files, g_ptr_array_index (paths, i)))
      add_path (self, g_ptr_array_index (paths, i), read_us);
}

void
fl_watch_set_paused (FlWatch *self, gboolean paused)
{
  self->paused = paused;
  look_soon (self);
}

void
fl_watch_accept (FlWatch *self, const char *path)
{
  Watched *file = g_hash_table_lookup (self->files, path);

  if (file != NULL)
    look_again (file, path);
}

void
fl_watch_free (FlWatch *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_hash_table_unref (self->files);
  g_free (self);
}
