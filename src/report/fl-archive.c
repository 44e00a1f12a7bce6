#include "fl-archive.h"

#include "fl-case-file.h"
#include "fl-code.h"
#include "fl-error.h"
#include "fl-host.h"
#include "fl-text.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#define BLOCK_BYTES 65536

typedef struct archive Reader;
typedef struct archive Writer;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reader, archive_read_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Writer, archive_write_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, archive_entry_free)

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const char *one = *(char *const *) a, *other = *(char *const *) b;
  int by_kind = (strchr (one, '/') != NULL) - (strchr (other, '/') != NULL);

  return by_kind != 0 ? by_kind : strcmp (one, other);
}

GPtrArray *
fl_archive_list (GHashTable *files)
{
  GPtrArray *names = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer name;

  for (g_hash_table_iter_init (&iter, files); g_hash_table_iter_next (&iter, &name, NULL);)
    g_ptr_array_add (names, name);
  g_ptr_array_sort (names, compare_names);
  return names;
}

static la_ssize_t
append (struct archive *archive, void *packed, const void *bytes, size_t size_bytes)
{
  if (((GByteArray *) packed)->len + size_bytes > FL_MAX_ARCHIVE_BYTES)
    return -1;
  g_byte_array_append (packed, bytes, size_bytes);
  return (la_ssize_t) size_bytes;
}

static gboolean
pack_file (Writer *writer, const char *name, GBytes *contents)
{
  g_autoptr (Entry) entry = archive_entry_new ();
  gsize size_bytes = g_bytes_get_size (contents);

  archive_entry_set_pathname_utf8 (entry, name);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_size (entry, (la_int64_t) size_bytes);
  archive_entry_set_mtime (entry, g_get_real_time () / G_USEC_PER_SEC, 0);
  return archive_write_header (writer, entry) >= ARCHIVE_WARN &&
         archive_write_data (writer, g_bytes_get_data (contents, NULL), size_bytes) ==
             (la_ssize_t) size_bytes;
}

GBytes *
fl_archive_pack (GHashTable *files, GError **error)
{
  g_autoptr (GByteArray) packed = g_byte_array_new ();
  g_autoptr (GPtrArray) names = fl_archive_list (files);
  g_autoptr (Writer) writer = archive_write_new ();
  gboolean written = archive_write_set_format_zip (writer) == ARCHIVE_OK &&
                     archive_write_set_bytes_in_last_block (writer, 1) == ARCHIVE_OK &&
                     archive_write_open (writer, packed, NULL, append, NULL) == ARCHIVE_OK;
  guint64 total_bytes = 0;

  for (guint i = 0; written && i < names->len; i++) {
    GBytes *contents = g_hash_table_lookup (files, g_ptr_array_index (names, i));

    total_bytes += g_bytes_get_size (contents);
    written = total_bytes <= FL_MAX_UNPACKED_BYTES && i < FL_MAX_ARCHIVE_ENTRIES &&
              pack_file (writer, g_ptr_array_index (names, i), contents);
  }
  if (archive_write_close (writer) == ARCHIVE_OK && written)
    return g_byte_array_free_to_bytes (g_steal_pointer (&packed));
  fl_fail (error, FL_ERROR_OUTPUT, _ ("The case is too large for a report. Try a smaller size."));
  return NULL;
}

static gboolean
fail_as_damaged (Reader *reader, GError **error)
{
  g_autofree char *cause =
      fl_text_to_line (archive_error_string (reader) != NULL ? archive_error_string (reader) : "");

  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The archive is truncated, damaged or not a ZIP file (%s)."), cause);
}

static gboolean
check_entry (Entry *entry, const char *name, GHashTable *files, GError **error)
{
  if (g_hash_table_size (files) == FL_MAX_ARCHIVE_ENTRIES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The archive has more entries than the limit of %d."),
                    FL_MAX_ARCHIVE_ENTRIES);
  if (*name == '\0' || fl_code_matches (name, "^[/\\\\]|^\\w:|(^|[/\\\\])\\.\\.([/\\\\]|$)"))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The entry “%s” points outside the archive."), name);
  if (archive_entry_hardlink (entry) != NULL ||
      (archive_entry_filetype (entry) != AE_IFREG && archive_entry_filetype (entry) != AE_IFDIR))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The entry “%s” is a link or another special file."),
                    name);
  if (g_hash_table_contains (files, name))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The entry “%s” is there twice."), name);
  return TRUE;
}

static gboolean
fail_as_too_large (const char *name, guint64 limit_bytes, GError **error)
{
  g_autofree char *limit = fl_format_bytes (limit_bytes);

  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("With “%s”, the contents are larger than the limit of %s."), name, limit);
}

/* Adds the size that the entry claims to @total_bytes. */
static gboolean
check_size (Entry *entry, const char *name, guint64 *total_bytes, GError **error)
{
  guint64 size_bytes = archive_entry_size (entry);

  if (size_bytes > FL_MAX_UNPACKED_BYTES - *total_bytes)
    return fail_as_too_large (name, FL_MAX_UNPACKED_BYTES, error);
  if (size_bytes > FL_MAX_ARCHIVE_BYTES)
    return fail_as_too_large (name, FL_MAX_ARCHIVE_BYTES, error);
  *total_bytes += size_bytes;
  return TRUE;
}

static gboolean
check_memory (guint64 total_bytes, GError **error)
{
  g_autofree char *size = fl_format_bytes (total_bytes);

  /* The case that is read from the files takes as much again. */
  if (total_bytes <= fl_host_available_bytes () / 2)
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The archive unpacks to %s, which is more than half of the free memory."),
                  size);
}

/* An entry may hold more or less than it claims. */
static GBytes *
unpack_entry (Reader *reader, gsize size_bytes, GError **error)
{
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  guint8 chunk[BLOCK_BYTES];
  la_ssize_t count;

  while ((count = archive_read_data (reader, chunk, sizeof chunk)) > 0 &&
         contents->len + (gsize) count <= size_bytes)
    g_byte_array_append (contents, chunk, count);
  if (count == 0 && contents->len == size_bytes)
    return g_byte_array_free_to_bytes (g_steal_pointer (&contents));
  fail_as_damaged (reader, error);
  return NULL;
}

static char *
dup_entry_name (Entry *entry)
{
  const char *name = archive_entry_pathname_utf8 (entry);

  if (name == NULL)
    name = archive_entry_pathname (entry);
  return fl_text_to_line (name != NULL ? name : "");
}

/* Checks each entry and adds it to @files; it stays empty there unless @unpacks. */
static gboolean
read_entries (GBytes *archive, gboolean unpacks, GHashTable *files, GError **error)
{
  g_autoptr (Reader) reader = archive_read_new ();
  guint64 total_bytes = 0;
  Entry *entry;

  /* Read from its end, an archive that has been cut short is noticed at once. */
  archive_read_support_format_zip_seekable (reader);
  if (archive_read_open_memory (reader, g_bytes_get_data (archive, NULL),
                                g_bytes_get_size (archive)) < ARCHIVE_WARN)
    return fail_as_damaged (reader, error);

  for (;;) {
    int status = archive_read_next_header (reader, &entry);
    g_autofree char *name = NULL;
    GBytes *contents;

    if (status == ARCHIVE_EOF)
      return unpacks || check_memory (total_bytes, error);
    if (status < ARCHIVE_WARN)
      return fail_as_damaged (reader, error);
    name = dup_entry_name (entry);
    if (!check_entry (entry, name, files, error) || !check_size (entry, name, &total_bytes, error))
      return FALSE;
    contents =
        unpacks ? unpack_entry (reader, archive_entry_size (entry), error) : g_bytes_new (NULL, 0);
    if (contents == NULL)
      return FALSE;
    g_hash_table_insert (files, g_steal_pointer (&name), contents);
  }
}

GHashTable *
fl_archive_unpack (GBytes *archive, GError **error)
{
  g_autoptr (GHashTable) files = fl_files_new ();

  /* An archive that is past a limit is refused before any of it is inflated. */
  if (!read_entries (archive, FALSE, files, error))
    return NULL;
  g_hash_table_remove_all (files);
  if (!read_entries (archive, TRUE, files, error))
    return NULL;
  return g_steal_pointer (&files);
}

static gboolean
has_base_name (const char *path, const char *base_name)
{
  const char *slash = strrchr (path, '/');

  return g_str_equal (slash != NULL ? slash + 1 : path, base_name);
}

GHashTable *
fl_archive_find_folder (GHashTable *files, const char *base_name)
{
  g_autoptr (GPtrArray) names = fl_archive_list (files);
  GHashTable *inner = fl_files_new ();
  g_autofree char *folder = NULL;

  for (guint i = 0; i < names->len && folder == NULL; i++) {
    const char *name = g_ptr_array_index (names, i);

    if (has_base_name (name, base_name))
      folder = g_strndup (name, strlen (name) - strlen (base_name));
  }
  for (guint i = 0; i < names->len && folder != NULL; i++) {
    const char *name = g_ptr_array_index (names, i);

    if (g_str_has_prefix (name, folder))
      g_hash_table_insert (inner, g_strdup (name + strlen (folder)),
                           g_bytes_ref (g_hash_table_lookup (files, name)));
  }
  return inner;
}

gboolean
fl_archive_holds (const char *path, const char *base_name)
{
  g_autoptr (Reader) reader = archive_read_new ();
  Entry *entry;

  /* Looking into a pipe would use it up. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  archive_read_support_format_zip_seekable (reader);
  if (archive_read_open_filename (reader, path, BLOCK_BYTES) < ARCHIVE_WARN)
    return FALSE;
  for (guint i = 0; i < FL_MAX_ARCHIVE_ENTRIES; i++) {
    int status = archive_read_next_header (reader, &entry);
    g_autofree char *name = NULL;

    if (status == ARCHIVE_EOF || status < ARCHIVE_WARN)
      break;
    name = dup_entry_name (entry);
    if (has_base_name (name, base_name))
      return TRUE;
  }
  return FALSE;
}
