#include "fl-checkup-archive.h"
#include "fl-checkup-history.h"
#include "fl-error.h"
#include "fl-json.h"
#include "fl-report.h"
#include "fl-trial.h"

#include <glib/gi18n.h>

static int
show_checkup (FlCommand *command, const FlRunRequest *request)
{
  g_autoptr (GError) error = NULL;

  if (request->snapshot_path == NULL && request->snapshot_folder == NULL)
    return fl_checkup_show (command, NULL, command->arguments[1], NULL);
  fl_fail (&error, FL_ERROR_INPUT,
           _ ("A check-up has no frame to save. Its pictures are PNG files in the archive."));
  return fl_command_fail (command, error);
}

int
fl_show_command (FlCommand *command)
{
  g_auto (FlRunRequest) request = { .snapshot.strength = FL_DEFAULT_STRENGTH };
  const GOptionEntry entries[] = {
    { "snapshot", 0, 0, G_OPTION_ARG_FILENAME, &request.snapshot_path,
      N_ ("Save the recorded picture as BMP or PNG"), N_ ("FILE") },
    { "snapshot-dir", 0, 0, G_OPTION_ARG_FILENAME, &request.snapshot_folder,
      N_ ("Save every view of that frame"), N_ ("DIR") },
    { NULL },
  };
  g_autoptr (FlOpenedReport) report = NULL;
  g_auto (FlRunResult) trial = { 0 };
  int exit_status;

  if (!fl_command_parse (command, "REPORT.zip", 1, entries, &trial.error))
    return fl_command_fail (command, trial.error);
  if (fl_file_is_checkup (command->arguments[1]))
    return show_checkup (command, &request);
  report = fl_report_open (command->arguments[1], &trial.error);
  if (report == NULL)
    return fl_command_fail (command, trial.error);

  fl_command_print (command, _ ("Recorded on %s\n%s\n"), report->device_name, report->headline);
  json_object_set_string_member (command->result, "recorded_verdict", report->verdict);
  if (report->frame == NULL) {
    fl_json_set_outcome (command->result, FL_STATUS_UNVERIFIED, report->headline);
    fl_json_set_sensors (command->result, &report->sensors);
    fl_trial_print_sensors (&report->sensors, TRUE, command);
    return FL_EXIT_COULD_NOT_RUN;
  }
  trial.totals = report->frame->totals;
  fl_run_result_add_frame (&trial, report->frame);
  fl_trial_save_pictures (&trial, &request, &trial.error);
  exit_status = fl_command_conclude (command, &trial.totals, trial.error);
  fl_json_set_run (command->result, report->frame->device, &report->frame->simulation->config,
                   &trial.totals);
  fl_trial_print_findings (&trial, command);
  return exit_status;
}
