#include "fl-bench.h"

#include "fl-camera.h"
#include "fl-heatmap.h"
#include "fl-run-loop.h"
#include "fl-scene.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

/* Far beyond any cache. */
#define DISCRETE_COPY_BYTES ((guint64) 4 << 30)
#define SHARED_COPY_BYTES ((guint64) 512 << 20)
#define READ_BACK_BYTES ((guint64) 64 << 20)

/* Keeps the device's queue full between waits. */
#define REQUESTS_PER_WAIT 4

/* A rotation that is longer than this is not waited for. */
#define LONGEST_ROUND_SECONDS 4

/* Of the window that a picture is painted for. */
#define SCREEN_SIDE 1024

enum {
  FROM,
  TO,
};

/* The first sample is the warm-up, and does not count. */
typedef double Samples[1 + FL_BENCH_SAMPLES];

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static FlSpread
summarise (Samples samples)
{
  qsort (samples + 1, FL_BENCH_SAMPLES, sizeof (double), compare_doubles);
  return (FlSpread){ .median = samples[1 + FL_BENCH_SAMPLES / 2],
                     .least = samples[1],
                     .greatest = samples[FL_BENCH_SAMPLES] };
}

/* Copies if @read_bytes is 0. */
static gboolean
measure_requests (FlWorker *worker, guint64 read_bytes, double bytes_each, double seconds,
                  FlSpread *rate, GError **error)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  Samples samples;

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++) {
    guint count = 0;

    g_timer_start (timer);
    do {
      for (guint j = 0; j < REQUESTS_PER_WAIT; j++, count++) {
        g_autoptr (GBytes) block =
            read_bytes > 0 ? fl_worker_read (worker, TO, 0, read_bytes, error) : NULL;

        if (read_bytes == 0)
          fl_worker_copy (worker, FROM, TO);
        else if (block == NULL)
          return FALSE;
      }
      if (!fl_worker_finish (worker, error))
        return FALSE;
    } while (g_timer_elapsed (timer, NULL) < seconds);
    samples[i] = count * bytes_each / g_timer_elapsed (timer, NULL);
  }
  *rate = summarise (samples);
  return TRUE;
}

static gboolean
check_copy (FlWorker *worker, guint64 offset, guint64 size_bytes, const guint8 *pattern,
            gsize pattern_size, GError **error)
{
  g_autoptr (GBytes) block = fl_worker_read (worker, TO, offset, size_bytes, error);

  if (block == NULL || !fl_worker_finish (worker, error))
    return FALSE;
  for (gsize at = 0; at < size_bytes; at += pattern_size)
    if (memcmp ((guint8 *) fl_block_data (block) + at, pattern, pattern_size) != 0)
      return fl_fail (error, FL_ERROR_DRIVER,
                      _ ("A copy made by the device came back wrong, so it has no rate."));
  return TRUE;
}

gboolean
fl_bench_device (const FlDeviceInfo *device, double timeout_seconds, const FlBenchOptions *options,
                 FlDeviceRates *rates, GError **error)
{
  g_autoptr (FlWorker) worker =
      fl_worker_open (device, &(FlWaitOptions){ .timeout_seconds = timeout_seconds }, error);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint64 size_bytes = device->shares_host_memory ? SHARED_COPY_BYTES : DISCRETE_COPY_BYTES;
  guint64 read_bytes;
  guint8 pattern[128];

  if (worker == NULL)
    return FALSE;
  while (size_bytes >
         MAX (MIN (device->max_buffer_bytes, device->memory_bytes / 4), sizeof pattern))
    size_bytes /= 2;
  read_bytes = MIN (size_bytes, READ_BACK_BYTES);
  rates->copied_bytes = size_bytes;
  for (guint i = 0; i < sizeof pattern; i++)
    pattern[i] = g_rand_int (random);

  fl_worker_allocate (worker, FROM, "original", size_bytes);
  fl_worker_allocate (worker, TO, "copy", size_bytes);
  fl_worker_fill (worker, FROM, pattern, sizeof pattern);
  return measure_requests (worker, 0, 2.0 * (double) size_bytes, options->sample_seconds,
                           &rates->copy, error) &&
         measure_requests (worker, read_bytes, (double) read_bytes, options->sample_seconds / 2,
                           &rates->read_back, error) &&
         check_copy (worker, 0, read_bytes, pattern, sizeof pattern, error) &&
         check_copy (worker, size_bytes - read_bytes, read_bytes, pattern, sizeof pattern, error);
}

typedef struct {
  FlRun *run;
  const FlBenchOptions *options;
  gboolean times_stages;
  FlFrame *frame; /* The latest. */
  gboolean is_stopped;
  double last_round; /* If positive, the frames end when the source has done that many rounds. */
  GError **error;
} Trial;

/* Otherwise the run would need the memory of one more frame. */
static gboolean
drop_frame (FlRun *run, FlPace *pace, gpointer data)
{
  Trial *trial = data;

  g_clear_pointer (&trial->frame, fl_frame_unref);
  return TRUE;
}

static gboolean
keep_frame (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  Trial *trial = data;

  trial->frame = fl_frame_ref (frame);
  trial->is_stopped = frame->cells_wrong > 0 || trial->options->should_stop ();
  if (trial->last_round > 0 && frame->progress.rounds >= trial->last_round)
    return FALSE;
  return !trial->is_stopped;
}

/* Returns whether the frames ran to the limit, and were right. */
static gboolean
run_frames (Trial *trial, FlPace pace, guint64 frames, double seconds)
{
  FlRunLoop loop = { .frames = frames,
                     .seconds = seconds,
                     .pace = pace,
                     .goes_on = TRUE,
                     .before_frame = drop_frame,
                     .on_frame = keep_frame,
                     .data = trial };

  return fl_run_loop (trial->run, &loop, trial->error) && !trial->is_stopped;
}

/* The patterns of a memory test differ in speed, so a sample must hold each equally often. The
 * warm-up ends with a round too, which is where the first sample begins. */
static gboolean
finish_round (Trial *trial)
{
  double rounds = trial->frame->progress.rounds;
  gboolean is_sound;

  if (!trial->frame->simulation->config.workload->tests_memory)
    return TRUE;
  trial->last_round = floor (rounds) + 1;
  is_sound = run_frames (trial, FL_PACE_FULL, 0, LONGEST_ROUND_SECONDS);
  trial->last_round = 0;
  return is_sound;
}

/* The clock runs from one frame's end to another's, with the device working ahead at both. */
static gboolean
sample_whole (Trial *trial, double *frames, double *cells, double *bytes)
{
  const FlTotals *totals = fl_run_get_totals (trial->run);
  g_autoptr (GTimer) timer = NULL;
  FlTotals before;
  double seconds;

  /* Timing the stages has left the device idle. */
  if (trial->times_stages && !run_frames (trial, FL_PACE_FULL, 1, 0))
    return FALSE;
  before = *totals;
  timer = g_timer_new ();
  if (!run_frames (trial, FL_PACE_FULL, 0, trial->options->sample_seconds) || !finish_round (trial))
    return FALSE;
  seconds = g_timer_elapsed (timer, NULL);

  *frames = (double) (totals->frames_checked - before.frames_checked) / seconds;
  *cells = (double) (totals->cells_checked - before.cells_checked) / seconds;
  *bytes = (double) (totals->bytes_moved - before.bytes_moved) / seconds;
  return TRUE;
}

static double
time_painting (const FlFrame *frame, FlPool *pool)
{
  const FlHeatmapOptions options = { 0 };
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (FlPicture) picture = fl_heatmap_mark (frame, &options, pool);
  FlViewport viewport = fl_camera_get_viewport (&(FlCamera){ .picture_width = picture->width,
                                                             .picture_height = picture->height,
                                                             .width = SCREEN_SIDE,
                                                             .height = SCREEN_SIDE });

  picture->sampling = fl_scene_choose_sampling (frame, &viewport);
  fl_heatmap_colour (picture, frame, &options, FALSE, pool);
  return g_timer_elapsed (timer, NULL);
}

static gboolean
sample_stages (Trial *trial, FlPool *pool, double stages[FL_N_STAGES], double *paint)
{
  const FlTotals *totals = fl_run_get_totals (trial->run);
  guint64 frames_before;
  gboolean is_sound;

  /* These two use up the steps that the device has run ahead. */
  if (!run_frames (trial, FL_PACE_LAST, 2, 0))
    return FALSE;
  frames_before = totals->frames_checked;
  fl_run_time_stages (trial->run, stages);
  is_sound = run_frames (trial, FL_PACE_LAST, 0, trial->options->sample_seconds / 2);
  fl_run_time_stages (trial->run, NULL);
  if (!is_sound)
    return FALSE;
  for (guint stage = 0; stage < FL_N_STAGES; stage++)
    stages[stage] /= (double) (totals->frames_checked - frames_before);

  *paint = time_painting (trial->frame, pool);
  return TRUE;
}

/* The two kinds of sample alternate, since a workload's cost may change as it goes on. */
static gboolean
take_samples (Trial *trial, FlWorkloadRates *rates)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  Samples frames, cells, bytes, paint = { 0 }, stages[FL_N_STAGES];

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++) {
    double seconds[FL_N_STAGES] = { 0 };

    if (!sample_whole (trial, &frames[i], &cells[i], &bytes[i]) ||
        (trial->times_stages && !sample_stages (trial, pool, seconds, &paint[i])))
      return FALSE;
    for (guint stage = 0; stage < FL_N_STAGES; stage++)
      stages[stage][i] = seconds[stage];
  }

  rates->frames_per_second = summarise (frames);
  rates->cells_per_second = summarise (cells);
  rates->bytes_per_second = summarise (bytes);
  rates->paint_seconds = summarise (paint);
  for (guint stage = 0; stage < FL_N_STAGES; stage++)
    rates->stage_seconds[stage] = summarise (stages[stage]);
  return TRUE;
}

gboolean
fl_bench_workload (FlDeviceInfo *device, const FlRunOptions *run_options,
                   const FlBenchOptions *options, FlWorkloadRates *rates, GError **error)
{
  g_autoptr (FlRun) run = fl_run_new (device, run_options, NULL, error);
  Trial trial = { .run = run,
                  .options = options,
                  .times_stages = run_options->config.workload->times_stages,
                  .error = error };

  *rates = (FlWorkloadRates){ 0 };
  if (run == NULL)
    return FALSE;
  rates->measured = take_samples (&trial, rates);
  rates->totals = *fl_run_get_totals (run);
  rates->pool_bytes = fl_run_get_pool_size (run);
  if (trial.frame == NULL)
    return FALSE;
  fl_frame_unref (trial.frame);
  return TRUE;
}

double
fl_workload_rates_get_overhead (const FlWorkloadRates *self)
{
  double slowest = 0;

  for (guint stage = 0; stage < FL_N_STAGES; stage++)
    slowest = MAX (slowest, self->stage_seconds[stage].median);
  return 1 / (self->frames_per_second.median * slowest);
}
