#include "fl-trial.h"

#include "fl-cell.h"
#include "fl-sensor-words.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A run without limits also ends after this long, for a slow device or a large size. */
#define SHORT_RUN_SECONDS 10

static void
show_progress (double fraction, const FlFrame *frame)
{
  g_autofree char *headline = fl_totals_headline (&frame->totals);
  g_autofree char *cells = fl_format_large_count (frame->totals.cells_checked);
  g_autofree char *amount = fl_frame_describe_progress (frame);
  g_autofree char *readings = fl_sensor_reading_describe (&frame->sensors);
  g_autofree char *text = NULL;

  if (amount == NULL)
    amount = g_strdup_printf (_ ("%s cells checked"), cells);
  text = g_strjoin (" · ", headline, amount, readings, NULL);
  fl_progress_show (fraction, text);
}

static gboolean
before_frame (FlRun *run, FlPace *pace, gpointer data)
{
  return !fl_interrupt_is_requested ();
}

static gboolean
on_frame (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  const FlRunRequest *request = data;

  if (request->sequence_folder != NULL &&
      !fl_snapshot_save_numbered (frame, &request->snapshot, request->sequence_folder, error))
    return FALSE;
  if (fl_progress_is_due ())
    show_progress (fraction_done, frame);
  return TRUE;
}

void
fl_trial_run (FlRunResult *self, FlDeviceInfo *device, const FlRunRequest *request,
              gboolean until_fault)
{
  FlRunLoop loop = { .frames = request->frames,
                     .seconds = request->seconds,
                     .until_fault = until_fault,
                     .pace = FL_PACE_FULL,
                     .before_frame = before_frame,
                     .on_frame = on_frame,
                     .data = (gpointer) request };

  /* With no limit given, each test runs once. Short of time, all cells are still checked. */
  if (request->frames == 0 && request->seconds == 0) {
    loop.frames = request->run.config.workload->short_run_frames;
    /* A diagnosis repeats the case itself. */
    if (until_fault && request->run.draft != NULL && fl_case_is_large (request->run.draft->work))
      loop.frames = 1;
    loop.seconds = SHORT_RUN_SECONDS;
    loop.one_round = TRUE;
    loop.covers_all = TRUE;
    loop.skips_warm_up = TRUE;
  }
  fl_run_to_end (device, &request->run, &loop, NULL, self);
}

/* What was seen before a crash is worth keeping too. */
gboolean
fl_trial_save_pictures (const FlRunResult *self, const FlRunRequest *request, GError **error)
{
  if (self->latest == NULL)
    return TRUE;
  if (request->snapshot_path != NULL &&
      !fl_snapshot_save (self->latest, &request->snapshot, request->snapshot_path, error))
    return FALSE;
  return request->snapshot_folder == NULL ||
         fl_snapshot_save_views (self->latest, &request->snapshot, request->snapshot_folder, "",
                                 error);
}

static void
print_first_wrong_cell (FlCommand *command, const FlFrame *frame)
{
  const FlCheck *check = fl_frame_check (frame, 0);
  g_autofree char *name = NULL, *actual = NULL, *expected = NULL;
  FlCell cell;

  while (check->diff.cells_wrong == 0)
    check++;
  cell = (FlCell){ check, check->diff.first_wrong_cell,
                   fl_diff_worst_channel (&check->diff, check->diff.first_wrong_cell) };
  name = fl_cell_get_name (&cell, frame);
  actual = fl_element_format (fl_cell_get_type (&cell), fl_cell_get_actual (&cell));
  expected = fl_element_format (fl_cell_get_type (&cell), fl_cell_get_expected (&cell));
  fl_command_print (command, _ ("First wrong cell: %s is %s on the device and %s on the CPU.\n"),
                    name, actual, expected);
}

static void
print_frame (FlCommand *command, const FlFrame *frame)
{
  g_autoptr (FlFindings) findings = frame != NULL ? fl_findings_new (frame) : NULL;
  g_autofree char *details = frame != NULL ? fl_frame_describe_details (frame) : NULL;

  fl_json_set_findings (command->result, frame, findings);
  if (frame == NULL)
    return;
  if (frame->printed != NULL && *frame->printed != '\0') {
    json_object_set_string_member (command->result, "printed", frame->printed);
    fl_command_print (command, _ ("The kernel printed:\n%s%s"), frame->printed,
                      g_str_has_suffix (frame->printed, "\n") ? "" : "\n");
  }
  if (findings->description != NULL || findings->explanation != NULL)
    fl_command_print (command, "%s\n",
                      findings->description != NULL ? findings->description
                                                    : findings->explanation);
  if (details != NULL)
    fl_command_print (command, "%s", details);
  if (frame->cells_wrong > 0 && fl_frame_has_values (frame))
    print_first_wrong_cell (command, frame);
}

void
fl_trial_print_sensors (const FlSensorSummary *sensors, gboolean has_failed, FlCommand *command)
{
  g_autofree char *summary = fl_sensor_summary_describe (sensors);
  g_autofree char *last = fl_sensor_summary_describe_last (sensors);

  if (last != NULL && has_failed)
    fl_command_print (command, "%s\n", last);
  if (summary != NULL)
    fl_command_print (command, "%s\n", summary);
}

void
fl_trial_print_findings (const FlRunResult *self, FlCommand *command)
{
  print_frame (command, fl_run_result_get_frame (self));
  fl_trial_print_sensors (&self->totals.sensors, fl_error_is_symptom (self->error), command);
}
