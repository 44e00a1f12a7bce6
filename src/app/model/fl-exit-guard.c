#include "fl-exit-guard.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define MARKER_PREFIX "running-"

/* Each instance keeps a marker file locked. One that nobody has locked was left behind. */
static char *marker_path;

static gboolean
remove_if_abandoned (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  int fd = g_str_has_prefix (name, MARKER_PREFIX) ? open (path, O_RDWR | O_CLOEXEC) : -1;
  gboolean abandoned = fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) == 0 && g_unlink (path) == 0;

  if (fd >= 0)
    close (fd);
  return abandoned;
}

gboolean
fl_exit_guard_arm (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "faultline", NULL);
  g_autoptr (GDir) entries = NULL;
  gboolean unclean = FALSE;
  const char *name;
  int fd;

  g_mkdir_with_parents (folder, 0700);
  entries = g_dir_open (folder, 0, NULL);
  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
    unclean |= remove_if_abandoned (folder, name);

  marker_path = g_build_filename (folder, MARKER_PREFIX "XXXXXX", NULL);
  fd = g_mkstemp_full (marker_path, O_RDWR | O_CLOEXEC, 0600);
  /* It stays open for as long as the process lives, and must be on disk if the machine hangs. */
  if (fd >= 0 && flock (fd, LOCK_EX) == 0)
    fsync (fd);
  return unclean;
}

void
fl_exit_guard_disarm (void)
{
  if (marker_path != NULL)
    g_unlink (marker_path);
  g_clear_pointer (&marker_path, g_free);
}
