#include "fl-archive.h"
#include "fl-case-file.h"
#include "fl-error.h"
#include "fl-file.h"
#include "fl-json-parse.h"
#include "fl-json.h"
#include "fl-realise.h"
#include "fl-recording.h"
#include "fl-report.h"
#include "fl-text-file.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define MAX_JSON_BYTES (16 << 20)

gboolean
fl_path_is_report (const char *path)
{
  return strlen (path) >= 4 && g_ascii_strcasecmp (path + strlen (path) - 4, ".zip") == 0;
}

void
fl_opened_report_free (FlOpenedReport *self)
{
  g_clear_pointer (&self->draft, fl_draft_unref);
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_free (self->headline);
  g_free (self->verdict);
  g_free (self->device_name);
  g_clear_pointer (&self->evidence, fl_recorded_verdict_free);
  g_free (self);
}

static char *
read_text (GHashTable *files, const char *name, gsize limit_bytes, GError **error)
{
  GBytes *bytes = g_hash_table_lookup (files, name);

  if (bytes != NULL && g_bytes_get_size (bytes) <= limit_bytes)
    return fl_text_decode (bytes, name, NULL, error);
  fl_fail (error, FL_ERROR_INPUT,
           bytes == NULL ? _ ("This is not a Faultline report: it has no %s.")
                         : _ ("The report’s file %s is too large."),
           name);
  return NULL;
}

static JsonObject *
read_json (GHashTable *files, GError **error)
{
  g_autofree char *text = read_text (files, "report.json", MAX_JSON_BYTES, error);
  g_autoptr (JsonObject) object = text != NULL ? fl_json_parse_object (text) : NULL;
  gint64 version = fl_json_get_number (object, "report_version");

  if (version >= 1 && version <= FL_REPORT_VERSION)
    return g_steal_pointer (&object);
  if (version > 0)
    fl_fail (error, FL_ERROR_INPUT,
             _ ("This report has format version %lld, and this Faultline reads up to %d. Install a "
                "newer one."),
             (long long) version, FL_REPORT_VERSION);
  else if (text != NULL)
    fl_fail (error, FL_ERROR_INPUT, _ ("The report’s file report.json is damaged."));
  return NULL;
}

static FlDraft *
read_case (GHashTable *files, GError **error)
{
  g_autofree char *text = read_text (files, "case.case", FL_MAX_TEXT_BYTES, error);
  g_autoptr (FlDraft) draft = fl_draft_new ("");

  draft->path = g_strdup ("case.case");
  draft->bundled = g_hash_table_ref (files);
  if (text == NULL || !fl_case_parse (draft, text, error))
    return NULL;
  if (draft->work->launches->len > 0)
    return fl_draft_resolve (draft, error);
  fl_fail (error, FL_ERROR_INPUT, _ ("The report’s case has no launch."));
  return NULL;
}

static gboolean
read_case_and_frame (FlOpenedReport *self, GHashTable *files, JsonObject *json, GError **error)
{
  JsonObject *recording = fl_json_get_object (json, "recording");

  self->draft = read_case (files, error);
  if (self->draft == NULL)
    return FALSE;
  if (recording == NULL)
    return TRUE;
  self->frame = fl_recording_read (recording, self->draft, error);
  if (self->frame == NULL)
    return FALSE;
  fl_recording_note_failure (self->frame, fl_json_get_text (json, "failure"));
  return TRUE;
}

FlOpenedReport *
fl_report_read (GHashTable *files, const char *name, GError **error)
{
  g_autoptr (GHashTable) inner = fl_archive_find_folder (files, "report.json");
  g_autoptr (JsonObject) json = read_json (inner, error);
  g_autoptr (FlOpenedReport) self = g_new0 (FlOpenedReport, 1);

  if (json == NULL || !read_case_and_frame (self, inner, json, error)) {
    fl_error_add_place (error, name, 0);
    return NULL;
  }
  self->headline = fl_text_to_line (fl_json_get_text (json, "message"));
  self->evidence = fl_recorded_verdict_read (json);
  self->sensors = fl_json_get_sensors (json);
  self->verdict = fl_text_to_line (fl_json_get_text (json, "verdict"));
  self->device_name =
      fl_text_to_line (fl_json_get_text (fl_json_get_object (json, "device"), "name"));
  return g_steal_pointer (&self);
}

FlOpenedReport *
fl_report_open (const char *path, GError **error)
{
  g_autoptr (GBytes) archive = fl_file_read (path, FL_MAX_ARCHIVE_BYTES, error);
  g_autoptr (GHashTable) files = archive != NULL ? fl_archive_unpack (archive, error) : NULL;

  if (archive != NULL && files == NULL)
    fl_error_add_place (error, path, 0);
  return files != NULL ? fl_report_read (files, path, error) : NULL;
}
