/* The limits of the run loop, with a workload of the test's own that needs no device. */
#include "fl-run-loop.h"

/* The workload's settings. Frames count from 1, and 0 is never. */
enum {
  BAD_FRAME,
  FAILING_FRAME,
  FRAMES_PER_ROUND, /* Its frames are then cumulative, and half a round covers all its cells. */
};

/* Any frame takes longer than this. */
#define AN_INSTANT 1e-9

typedef struct {
  FlFrameSource source;
  guint64 frames;
} CountingSource;

static FlPace last_pace;

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  CountingSource *self = (CountingSource *) source;
  const gint64 *values = source->simulation->config.values;

  g_usleep (10);
  last_pace = pace;
  frame->number = ++self->frames;
  frame->cells_checked = 1;
  if ((gint64) frame->number == values[FAILING_FRAME])
    return fl_fail (error, FL_ERROR_CRASH, "crashed");
  if ((gint64) frame->number == values[BAD_FRAME])
    frame->cells_wrong = 1;
  if (values[FRAMES_PER_ROUND] > 0) {
    double rounds = (double) frame->number / (double) values[FRAMES_PER_ROUND];

    frame->is_cumulative = TRUE;
    frame->progress = (FlProgress){ .share_unchecked = MAX (1 - 2 * rounds, 0),
                                    .has_rounds = TRUE,
                                    .rounds = rounds };
  }
  return TRUE;
}

static void
source_free (FlFrameSource *source)
{
  fl_simulation_unref (source->simulation);
  g_free (source);
}

static FlFrameSource *
start (const FlRunOptions *options, const FlDeviceInfo *device, const FlWaitOptions *wait,
       GError **error)
{
  g_autoptr (FlCase) work = fl_case_new ("");
  CountingSource *self = g_new0 (CountingSource, 1);

  self->source = (FlFrameSource){ .simulation = fl_simulation_new_for_case (&options->config, work),
                                  .advance = advance,
                                  .free = source_free };
  return &self->source;
}

static const FlWorkloadFuncs funcs = { .start = start };
static const FlWorkload counting = { .id = "counting",
                                     .funcs = &funcs,
                                     .instance_size = sizeof (FlSimulation) };

static FlRunResult
run (FlConfig config, FlRunLoop loop)
{
  g_autoptr (FlDeviceInfo) device = fl_device_info_new (g_variant_new ("a{sv}", NULL));
  FlRunOptions options = { .config = config };
  FlRunResult result = { 0 };

  options.config.workload = &counting;
  options.config.width = options.config.height = 1;
  fl_run_to_end (device, &options, &loop, NULL, &result);
  return result;
}

static void
test_limits (void)
{
  static const struct {
    FlConfig config;
    FlRunLoop loop;
    guint64 frames;
  } rows[] = {
    { { .seed = 1 }, { .frames = 5 }, 5 },
    { { .seed = 1 }, { .frames = 5, .seconds = AN_INSTANT }, 1 },
    { { .seed = 1 }, { .seconds = AN_INSTANT, .least_frames = 4 }, 4 },
    { { .seed = 1 }, { .frames = 5, .one_round = TRUE, .covers_all = TRUE }, 5 },
    { { .values[BAD_FRAME] = 3 }, { .frames = 5 }, 5 },
    { { .values[BAD_FRAME] = 3 }, { .least_frames = 5, .until_fault = TRUE }, 3 },
    { { .values[FRAMES_PER_ROUND] = 8 }, { .frames = 2 }, 2 },
    { { .values[FRAMES_PER_ROUND] = 8 }, { .frames = 2, .one_round = TRUE }, 8 },
    { { .values[FRAMES_PER_ROUND] = 8 }, { .seconds = AN_INSTANT, .covers_all = TRUE }, 4 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) {
    g_auto (FlRunResult) result = run (rows[i].config, rows[i].loop);

    g_assert_no_error (result.error);
    g_assert_cmpuint (result.totals.frames_checked, ==, rows[i].frames);
  }
}

static void
test_device_does_not_run_past_the_end (void)
{
  FlRunResult result = run ((FlConfig){ 0 }, (FlRunLoop){ .frames = 2, .pace = FL_PACE_FULL });

  g_assert_cmpint (last_pace, ==, FL_PACE_LAST);
  fl_run_result_clear (&result);
  result = run ((FlConfig){ 0 }, (FlRunLoop){ .frames = 2, .pace = FL_PACE_FULL, .goes_on = TRUE });
  g_assert_cmpint (last_pace, ==, FL_PACE_FULL);
  fl_run_result_clear (&result);
}

static void
test_kept_frames (void)
{
  FlConfig failing = { .values = { [BAD_FRAME] = 2, [FAILING_FRAME] = 5 } };
  FlConfig cumulative = { .values = { [BAD_FRAME] = 2, [FRAMES_PER_ROUND] = 4 } };
  g_auto (FlRunResult) failed = run (failing, (FlRunLoop){ 0 });
  g_auto (FlRunResult) whole = run (cumulative, (FlRunLoop){ .one_round = TRUE });

  g_assert_error (failed.error, FL_ERROR, FL_ERROR_CRASH);
  g_assert_cmpuint (failed.totals.frames_checked, ==, 4);
  g_assert_cmpuint (failed.totals.cells_wrong, ==, 1);
  g_assert_cmpuint (fl_run_result_get_frame (&failed)->number, ==, 2);
  g_assert_cmpuint (fl_run_result_get_frame (&whole)->number, ==, 4);
}

/* With @data, it fails instead of just stopping. */
static gboolean
stop_at_third (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  g_assert_cmpfloat (fraction_done, ==, (double) frame->number / 10);
  if (frame->number < 3)
    return TRUE;
  return data != NULL && fl_fail (error, FL_ERROR_OUTPUT, "no room");
}

static void
test_callback_ends_the_loop (void)
{
  FlRunLoop stopping = { .frames = 10, .on_frame = stop_at_third };
  FlRunLoop failing = { .frames = 10, .on_frame = stop_at_third, .data = &stopping };
  g_auto (FlRunResult) stopped = run ((FlConfig){ 0 }, stopping);
  g_auto (FlRunResult) failed = run ((FlConfig){ 0 }, failing);

  g_assert_no_error (stopped.error);
  g_assert_cmpuint (stopped.totals.frames_checked, ==, 3);
  g_assert_error (failed.error, FL_ERROR, FL_ERROR_OUTPUT);
  g_assert_cmpuint (failed.latest->number, ==, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/run-loop/limits", test_limits);
  g_test_add_func ("/run-loop/last-frame", test_device_does_not_run_past_the_end);
  g_test_add_func ("/run-loop/kept-frames", test_kept_frames);
  g_test_add_func ("/run-loop/callback", test_callback_ends_the_loop);
  return g_test_run ();
}
