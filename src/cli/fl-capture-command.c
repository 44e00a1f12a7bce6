#include "fl-capture-request.h"
#include "fl-host-check.h"
#include "fl-json-trace.h"
#include "fl-mistake-words.h"
#include "fl-trace-words.h"

#include <glib/gi18n.h>

static void
set_notes (JsonObject *result, const char *key, GPtrArray *notes, gboolean mistakes)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < notes->len; i++) {
    const FlCaptureNote *note = g_ptr_array_index (notes, i);
    JsonObject *object;

    if (note->id == NULL || note->is_mistake != mistakes)
      continue;
    object = json_object_new ();
    json_array_add_object_element (array, object);
    json_object_set_string_member (object, "kind", note->id);
    json_object_set_string_member (object, "message", note->text);
  }
  json_object_set_array_member (result, key, array);
}

static void
note_mistakes (FlCapture *capture, GArray *mistakes)
{
  for (guint i = 0; i < mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (mistakes, i);

    fl_capture_add_note (capture, fl_mistake_get_id (mistake->kind), TRUE,
                         fl_mistake_describe (mistake));
  }
}

static void
note_gap (FlCapture *capture)
{
  const FlTrace *trace = fl_capture_get_trace (capture);
  char *gap = fl_trace_explain_gap (trace);

  if (gap != NULL)
    fl_capture_add_note (
        capture, trace->is_full && trace->write_error == 0 ? "too-large" : "not-saved", FALSE, gap);
}

static char *
explain_no_choice (const FlTrace *trace)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autofree char *reason = NULL;

  if (trace->launches->len == 0) {
    reason = fl_trace_explain_emptiness (trace);
    return g_strdup_printf (_ ("Nothing was saved. %s"), reason);
  }
  for (guint i = 1; i <= trace->launches->len; i++)
    if (!g_ptr_array_find (names, fl_trace_launch (trace, i)->kernel->name, NULL))
      g_ptr_array_add (names, (gpointer) fl_trace_launch (trace, i)->kernel->name);
  reason = g_strjoinv (", ", (GStrv) names->pdata);
  return g_strdup_printf (_ ("Nothing was saved. The program launched: %s."), reason);
}

/* Each kernel is named once for each reason. Returns how many launches have their inputs. */
static guint
note_omissions (FlCapture *capture)
{
  const FlTrace *trace = fl_capture_get_trace (capture);
  g_autoptr (GHashTable) noted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_recorded = 0;

  for (guint i = 1; i <= trace->launches->len; i++) {
    const FlTraceLaunch *launch = fl_trace_launch (trace, i);
    const char *id = fl_trace_launch_get_omission_id (launch);
    g_autofree char *reason = fl_trace_launch_explain_omission (launch);

    n_recorded += id == NULL;
    if (launch->omission == FL_OMISSION_NOT_CHOSEN ||
        (id == NULL && launch->kernel->program->has_source))
      continue;
    if (!g_hash_table_add (noted, g_strdup_printf ("%p %u", launch->kernel, launch->omission)))
      continue;
    if (id != NULL)
      fl_capture_add_note (capture, id, FALSE,
                           g_strdup_printf (_ ("Launch %1$u of “%2$s” was not saved. %3$s"),
                                            launch->index, launch->kernel->title, reason));
    else
      fl_capture_add_note (
          capture, "no-source", FALSE,
          g_strdup_printf (
              _ ("“%s” came as a binary and has no source, so its launches cannot be checked."),
              launch->kernel->title));
  }
  return n_recorded;
}

static char *
conclude_trace (FlCommand *command, FlCapture *capture, const char *path)
{
  const FlTrace *trace = fl_capture_get_trace (capture);
  g_autoptr (GArray) mistakes = fl_trace_list_plain_mistakes (trace);
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *size = fl_format_bytes (trace->end);
  guint n_recorded = note_omissions (capture);

  note_mistakes (capture, mistakes);
  json_object_set_string_member (command->result, "trace", name);
  json_object_set_array_member (command->result, "cases", json_array_new ());
  if (command->json)
    fl_json_set_recorded_launches (command->result, trace);
  if (n_recorded == 0)
    return explain_no_choice (trace);
  return g_strdup_printf (ngettext ("Recorded %1$u of %2$u launch in “%3$s” (%4$s).",
                                    "Recorded %1$u of %2$u launches in “%3$s” (%4$s).",
                                    trace->launches->len),
                          n_recorded, trace->launches->len, name, size);
}

static JsonObject *
from_saved_case (const FlSavedCase *saved, const char *shown_path)
{
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "kernel", saved->kernel);
  json_object_set_int_member (object, "launch", saved->number);
  json_object_set_string_member (object, "path", shown_path);
  json_object_set_boolean_member (object, "has_outputs", saved->has_outputs);
  return object;
}

/* Appends a line for each case to @listing. */
static char *
conclude_folder (FlCommand *command, FlCapture *capture, FlCaseFolder *folder, GString *listing)
{
  FlTrace *trace = fl_capture_get_trace (capture);
  GPtrArray *saved = fl_case_folder_get_cases (folder);
  g_autoptr (FlTraceCases) cases =
      fl_trace_cases_new (trace, saved->len > 0 ? fl_command_get_devices (command) : NULL,
                          command->timeout_seconds, fl_interrupt_get_cancellable ());
  g_autoptr (GArray) mistakes = fl_trace_cases_list_mistakes (cases);
  JsonArray *array = json_array_new ();

  note_mistakes (capture, mistakes);
  for (guint i = 0; i < saved->len; i++) {
    const FlSavedCase *one = g_ptr_array_index (saved, i);
    g_autofree char *path = g_filename_display_name (one->path);

    g_string_append_printf (
        listing, one->has_outputs ? "  %s\n" : _ ("  %s (without outputs: it did not finish)\n"),
        path);
    json_array_add_object_element (array, from_saved_case (one, path));
  }
  json_object_set_array_member (command->result, "cases", array);
  if (saved->len == 0)
    return explain_no_choice (trace);
  return g_strdup_printf (ngettext ("Saved %u launch.", "Saved %u launches.", saved->len),
                          saved->len);
}

static void
conclude (FlCommand *command, FlCapture *capture, FlCaseFolder *folder, const char *output)
{
  GPtrArray *notes = fl_capture_get_notes (capture);
  guint n_printed = notes->len;
  g_autoptr (GString) listing = g_string_new (NULL);
  g_autofree char *summary = folder != NULL ? conclude_folder (command, capture, folder, listing)
                                            : conclude_trace (command, capture, output);

  note_gap (capture);
  fl_capture_print_notes (capture, n_printed);
  if (!command->json)
    fprintf (stderr, "faultline-cli: %s\n%s", summary, listing->str);
  json_object_set_string_member (command->result, "message", summary);
  json_object_set_int_member (command->result, "exit_status", fl_capture_get_exit_status (capture));
  set_notes (command->result, "skipped", notes, FALSE);
  set_notes (command->result, "mistakes", notes, TRUE);
}

static gboolean
parse (FlCaptureRequest *request, FlCommand *command, GError **error)
{
  const GOptionEntry entries[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->command },
    { NULL },
  };

  fl_capture_request_add_options (request, command, TRUE);
  if (!fl_command_parse (command, "-- PROGRAM [ARGUMENT…]", 0, entries, error))
    return FALSE;
  if (request->output == NULL || request->command == NULL || request->command[0] == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Something is missing: faultline-cli %s %s."),
                    "capture", "--output FILE.trace|DIR -- PROGRAM…");
  return fl_capture_request_check (request, command, error);
}

int
fl_capture_command (FlCommand *command)
{
  g_auto (FlCaptureRequest) request = { 0 };
  g_autoptr (FlCaseFolder) folder = NULL;
  g_autoptr (FlCapture) capture = NULL;
  g_autoptr (GError) error = NULL;

  if (!parse (&request, command, &error))
    return fl_command_fail (command, error);
  if (!g_str_has_suffix (request.output, ".trace") ||
      g_file_test (request.output, G_FILE_TEST_IS_DIR))
    folder = fl_case_folder_new (
        request.output, request.max_bytes > 0 ? request.max_bytes : FL_DEFAULT_FOLDER_BYTES,
        command->timeout_seconds, &error);
  if (error == NULL)
    capture = fl_capture_request_run (&request, command, folder, &error);
  if (capture == NULL)
    return fl_command_fail (command, error);
  conclude (command, capture, folder, request.output);
  return fl_capture_get_exit_status (capture);
}
