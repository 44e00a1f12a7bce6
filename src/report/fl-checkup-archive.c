#include "fl-checkup-archive.h"

#include "fl-archive.h"
#include "fl-checkup-format.h"
#include "fl-checkup-pictures.h"
#include "fl-checkup-reader.h"
#include "fl-checkup-text.h"
#include "fl-file.h"
#include "fl-report.h"

#include <glib/gi18n.h>

#define TEXT_NAME "checkup.txt"
#define MAX_ARCHIVE_BYTES (256 << 20)

gboolean
fl_checkup_export (const FlCheckupRecord *record, const char *path, GError **error)
{
  g_autoptr (GHashTable) files = fl_checkup_list_pictures (record);
  g_autoptr (GBytes) archive = NULL;
  char *text = fl_checkup_record_to_text (record);
  FlCheckupRecord shared = *record;

  shared.boot_id = NULL;
  g_hash_table_insert (files, g_strdup (FL_CHECKUP_JSON_NAME), fl_checkup_format (&shared));
  g_hash_table_insert (files, g_strdup (TEXT_NAME), g_bytes_new_take (text, strlen (text)));
  archive = fl_archive_pack (files, error);
  return archive != NULL && fl_file_replace (path, archive, error);
}

static gboolean
is_json (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, ".json");
}

gboolean
fl_path_may_be_checkup (const char *path)
{
  return fl_path_is_report (path) || is_json (path);
}

gboolean
fl_file_is_checkup (const char *path)
{
  if (fl_path_is_report (path))
    return fl_archive_holds (path, FL_CHECKUP_JSON_NAME);
  return is_json (path);
}

static GBytes *
find_picture (const char *name, gpointer files)
{
  GBytes *png = g_hash_table_lookup (files, name);

  return png != NULL ? g_bytes_ref (png) : NULL;
}

static FlCheckupRecord *
read_archive (GBytes *archive, const char *path, GError **error)
{
  g_autoptr (GHashTable) all_files = fl_archive_unpack (archive, error);
  g_autoptr (GHashTable) files = NULL;
  FlCheckupRecord *record;
  GBytes *json;

  if (all_files == NULL) {
    fl_error_add_place (error, path, 0);
    return NULL;
  }
  files = fl_archive_find_folder (all_files, FL_CHECKUP_JSON_NAME);
  json = g_hash_table_lookup (files, FL_CHECKUP_JSON_NAME);
  if (json == NULL) {
    fl_fail_at (error, path, 0, _ ("This is not the record of a check-up."));
    return NULL;
  }
  record = fl_checkup_parse (json, path, error);
  if (record != NULL)
    fl_checkup_load_pictures (record, find_picture, files);
  return record;
}

FlCheckupRecord *
fl_checkup_import (const char *path, GError **error)
{
  gsize limit_bytes = is_json (path) ? FL_MAX_CHECKUP_BYTES : MAX_ARCHIVE_BYTES;
  g_autoptr (GBytes) file = fl_file_read (path, limit_bytes, error);

  if (file == NULL)
    return NULL;
  return is_json (path) ? fl_checkup_parse (file, path, error) : read_archive (file, path, error);
}
