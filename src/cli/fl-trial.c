#include "fl-trial.h"

#include "fl-cell.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A run without limits also ends after this long, for a slow device or a large size. */
#define SHORT_RUN_SECONDS 10

#define PRINTED_ERRORS 5

void
fl_trial_clear (FlTrial *self)
{
  g_clear_pointer (&self->first_bad, fl_frame_unref);
  g_clear_pointer (&self->pictured, fl_frame_unref);
  g_clear_error (&self->error);
}

void
fl_trial_keep_frame (FlTrial *self, FlFrame *frame)
{
  if (frame->cells_wrong > 0 && self->first_bad == NULL)
    self->first_bad = fl_frame_ref (frame);
  if (frame->cells_wrong > 0 || self->first_bad == NULL || frame->memtest != NULL) {
    g_clear_pointer (&self->pictured, fl_frame_unref);
    self->pictured = fl_frame_ref (frame);
  }
}

static char *
describe_memtest (const FlFrame *frame)
{
  g_autofree char *coverage = fl_memtest_report_describe_coverage (frame->memtest);

  return g_strdup_printf (_ ("%s · %.1f GB/s"), coverage,
                          (double) frame->memtest->moved_bytes / 1e9 / frame->totals.seconds);
}

static void
show_progress (double fraction, const FlFrame *frame)
{
  g_autofree char *headline = fl_totals_headline (&frame->totals);
  g_autofree char *cells = fl_format_large_count (frame->totals.cells_checked);
  g_autofree char *amount = frame->memtest != NULL
                                ? describe_memtest (frame)
                                : g_strdup_printf (_ ("%s cells checked"), cells);
  g_autofree char *text = g_strdup_printf ("%s · %s", headline, amount);

  fl_progress_show (fraction, text);
}

/* With no limit given, the memory test runs each pattern once; short of time, it at least covers
 * all of its memory. */
static double
measure_short_memtest (const FlMemtestReport *memtest, double share_of_time)
{
  if (memtest->passes == 0)
    return MIN (share_of_time,
                (double) memtest->tested_bytes / (double) (memtest->total_bytes + 1));
  return MAX (share_of_time, memtest->rotations);
}

static gboolean
run_frames (FlTrial *self, FlRun *run, const FlRunRequest *request, gboolean until_fault,
            GError **error)
{
  gboolean unlimited = request->frames == 0 && request->seconds == 0;
  guint64 frames = unlimited ? request->run.config.scenario->short_run_frames : request->frames;
  double seconds = unlimited ? SHORT_RUN_SECONDS : request->seconds;
  g_autoptr (GTimer) timer = g_timer_new ();
  double done = 0;

  while (done < 1 && !(until_fault && self->first_bad != NULL) && !fl_interrupt_is_requested ()) {
    g_autoptr (FlFrame) frame = fl_run_advance (
        run, self->totals.frames_checked + 1 == frames ? FL_PACE_LAST : FL_PACE_FULL, error);

    self->totals = *fl_run_get_totals (run);
    if (frame == NULL)
      return FALSE;
    fl_trial_keep_frame (self, frame);
    if (request->sequence_folder != NULL &&
        !fl_snapshot_save_numbered (frame, &request->snapshot, request->sequence_folder, error))
      return FALSE;

    /* The first frame includes compiling and the CPU's reference, which take long under load. */
    if (unlimited && self->totals.frames_checked == 1)
      g_timer_start (timer);
    done = MAX (frames > 0 ? (double) self->totals.frames_checked / (double) frames : 0,
                seconds > 0 ? g_timer_elapsed (timer, NULL) / seconds : 0);
    if (unlimited && frame->memtest != NULL)
      done = measure_short_memtest (frame->memtest, done);
    if (fl_progress_is_due ())
      show_progress (done, frame);
  }
  return TRUE;
}

void
fl_trial_run (FlTrial *self, FlDeviceInfo *device, const FlRunRequest *request,
              gboolean until_fault)
{
  g_autoptr (FlRun) run = fl_run_new (device, &request->run, NULL, &self->error);

  if (run != NULL)
    run_frames (self, run, request, until_fault, &self->error);
}

FlFrame *
fl_trial_get_frame (const FlTrial *self)
{
  return self->first_bad != NULL && self->first_bad->memtest == NULL ? self->first_bad
                                                                     : self->pictured;
}

/* What was seen before a crash is worth keeping too. */
gboolean
fl_trial_save_pictures (const FlTrial *self, const FlRunRequest *request, GError **error)
{
  if (self->pictured == NULL)
    return TRUE;
  if (request->snapshot_path != NULL &&
      !fl_snapshot_save (self->pictured, &request->snapshot, request->snapshot_path, error))
    return FALSE;
  return request->snapshot_folder == NULL ||
         fl_snapshot_save_views (self->pictured, &request->snapshot, request->snapshot_folder, "",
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
print_memtest (FlCommand *command, const FlFrame *frame)
{
  g_autofree char *summary = describe_memtest (frame);
  g_autofree char *reading =
      fl_memtest_report_read (frame->memtest, frame->totals.plant != FL_PLANT_NONE);
  FlMemoryError errors[PRINTED_ERRORS];
  guint count = fl_memtest_report_get_errors (frame->memtest, FL_MAP_TILES, errors, PRINTED_ERRORS);

  fl_command_print (command, "%s\n", summary);
  if (frame->totals.cells_wrong > 0)
    fl_command_print (command, "%s\n", reading);
  for (guint i = 0; i < count; i++)
    fl_command_print (command, _ ("  0x%010llx: expected %08x, read %08x, then %08x (frame %u)\n"),
                      (unsigned long long) errors[i].address, errors[i].expected, errors[i].actual,
                      errors[i].second_read, errors[i].frame);
}

void
fl_trial_print_findings (const FlTrial *self, FlCommand *command)
{
  const FlFrame *frame = fl_trial_get_frame (self);
  g_autoptr (FlFindings) findings = frame != NULL ? fl_findings_new (frame) : NULL;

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
  if (frame->memtest != NULL)
    print_memtest (command, frame);
  else if (frame->cells_wrong > 0)
    print_first_wrong_cell (command, frame);
}
