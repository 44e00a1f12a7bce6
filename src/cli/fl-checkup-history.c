#include "fl-checkup-history.h"

#include "fl-checkup-answer.h"
#include "fl-checkup-archive.h"
#include "fl-checkup-format.h"
#include "fl-checkup-store.h"
#include "fl-checkup-text.h"
#include "fl-duration.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static JsonObject *
entry_to_json (const FlCheckupEntry *entry)
{
  g_autofree char *id = fl_text_to_line (entry->id);
  JsonObject *object;

  if (entry->record != NULL) {
    object = fl_checkup_to_json (entry->record);
    fl_json_set_checkup_answers (object, entry->record);
  } else {
    object = json_object_new ();
    fl_json_set_outcome (object, FL_STATUS_ERROR, entry->error->message);
  }
  json_object_set_string_member (object, "id", id);
  return object;
}

void
fl_checkup_tell_news (FlCommand *command, GPtrArray *entries)
{
  JsonArray *news = json_array_new ();

  for (guint i = 0; i < entries->len; i++) {
    const FlCheckupEntry *entry = g_ptr_array_index (entries, i);
    g_autofree char *start = NULL;
    g_autofree char *moment = NULL;
    g_autofree char *id = NULL;

    if (!entry->is_news)
      continue;
    start = fl_checkup_describe_start (entry->record);
    moment = fl_checkup_describe_last_moment (entry->record);
    id = fl_text_to_line (entry->id);
    /* It is said only once, so it is said at once: this check-up may freeze the computer too. */
    fprintf (command->json ? stderr : stdout,
             _ ("The check-up of %s was cut short. %s\nFor all that it found: faultline-cli "
                "checkup --show %s\n\n"),
             start, moment, id);
    fflush (stdout);
    json_array_add_object_element (news, entry_to_json (entry));
  }
  json_object_set_array_member (command->result, "cut_short", news);
}

static void
print_entry (FlCommand *command, const FlCheckupEntry *entry)
{
  const FlCheckupRecord *record = entry->record;
  g_autofree char *id = fl_text_to_line (entry->id);
  g_autofree char *duration = NULL;
  guint device;

  if (record == NULL) {
    fl_command_print (command, "%s  %s\n", id, entry->error->message);
    return;
  }
  device = fl_checkup_find_leading_device (record);
  duration = fl_format_duration (record->seconds);
  fl_command_print (command, "%s  %10s  %s: %s\n", id, duration, record->devices[device].name,
                    fl_checkup_get_headline (record, device));
}

int
fl_checkup_list (FlCommand *command, GPtrArray *entries)
{
  JsonArray *checkups = json_array_new ();

  if (entries->len == 0)
    fl_command_print (command, "%s\n", _ ("There are no past check-ups."));
  for (guint i = 0; i < entries->len; i++) {
    print_entry (command, g_ptr_array_index (entries, i));
    json_array_add_object_element (checkups, entry_to_json (g_ptr_array_index (entries, i)));
  }
  json_object_set_array_member (command->result, "checkups", checkups);
  return FL_EXIT_PASS;
}

/* The newest that fits, or NULL. */
static const FlCheckupEntry *
find_entry (GPtrArray *entries, const char *name)
{
  for (guint i = 0; entries != NULL && *name != '\0' && i < entries->len; i++) {
    const FlCheckupEntry *entry = g_ptr_array_index (entries, i);

    if (g_str_equal (name, "last") || g_str_has_prefix (entry->id, name))
      return entry;
  }
  return NULL;
}

static FlCheckupRecord *
open_record (GPtrArray *entries, const char *name, GError **error)
{
  const FlCheckupEntry *entry = find_entry (entries, name);
  g_autofree char *printable = fl_text_to_line (name);

  if (entry != NULL)
    return fl_checkup_store_open (entry->id, error);
  if (strpbrk (name, "./") != NULL)
    return fl_checkup_import (name, error);
  fl_fail (error, FL_ERROR_INPUT,
           _ ("There is no check-up “%s”. See faultline-cli checkup --list."), printable);
  return NULL;
}

int
fl_checkup_show (FlCommand *command, GPtrArray *entries, const char *name, const char *report_path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlCheckupRecord) record = open_record (entries, name, &error);
  g_autofree char *text = NULL;

  if (record == NULL)
    return fl_command_fail (command, error);
  text = fl_checkup_record_to_text (record);
  fl_command_print (command, "%s", text);
  json_object_set_object_member (command->result, "checkup", fl_checkup_to_json (record));
  return fl_checkup_conclude (command, record, report_path);
}

/* A script that shows only the message must not pass off a processor's result as the card's. */
static char *
make_message (const FlCheckupRecord *record)
{
  guint device = fl_checkup_find_leading_device (record);
  g_autofree char *counts = fl_checkup_record_count_tests (record);
  g_autofree char *summary = fl_checkup_summarise (record, device);

  return g_strjoin (" ", counts, summary, NULL);
}

int
fl_checkup_conclude (FlCommand *command, const FlCheckupRecord *record, const char *report_path)
{
  FlStatus status = fl_checkup_record_get_status (record);
  g_autofree char *message = make_message (record);
  g_autofree char *shown_path = NULL;
  g_autoptr (GError) error = NULL;

  fl_json_set_outcome (command->result, status, message);
  fl_json_set_checkup_answers (command->result, record);
  if (report_path == NULL)
    return fl_exit_status (status, NULL);
  if (!fl_checkup_export (record, report_path, &error))
    return fl_command_fail (command, error);
  shown_path = g_filename_display_name (report_path);
  json_object_set_string_member (command->result, "report", shown_path);
  fl_command_print (command, _ ("\nThe check-up was exported to %s.\n"), shown_path);
  return fl_exit_status (status, NULL);
}
