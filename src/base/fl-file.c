#include "fl-file.h"

#include "fl-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A program that fails for lack of room removes its files, and so leaves a little free. */
#define ROOM_BYTES (1 << 20)

/* Returns 0 or an errno. */
static int
read_all (int fd, gsize limit_bytes, GByteArray *contents)
{
  guint8 chunk[65536];
  struct stat status;

  if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode) &&
      (guint64) status.st_size > limit_bytes)
    return EFBIG;
  /* Opening did not wait for a pipe's writer; reading may. */
  fcntl (fd, F_SETFL, 0);
  for (;;) {
    gssize count = read (fd, chunk, sizeof chunk);

    if (count == 0)
      break;
    if (count < 0 && errno != EINTR)
      return errno;
    if (contents->len + (gsize) MAX (count, 0) > limit_bytes)
      return EFBIG;
    g_byte_array_append (contents, chunk, MAX (count, 0));
  }
  return 0;
}

GBytes *
fl_file_read (const char *path, gsize limit_bytes, GError **error)
{
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  g_autofree char *name = g_filename_display_name (path), *limit = fl_format_bytes (limit_bytes);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  int cause = fd < 0 ? errno : read_all (fd, limit_bytes, contents);

  if (fd >= 0)
    close (fd);
  if (cause == 0)
    return g_byte_array_free_to_bytes (g_steal_pointer (&contents));
  if (cause == EFBIG)
    fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is larger than the limit of %s."), name, limit);
  else
    fl_fail (error, FL_ERROR_INPUT, _ ("Could not read “%s”: %s."), name, g_strerror (cause));
  return NULL;
}

static gboolean
fail_to_write (const char *path, int cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return fl_fail (error, FL_ERROR_OUTPUT, _ ("Could not write “%s”: %s."), name,
                  g_strerror (cause));
}

/* Closes @fd. Returns 0 or an errno. */
static int
write_all (int fd, GBytes *contents, gboolean sync)
{
  gsize left;
  const guint8 *data = g_bytes_get_data (contents, &left);
  int cause = 0;

  while (left > 0 && cause == 0) {
    gssize written = write (fd, data, left);

    if (written >= 0) {
      data += written;
      left -= written;
    } else if (errno != EINTR) {
      cause = errno;
    }
  }
  if (cause == 0 && sync && fsync (fd) < 0)
    cause = errno;
  if (close (fd) < 0 && cause == 0)
    cause = errno;
  return cause;
}

/* g_file_set_contents() would put a regular file in place of a link or a device, and
 * g_file_replace() overwrites in place when it cannot make its temporary file. */
gboolean
fl_file_replace (const char *path, GBytes *contents, GError **error)
{
  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *temporary = g_build_filename (folder, ".faultline-XXXXXX", NULL);
  GStatBuf existing;
  gboolean exists = g_stat (path, &existing) == 0;
  int cause;
  int fd;

  if (exists && !S_ISREG (existing.st_mode)) {
    fd = open (path, O_WRONLY | O_CLOEXEC);
    cause = fd < 0 ? errno : write_all (fd, contents, FALSE);
    return cause == 0 || fail_to_write (path, cause, error);
  }
  if (exists && g_access (target, W_OK) < 0)
    return fail_to_write (path, errno, error);

  fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (fd < 0)
    return fail_to_write (path, errno, error);
  if (exists)
    fchmod (fd, existing.st_mode & 0777);
  /* Only when there is something to lose is it worth waiting for the disk. */
  cause = write_all (fd, contents, exists);
  if (cause == 0 && g_rename (temporary, target) < 0)
    cause = errno;
  if (cause != 0)
    g_unlink (temporary);
  return cause == 0 || fail_to_write (path, cause, error);
}

gboolean
fl_file_check_writable (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (*path == '\0')
    return fail_to_write (path, ENOENT, error);
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return fail_to_write (path, EISDIR, error);
  if (g_access (path, W_OK) < 0 && (errno != ENOENT || g_access (folder, W_OK | X_OK) < 0))
    return fail_to_write (path, errno, error);
  return TRUE;
}

gboolean
fl_file_make_folder (const char *path, GError **error)
{
  return g_mkdir_with_parents (path, 0777) == 0 || fail_to_write (path, errno, error);
}

gboolean
fl_file_move (const char *from, const char *to, GError **error)
{
  return g_rename (from, to) == 0 || fail_to_write (to, errno, error);
}

/* Only writing shows quotas and limits as well as free space. Returns 0 or an errno. */
static int
try_writing (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, ".faultline-XXXXXX", NULL);
  g_autoptr (GBytes) zeros = g_bytes_new_take (g_malloc0 (ROOM_BYTES), ROOM_BYTES);
  int fd;

  if (g_mkdir_with_parents (folder, 0700) < 0)
    return errno;
  fd = g_mkstemp_full (path, O_WRONLY | O_CLOEXEC, 0600);
  if (fd < 0)
    return errno;
  g_unlink (path);
  return write_all (fd, zeros, FALSE);
}

gboolean
fl_file_check_room (const char *folder, GError **error)
{
  g_autofree char *name = g_filename_display_name (folder);
  int cause = try_writing (folder);

  if (cause == EFBIG)
    return fl_fail (error, FL_ERROR_DISK_FULL,
                    _ ("The limit on the size of files leaves no room in “%s”."), name);
  if (cause != ENOSPC && cause != EDQUOT)
    return TRUE;
  return fl_fail (error, FL_ERROR_DISK_FULL, _ ("The disk that holds “%s” is full: %s."), name,
                  g_strerror (cause));
}
