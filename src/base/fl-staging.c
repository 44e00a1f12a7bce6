#include "fl-staging.h"

#include "fl-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".faultline-partial-"

struct _FlStaging {
  char *folder;
  char *path;
  char *case_name;
  GPtrArray *file_names; /* Written, and not yet published. */
  int lock_fd;
};

static gboolean
has_case (const char *folder, const char *name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.case", folder, name);
  GStatBuf status;

  return g_lstat (path, &status) == 0;
}

static void
remove_folder (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  if (folder == NULL)
    return;
  for (const char *name = g_dir_read_name (folder); name != NULL; name = g_dir_read_name (folder)) {
    g_autofree char *file = g_build_filename (path, name, NULL);

    g_unlink (file);
  }
  g_rmdir (path);
}

/* The lock ends with its process, which tells an abandoned folder from one that is in use.
 * Returns the descriptor that holds it, or -1. */
static int
lock_folder (const char *path)
{
  int fd = open (path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

  if (fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) < 0) {
    close (fd);
    return -1;
  }
  return fd;
}

FlStaging *
fl_staging_new (const char *folder, const char *name)
{
  g_autofree char *path = g_strconcat (folder, "/" PREFIX, name, NULL);
  FlStaging *self;

  if (g_mkdir (path, 0777) < 0)
    return NULL;
  /* Tested second, since another writer publishes its case before it gives up the name. */
  if (has_case (folder, name)) {
    g_rmdir (path);
    errno = EEXIST;
    return NULL;
  }
  self = g_new0 (FlStaging, 1);
  self->lock_fd = lock_folder (path);
  self->folder = g_strdup (folder);
  self->path = g_steal_pointer (&path);
  self->case_name = g_strconcat (name, ".case", NULL);
  self->file_names = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
fl_staging_free (FlStaging *self)
{
  remove_folder (self->path);
  if (self->lock_fd >= 0)
    close (self->lock_fd);
  g_ptr_array_unref (self->file_names);
  g_free (self->case_name);
  g_free (self->path);
  g_free (self->folder);
  g_free (self);
}

gboolean
fl_staging_write (FlStaging *self, const char *file_name, GBytes *contents, GError **error)
{
  g_autofree char *path = g_build_filename (self->path, file_name, NULL);

  if (!fl_file_replace (path, contents, error))
    return FALSE;
  g_ptr_array_add (self->file_names, g_strdup (file_name));
  return TRUE;
}

gboolean
fl_staging_publish (FlStaging *self, GBytes *text, GError **error)
{
  /* Written last, the case is also the last to be moved. */
  if (!fl_staging_write (self, self->case_name, text, error))
    return FALSE;
  for (guint i = 0; i < self->file_names->len; i++) {
    const char *name = g_ptr_array_index (self->file_names, i);
    g_autofree char *from = g_build_filename (self->path, name, NULL);
    g_autofree char *to = g_build_filename (self->folder, name, NULL);

    if (!fl_file_move (from, to, error))
      return FALSE;
  }
  g_ptr_array_set_size (self->file_names, 0);
  return TRUE;
}

static void
remove_if_abandoned (const char *folder, const char *entry)
{
  g_autofree char *path = g_build_filename (folder, entry, NULL);
  int lock_fd = lock_folder (path);

  if (lock_fd < 0)
    return;
  remove_folder (path);
  close (lock_fd);
}

void
fl_staging_remove_abandoned (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  if (entries == NULL)
    return;
  for (const char *name = g_dir_read_name (entries); name != NULL; name = g_dir_read_name (entries))
    if (g_str_has_prefix (name, PREFIX))
      remove_if_abandoned (folder, name);
}
