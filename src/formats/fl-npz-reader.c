/* A .npz file is a ZIP archive of .npy files. */
#include "fl-array.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

/* More than any header that NumPy writes for plain numbers. */
#define BEGINNING_BYTES 65536

typedef struct archive Reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reader, archive_read_free)

static gboolean
fail_as_damaged (Reader *reader, GError **error)
{
  g_debug ("libarchive: %s", archive_error_string (reader));
  return fl_fail (error, FL_ERROR_INPUT, _ ("The .npz file is damaged or cut short."));
}

static gboolean
read_exactly (Reader *reader, guint8 *to, gsize size_bytes)
{
  while (size_bytes > 0) {
    la_ssize_t count = archive_read_data (reader, to, size_bytes);

    if (count <= 0)
      return FALSE;
    to += count;
    size_bytes -= count;
  }
  return TRUE;
}

/* Inflates only the header until that has shown the array to be within the limits. */
static GBytes *
inflate_array (Reader *reader, guint64 claimed_bytes, GError **error)
{
  gsize beginning_bytes = MIN (claimed_bytes, BEGINNING_BYTES);
  g_autofree guint8 *data = g_malloc (BEGINNING_BYTES);
  g_autoptr (GBytes) beginning = NULL;
  gsize size_bytes;
  guint8 beyond;

  if (!read_exactly (reader, data, beginning_bytes)) {
    fail_as_damaged (reader, error);
    return NULL;
  }
  beginning = g_bytes_new (data, beginning_bytes);
  if (!fl_npy_measure (beginning, &size_bytes, error))
    return NULL;
  if (size_bytes != claimed_bytes) {
    fail_as_damaged (reader, error);
    return NULL;
  }

  /* Reading past the end makes libarchive compare the checksum. */
  data = g_realloc (data, size_bytes);
  if (!read_exactly (reader, data + beginning_bytes, size_bytes - beginning_bytes) ||
      archive_read_data (reader, &beyond, 1) != 0) {
    fail_as_damaged (reader, error);
    return NULL;
  }
  return g_bytes_new_take (g_steal_pointer (&data), size_bytes);
}

/* Returns a reader at the first entry. */
static Reader *
open_archive (GBytes *file, struct archive_entry **first, GError **error)
{
  g_autoptr (Reader) reader = archive_read_new ();
  gsize size_bytes;
  const void *data = g_bytes_get_data (file, &size_bytes);
  int status;

  archive_read_support_format_zip_seekable (reader);
  status = archive_read_open_memory (reader, data, size_bytes);
  if (status == ARCHIVE_OK)
    status = archive_read_next_header (reader, first);
  /* It warns of a name that the locale cannot spell. */
  if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
    return g_steal_pointer (&reader);
  fail_as_damaged (reader, error);
  return NULL;
}

static gboolean
check_one_array (GBytes *file, GError **error)
{
  struct archive_entry *entry;
  g_autoptr (Reader) reader = open_archive (file, &entry, error);
  int status;

  if (reader == NULL)
    return FALSE;
  status = archive_read_next_header (reader, &entry);
  if (status == ARCHIVE_EOF)
    return TRUE;
  if (status < ARCHIVE_WARN)
    return fail_as_damaged (reader, error);
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The .npz file holds more than one array. Save the one that you mean with "
                     "numpy.save()."));
}

gboolean
fl_npz_read (GBytes *file, FlArray *array, GError **error)
{
  g_autoptr (Reader) reader = NULL;
  g_autoptr (GBytes) npy = NULL;
  struct archive_entry *entry;

  if (!check_one_array (file, error))
    return FALSE;
  reader = open_archive (file, &entry, error);
  if (reader == NULL)
    return FALSE;
  npy = inflate_array (reader, archive_entry_size (entry), error);
  return npy != NULL && fl_npy_read (npy, array, error);
}
