#include "fl-checkup-answer.h"
#include "fl-checkup-history.h"
#include "fl-checkup-job.h"
#include "fl-checkup-store.h"
#include "fl-checkup-text.h"
#include "fl-command.h"
#include "fl-duration.h"
#include "fl-file.h"
#include "fl-report.h"
#include "fl-temperature-limit.h"

#include <glib/gi18n.h>

typedef struct {
  char *seconds;
  char *limit;
  char *plant;
  char *report_path;
  char *show;
  gboolean list;
} Arguments;

static void
arguments_clear (Arguments *self)
{
  g_free (self->seconds);
  g_free (self->limit);
  g_free (self->plant);
  g_free (self->report_path);
  g_free (self->show);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

/* Prints each test when it has ended for good. */
typedef struct {
  FlCommand *command;
  GPtrArray *devices;
  guint device;         /* Whose name was printed last. */
  gboolean *is_printed; /* For each of its tests. */
  gboolean told_problem;
} Printer;

static gboolean
check_combination (const Arguments *self, GError **error)
{
  gboolean runs = self->seconds != NULL || self->limit != NULL || self->plant != NULL;

  if (runs && (self->list || self->show != NULL))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("--list and --show run nothing, so they take no --seconds, --limit or "
                       "--plant."));
  if (self->list && (self->show != NULL || self->report_path != NULL))
    return fl_fail (error, FL_ERROR_INPUT, _ ("--list takes neither --show nor --report."));
  return TRUE;
}

/* A night's result must not be lost to a mistyped folder. */
static gboolean
check_report_path (const char *path, GError **error)
{
  if (path == NULL)
    return TRUE;
  if (!fl_path_is_report (path))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The name for --report must end in .zip."));
  return fl_file_check_writable (path, error);
}

static gboolean
parse (FlCommand *command, Arguments *self, FlCheckupOptions *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "seconds", 0, 0, G_OPTION_ARG_FILENAME, &self->seconds,
      N_ ("Test the graphics cards for this long, instead of every device briefly"), "S" },
    { "limit", 0, 0, G_OPTION_ARG_FILENAME, &self->limit, N_ ("Stop at this temperature (90)"),
      N_ ("CELSIUS") },
    { "plant", 0, 0, G_OPTION_ARG_FILENAME, &self->plant, N_ ("Plant a fault"), N_ ("FAULT") },
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &self->report_path,
      N_ ("Export the result, with its pictures"), "FILE.zip" },
    { "list", 0, 0, G_OPTION_ARG_NONE, &self->list, N_ ("List the past check-ups") },
    { "show", 0, 0, G_OPTION_ARG_FILENAME, &self->show,
      N_ ("Show a past check-up: an id from the list, “last”, or an exported file"), "ID" },
    { NULL },
  };
  guint64 limit = FL_DEFAULT_LIMIT_CELSIUS;

  if (!fl_command_parse (command, "", 0, entries, error) || !check_combination (self, error) ||
      !fl_option_parse_seconds ("--seconds", self->seconds, &options->seconds, error) ||
      !fl_option_parse_count ("--limit", self->limit, FL_LOWEST_LIMIT_CELSIUS,
                              FL_HIGHEST_LIMIT_CELSIUS, &limit, error) ||
      !check_report_path (self->report_path, error))
    return FALSE;
  options->limit_celsius = (int) limit;
  options->timeout_seconds = command->timeout_seconds;
  return self->plant == NULL || fl_workload_parse_plant (NULL, self->plant, &options->plant, error);
}

/* Whoever gives a length wants it spent on the cards of the machine that they chose. */
static gboolean
is_wanted (FlCommand *command, const FlCheckupOptions *options, const FlDeviceInfo *device,
           const FlDeviceInfo *chosen)
{
  if (device == chosen || command->device_query != NULL)
    return device == chosen;
  if (options->seconds == 0)
    return TRUE;
  return fl_checkup_is_card (device) && g_strcmp0 (device->remote, chosen->remote) == 0;
}

static GPtrArray *
choose_devices (FlCommand *command, const FlCheckupOptions *options, const FlDeviceInfo *chosen)
{
  GPtrArray *all = fl_command_get_devices (command)->devices;
  GPtrArray *devices = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    if (is_wanted (command, options, g_ptr_array_index (all, i), chosen))
      g_ptr_array_add (devices, g_ptr_array_index (all, i));
  return devices;
}

static void
print_device (Printer *self, guint index)
{
  const FlDeviceInfo *device = g_ptr_array_index (self->devices, index);

  self->device = index;
  memset (self->is_printed, 0, fl_workloads_count () * sizeof *self->is_printed);
  fl_command_print (self->command, "%s%s\n", index > 0 ? "\n" : "", device->name);
}

static void
print_tests (Printer *self, const FlCheckupDevice *device, gboolean is_over)
{
  for (guint i = 0; i < device->n_tests; i++) {
    const FlCheckupTest *test = &device->tests[i];
    gboolean has_ended = test->is_final || (is_over && *test->message != '\0');
    g_autofree char *lines = NULL;

    if (self->is_printed[i] || !has_ended)
      continue;
    lines = fl_checkup_test_to_text (test);
    fl_command_print (self->command, "%s", lines);
    self->is_printed[i] = TRUE;
  }
}

static void
print_news (Printer *self, FlCheckupJob *job, const FlCheckupRecord *record, gboolean is_over)
{
  g_autofree char *problem = fl_checkup_job_dup_save_problem (job);

  while (self->device < record->current_device) {
    print_tests (self, &record->devices[self->device], TRUE);
    print_device (self, self->device + 1);
  }
  print_tests (self, &record->devices[self->device], is_over);
  if (problem != NULL && !self->told_problem) {
    fl_progress_clear ();
    fprintf (stderr, "faultline-cli: %s\n", problem);
    self->told_problem = TRUE;
  }
}

static void
show_progress (const FlCheckupRecord *record)
{
  const FlSensorReading *sensors = &record->devices[record->current_device].sensors.last;
  const FlCheckupTest *test = fl_checkup_record_get_current_test (record);
  g_autofree char *time_left = fl_checkup_describe_time_left (record);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%s · %s", time_left, _ (test->title));
  if (fl_temperature_limit_has_sensor (sensors)) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("%d °C, limit %d °C"),
                            fl_temperature_limit_get_celsius (sensors), record->limit_celsius);
  }
  if (test->cells_wrong > 0)
    g_string_append_printf (text, " · %s", fl_checkup_test_get_word (test));
  fl_progress_show (fl_checkup_record_get_progress (record), text->str);
}

static void
follow (FlCommand *command, FlCheckupJob *job, GPtrArray *devices)
{
  g_autofree gboolean *is_printed = g_new (gboolean, fl_workloads_count ());
  Printer printer = { .command = command, .devices = devices, .is_printed = is_printed };
  FlCheckup *checkup = fl_checkup_job_get_checkup (job);

  print_device (&printer, 0);
  for (;;) {
    gboolean is_over = fl_checkup_job_is_over (job);
    g_autoptr (FlCheckupRecord) record = fl_checkup_copy_record (checkup);

    print_news (&printer, job, record, is_over);
    if (is_over)
      break;
    if (fl_interrupt_is_requested ())
      fl_checkup_stop (checkup);
    show_progress (record);
    g_usleep (FL_PROGRESS_INTERVAL_US);
  }
  fl_progress_clear ();
}

static JsonObject *
result_to_json (const FlCheckupTest *test, const FlCheckupResult *result)
{
  JsonObject *object = json_object_new ();

  fl_json_set_outcome (object, test->status, test->message);
  fl_json_set_run (object, result->device, &result->config, &result->totals);
  fl_json_set_findings (object, result->frame, result->findings);
  return object;
}

/* @device is NULL unless one was singled out. */
static void
set_results (FlCommand *command, FlCheckupJob *job, const FlDeviceInfo *device)
{
  FlCheckup *checkup = fl_checkup_job_get_checkup (job);
  g_autoptr (FlCheckupRecord) record = fl_checkup_copy_record (checkup);
  g_autofree char *problem = fl_checkup_job_dup_save_problem (job);
  JsonArray *results = json_array_new ();
  FlTotals totals = { 0 };

  for (guint i = 0; i < record->n_devices; i++) {
    for (guint j = 0; j < record->devices[i].n_tests; j++) {
      const FlCheckupResult *result = fl_checkup_get_result (checkup, i, j);

      if (result->config.workload == NULL)
        continue;
      fl_totals_add (&totals, &result->totals);
      json_array_add_object_element (results,
                                     result_to_json (&record->devices[i].tests[j], result));
    }
  }
  fl_json_set_run (command->result, device, NULL, &totals);
  json_object_set_array_member (command->result, "devices",
                                fl_json_from_devices (command->devices));
  json_object_set_array_member (command->result, "results", results);
  fl_command_set_missing_cards (command, command->devices->missing_cards);
  json_object_set_boolean_member (command->result, "interrupted",
                                  record->state == FL_CHECKUP_STOPPED);
  json_object_set_string_member (command->result, "record", fl_checkup_job_get_id (job));
  json_object_set_string_member (command->result, "record_error", problem);
}

static void
announce (FlCommand *command, const FlCheckupOptions *options)
{
  g_autofree char *duration = fl_format_duration (options->seconds);

  fl_command_print (command,
                    _ ("Testing for %s, under heavy load. The test stops at %d °C, if the device "
                       "reports its temperature. Ctrl+C gives the answer so far.\n\n"),
                    duration, options->limit_celsius);
}

static int
run (FlCommand *command, FlCheckupOptions *options, const char *report_path)
{
  g_autoptr (GError) error = NULL;
  FlDeviceInfo *chosen = fl_command_choose_device (command, &error);
  g_autoptr (GPtrArray) devices = NULL;
  g_autoptr (FlCheckupJob) job = NULL;
  g_autofree char *counts = NULL;
  g_autofree char *answers = NULL;
  gboolean is_singled_out;

  if (chosen == NULL)
    return fl_command_fail (command, error);
  /* The answer itself names the cards that have no driver. */
  command->device = NULL;
  devices = choose_devices (command, options, chosen);
  options->devices = devices;
  options->list = fl_command_get_devices (command);
  if (options->seconds > 0)
    announce (command, options);
  job = fl_checkup_job_start (options);
  follow (command, job, devices);

  is_singled_out = command->device_query != NULL || (options->seconds > 0 && devices->len == 1);
  set_results (command, job, is_singled_out ? chosen : NULL);
  counts = fl_checkup_record_count_tests (fl_checkup_job_get_record (job));
  answers = fl_checkup_answers_to_text (fl_checkup_job_get_record (job));
  fl_command_print (command, "\n%s\n\n%s", counts, answers);
  return fl_checkup_conclude (command, fl_checkup_job_get_record (job), report_path);
}

int
fl_checkup_command (FlCommand *command)
{
  g_auto (Arguments) arguments = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = NULL;
  FlCheckupOptions options = { 0 };

  fl_interrupt_catch ();
  if (!parse (command, &arguments, &options, &error))
    return fl_command_fail (command, error);
  entries = fl_checkup_store_list ();
  fl_checkup_tell_news (command, entries);
  if (arguments.list)
    return fl_checkup_list (command, entries);
  if (arguments.show != NULL)
    return fl_checkup_show (command, entries, arguments.show, arguments.report_path);
  return run (command, &options, arguments.report_path);
}
