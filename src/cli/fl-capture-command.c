#include "fl-capture.h"
#include "fl-command.h"
#include "fl-error.h"
#include "fl-json.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

#define POLL_US 10000

/* A terminal signals the program too; anyone else's signal is passed on. */
static volatile sig_atomic_t signal_to_pass_on;

static void
on_signal (int number, siginfo_t *origin, void *context)
{
  if (origin->si_code <= 0)
    signal_to_pass_on = number;
}

static void
catch_signals (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
  struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART },
                   before;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction (numbers[i], &action, NULL);
}

/* Standard output is the program's. */
static void
print_new_notes (FlCapture *capture, guint *printed)
{
  GPtrArray *notes = fl_capture_get_notes (capture);

  for (; *printed < notes->len; ++*printed)
    fprintf (stderr, "faultline-cli: %s\n",
             ((FlCaptureNote *) g_ptr_array_index (notes, *printed))->text);
}

static void
set_notes (JsonObject *result, const char *key, GPtrArray *notes, gboolean mistakes)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < notes->len; i++) {
    const FlCaptureNote *note = g_ptr_array_index (notes, i);
    JsonObject *object;

    if (note->is_mistake != mistakes)
      continue;
    object = json_object_new ();
    json_array_add_object_element (array, object);
    json_object_set_string_member (object, "kind", note->id);
    json_object_set_string_member (object, "message", note->text);
  }
  json_object_set_array_member (result, key, array);
}

static void
conclude (FlCommand *command, FlCapture *capture)
{
  g_autofree char *summary = fl_capture_summarise (capture);
  GPtrArray *cases = fl_capture_get_cases (capture);
  JsonArray *array = json_array_new ();

  if (!command->json)
    fprintf (stderr, "faultline-cli: %s\n", summary);
  for (guint i = 0; i < cases->len; i++) {
    const FlCapturedCase *saved = g_ptr_array_index (cases, i);
    g_autofree char *path = g_filename_display_name (saved->path);
    JsonObject *object = json_object_new ();

    if (!command->json)
      fprintf (stderr,
               saved->has_outputs ? "  %s\n" : _ ("  %s (without outputs: it did not finish)\n"),
               path);
    json_object_set_string_member (object, "kernel", saved->kernel);
    json_object_set_int_member (object, "launch", (gint64) saved->number);
    json_object_set_string_member (object, "path", path);
    json_object_set_boolean_member (object, "has_outputs", saved->has_outputs);
    json_array_add_object_element (array, object);
  }
  json_object_set_string_member (command->result, "message", summary);
  json_object_set_int_member (command->result, "exit_status", fl_capture_get_exit_status (capture));
  json_object_set_array_member (command->result, "cases", array);
  set_notes (command->result, "skipped", fl_capture_get_notes (capture), FALSE);
  set_notes (command->result, "mistakes", fl_capture_get_notes (capture), TRUE);
}

static gboolean
check_options (FlCaptureOptions *options, const char *max_size, GError **error)
{
  static const FlParameter cap = { "--max-size", .kind = FL_PARAMETER_AMOUNT };
  gint64 max_bytes = 0;
  guint64 number;

  if (options->folder == NULL || options->command == NULL || options->command[0] == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Something is missing: faultline-cli %s %s."),
                    "capture", "--output DIR -- PROGRAM…");
  for (guint i = 0; options->launches != NULL && options->launches[i] != NULL; i++)
    if (!fl_option_parse_count ("--launch", options->launches[i], 1, G_MAXINT64, &number, error))
      return FALSE;
  if (max_size != NULL && !fl_parameter_parse (&cap, max_size, &max_bytes, error))
    return FALSE;
  options->max_bytes = max_bytes > 0 ? (guint64) max_bytes : FL_DEFAULT_CAPTURE_BYTES;
  return max_bytes >= 0 ||
         fl_fail (error, FL_ERROR_INPUT, _ ("--max-size takes a size such as 512M."));
}

int
fl_capture_command (FlCommand *command)
{
  g_auto (GStrv) program = NULL, kernels = NULL, launches = NULL;
  g_autofree char *folder = NULL, *max_size = NULL;
  const GOptionEntry entries[] = {
    { "output", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_ ("Where to save the cases"), N_ ("DIR") },
    { "kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &kernels,
      N_ ("Save only this kernel; may be repeated"), N_ ("NAME") },
    { "launch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &launches,
      N_ ("Save each kernel’s Nth launch (1); may be repeated"), "N" },
    { "max-size", 0, 0, G_OPTION_ARG_FILENAME, &max_size, N_ ("Save no more than this in all (1G)"),
      N_ ("SIZE") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &program },
    { NULL },
  };
  g_autoptr (FlCapture) capture = NULL;
  g_autoptr (GError) error = NULL;
  FlCaptureOptions options;
  guint printed = 0;

  if (!fl_command_parse (command, "-- PROGRAM [ARGUMENT…]", 0, entries, &error))
    return fl_command_fail (command, error);
  options = (FlCaptureOptions){ .command = program,
                                .folder = folder,
                                .kernels = kernels,
                                .launches = launches,
                                .output_to_stderr = command->json };
  catch_signals ();
  if (command->remote != NULL)
    fl_fail (&error, FL_ERROR_INPUT,
             _ ("A program is captured where it runs: use capture on that machine."));
  else if (check_options (&options, max_size, &error))
    capture = fl_capture_start (&options, &error);
  if (capture == NULL)
    return fl_command_fail (command, error);

  while (fl_capture_poll (capture)) {
    print_new_notes (capture, &printed);
    if (signal_to_pass_on != 0)
      fl_capture_signal (capture, signal_to_pass_on);
    signal_to_pass_on = 0;
    g_usleep (POLL_US);
  }
  fl_interrupt_catch ();
  if (fl_capture_get_cases (capture)->len > 0)
    fl_capture_finish (capture, fl_command_get_devices (command), command->timeout_seconds,
                       fl_interrupt_get_cancellable ());
  print_new_notes (capture, &printed);
  conclude (command, capture);
  return fl_capture_get_exit_status (capture);
}
