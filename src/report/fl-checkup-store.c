#include "fl-checkup-store.h"

#include "fl-checkup-format.h"
#include "fl-checkup-pictures.h"
#include "fl-checkup-reader.h"
#include "fl-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* A running check-up holds a lock on this file, which the system drops however the process ends. */
#define LOCK_NAME "lock"

struct _FlCheckupWriter {
  char *folder; /* NULL until it has been made. */
  char *id;
  char *boot_id;
  int lock_fd;
  GHashTable *pictures; /* Name → the GBytes that are on disk. */
};

static char *
get_store_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "faultline", "checkups", NULL);
}

/* Linux makes a new one at each start. Returns NULL if it cannot be read. */
static char *
read_boot_id (void)
{
  char *text = NULL;

  if (!g_file_get_contents ("/proc/sys/kernel/random/boot_id", &text, NULL, NULL))
    return NULL;
  return g_strstrip (text);
}

static gboolean
fail_to_write (const char *path, int cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return fl_fail (error, FL_ERROR_OUTPUT, _ ("Could not write “%s”: %s."), name,
                  g_strerror (cause));
}

/* Takes a file or a folder. Some file systems cannot do this for folders, and say EINVAL. */
static gboolean
flush_to_disk (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  int cause = 0;

  if (fd < 0)
    return fail_to_write (path, errno, error);
  if (fsync (fd) < 0 && errno != EINVAL)
    cause = errno;
  close (fd);
  return cause == 0 || fail_to_write (path, cause, error);
}

/* A new name is on disk only when its folder is. */
static gboolean
write_durably (const char *folder, const char *name, GBytes *contents, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return fl_file_replace (path, contents, error) && flush_to_disk (path, error) &&
         flush_to_disk (folder, error);
}

static gboolean
write_record (const char *folder, const FlCheckupRecord *record, GError **error)
{
  g_autoptr (GBytes) json = fl_checkup_format (record);

  return write_durably (folder, FL_CHECKUP_JSON_NAME, json, error);
}

static FlCheckupRecord *
read_record (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FL_CHECKUP_JSON_NAME, NULL);
  g_autoptr (GBytes) json = fl_file_read (path, FL_MAX_CHECKUP_BYTES, error);

  return json != NULL ? fl_checkup_parse (json, path, error) : NULL;
}

static gboolean
is_locked (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, LOCK_NAME, NULL);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean locked;

  if (fd < 0)
    return FALSE;
  locked = flock (fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;
  close (fd);
  return locked;
}

static void
mark_cut_short (FlCheckupRecord *record)
{
  g_autofree char *boot_id = read_boot_id ();

  record->state = FL_CHECKUP_CUT_SHORT;
  if (boot_id != NULL && record->boot_id != NULL)
    record->restart = g_str_equal (boot_id, record->boot_id) ? FL_RESTART_NO : FL_RESTART_YES;
  g_clear_pointer (&record->boot_id, g_free);
}

/* @was_abandoned is set if the record on disk wrongly says that it is running. */
static FlCheckupRecord *
read_true_state (const char *folder, gboolean *was_abandoned, GError **error)
{
  FlCheckupRecord *record = read_record (folder, error);

  *was_abandoned = FALSE;
  if (record == NULL || record->state != FL_CHECKUP_RUNNING || is_locked (folder))
    return record;

  /* It may have ended in good order between the reading and the look at its lock. */
  fl_checkup_record_free (record);
  record = read_record (folder, error);
  *was_abandoned = record != NULL && record->state == FL_CHECKUP_RUNNING;
  if (*was_abandoned)
    mark_cut_short (record);
  return record;
}

static void
entry_free (gpointer data)
{
  FlCheckupEntry *entry = data;

  g_free (entry->id);
  g_clear_pointer (&entry->record, fl_checkup_record_free);
  g_clear_error (&entry->error);
  g_free (entry);
}

/* NULL for a folder that has no record yet. */
static FlCheckupEntry *
read_entry (const char *store, const char *id)
{
  g_autofree char *folder = g_build_filename (store, id, NULL);
  g_autofree char *path = g_build_filename (folder, FL_CHECKUP_JSON_NAME, NULL);
  g_autoptr (GError) error = NULL;
  FlCheckupEntry *entry;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return NULL;
  entry = g_new0 (FlCheckupEntry, 1);
  entry->id = g_strdup (id);
  entry->record = read_true_state (folder, &entry->is_news, &entry->error);
  if (entry->is_news && !write_record (folder, entry->record, &error))
    g_debug ("The check-up %s will be reported as cut short again: %s", id, error->message);
  return entry;
}

static gint64
get_start_us (const FlCheckupEntry *entry)
{
  return entry->record != NULL ? entry->record->started_us : 0;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const FlCheckupEntry *one = *(FlCheckupEntry *const *) a;
  const FlCheckupEntry *other = *(FlCheckupEntry *const *) b;

  if (get_start_us (one) != get_start_us (other))
    return get_start_us (one) > get_start_us (other) ? -1 : 1;
  return strcmp (other->id, one->id);
}

GPtrArray *
fl_checkup_store_list (void)
{
  g_autofree char *store = get_store_folder ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) folders = g_dir_open (store, 0, &error);
  GPtrArray *entries = g_ptr_array_new_with_free_func (entry_free);

  if (folders == NULL) {
    g_debug ("There are no past check-ups: %s", error->message);
    return entries;
  }
  for (const char *id = g_dir_read_name (folders); id != NULL; id = g_dir_read_name (folders)) {
    FlCheckupEntry *entry = read_entry (store, id);

    if (entry != NULL)
      g_ptr_array_add (entries, entry);
  }
  g_ptr_array_sort (entries, compare_entries);
  return entries;
}

static GBytes *
read_picture (const char *name, gpointer folder)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GError) error = NULL;
  GBytes *png = fl_file_read (path, FL_MAX_CHECKUP_BYTES, &error);

  if (png == NULL)
    g_debug ("Going on without a picture: %s", error->message);
  return png;
}

FlCheckupRecord *
fl_checkup_store_open (const char *id, GError **error)
{
  g_autofree char *store = get_store_folder ();
  g_autofree char *folder = g_build_filename (store, id, NULL);
  gboolean was_abandoned;
  FlCheckupRecord *record = read_true_state (folder, &was_abandoned, error);

  if (record != NULL)
    fl_checkup_load_pictures (record, read_picture, folder);
  return record;
}

static void
remove_if_possible (const char *path)
{
  if (g_remove (path) < 0)
    g_debug ("Leaving %s: %s", path, g_strerror (errno));
}

/* What stays behind is no longer listed, so that is no failure. */
static void
remove_remains (const char *folder)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);

  if (files == NULL)
    return;
  for (const char *name = g_dir_read_name (files); name != NULL; name = g_dir_read_name (files)) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (g_str_equal (name, LOCK_NAME) || fl_checkup_is_picture_name (name))
      remove_if_possible (path);
  }
  remove_if_possible (folder);
}

gboolean
fl_checkup_store_delete (const char *id, GError **error)
{
  g_autofree char *store = get_store_folder ();
  g_autofree char *folder = g_build_filename (store, id, NULL);
  g_autofree char *path = g_build_filename (folder, FL_CHECKUP_JSON_NAME, NULL);
  g_autofree char *name = g_filename_display_name (path);

  if (is_locked (folder))
    return fl_fail (error, FL_ERROR_INPUT, _ ("This check-up is still running. Stop it first."));
  if (g_unlink (path) < 0 && errno != ENOENT) {
    const char *cause = g_strerror (errno);

    return fl_fail (error, FL_ERROR_OUTPUT, _ ("Could not delete “%s”: %s."), name, cause);
  }
  remove_remains (folder);
  return TRUE;
}

FlCheckupWriter *
fl_checkup_writer_new (void)
{
  FlCheckupWriter *self = g_new0 (FlCheckupWriter, 1);

  self->lock_fd = -1;
  self->pictures = fl_checkup_list_pictures (NULL);
  return self;
}

void
fl_checkup_writer_unlock (FlCheckupWriter *self)
{
  if (self->lock_fd >= 0)
    close (self->lock_fd);
  self->lock_fd = -1;
}

void
fl_checkup_writer_free (FlCheckupWriter *self)
{
  fl_checkup_writer_unlock (self);
  g_hash_table_unref (self->pictures);
  g_free (self->boot_id);
  g_free (self->folder);
  g_free (self->id);
  g_free (self);
}

/* The folders above it may be new too. */
static void
flush_parents (const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (folder);
  g_autoptr (GError) error = NULL;

  if (g_str_equal (parent, folder))
    return;
  if (flush_to_disk (parent, &error))
    flush_parents (parent);
  else
    g_debug ("Leaving the folders from here up to the system: %s", error->message);
}

static gboolean
make_folder (FlCheckupWriter *self, const FlCheckupRecord *record, GError **error)
{
  g_autofree char *store = get_store_folder ();
  g_autoptr (GDateTime) start = fl_checkup_record_get_start (record);
  g_autofree char *name = g_date_time_format (start, "%Y%m%d-%H%M%S-XXXXXX");
  g_autofree char *folder = g_build_filename (store, name, NULL);

  if (g_mkdir_with_parents (store, 0700) < 0 || g_mkdtemp (folder) == NULL)
    return fail_to_write (store, errno, error);
  flush_parents (folder);
  self->folder = g_steal_pointer (&folder);
  self->boot_id = read_boot_id ();
  return TRUE;
}

static gboolean
lock_folder (FlCheckupWriter *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, LOCK_NAME, NULL);

  self->lock_fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (self->lock_fd < 0)
    return fail_to_write (path, errno, error);
  if (flock (self->lock_fd, LOCK_EX) < 0)
    g_debug ("Others cannot tell that this check-up is running: %s", g_strerror (errno));
  return TRUE;
}

static gboolean
write_new_pictures (FlCheckupWriter *self, const FlCheckupRecord *record, GError **error)
{
  g_autoptr (GHashTable) pictures = fl_checkup_list_pictures (record);
  GHashTableIter iter;
  gpointer name;
  gpointer png;

  g_hash_table_iter_init (&iter, pictures);
  while (g_hash_table_iter_next (&iter, &name, &png)) {
    if (g_hash_table_lookup (self->pictures, name) == png)
      continue;
    if (!write_durably (self->folder, name, png, error))
      return FALSE;
    g_hash_table_insert (self->pictures, g_strdup (name), g_bytes_ref (png));
  }
  return TRUE;
}

gboolean
fl_checkup_writer_save (FlCheckupWriter *self, const FlCheckupRecord *record, GError **error)
{
  FlCheckupRecord stamped = *record;

  if (self->folder == NULL && !make_folder (self, record, error))
    return FALSE;
  if (self->lock_fd < 0 && !lock_folder (self, error))
    return FALSE;
  if (record->state == FL_CHECKUP_RUNNING)
    stamped.boot_id = self->boot_id;
  /* On a disk that is nearly full, the words matter more than the pictures. */
  if (!write_record (self->folder, &stamped, error))
    return FALSE;
  if (self->id == NULL)
    self->id = g_path_get_basename (self->folder);
  return write_new_pictures (self, record, error);
}

const char *
fl_checkup_writer_get_id (FlCheckupWriter *self)
{
  return self->id;
}
