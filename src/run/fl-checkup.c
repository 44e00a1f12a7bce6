#include "fl-checkup.h"

#include "fl-run-loop.h"

/* With starting and building, seven scenarios stay well within a minute. */
#define SECONDS_EACH 2.5
#define MAX_FRAMES 480

typedef struct {
  FlCheckupProgressFunc func;
  gpointer data;
  double fraction_done;
} Progress;

static gboolean
before_frame (FlRun *run, FlPace *pace, gpointer data)
{
  const Progress *progress = data;

  return progress->func (progress->fraction_done, progress->data);
}

static gboolean
on_frame (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  Progress *progress = data;

  progress->fraction_done = fraction_done;
  return TRUE;
}

FlCheckupResult *
fl_checkup_run (FlDeviceInfo *device, const FlWorkload *workload, double timeout_seconds,
                GCancellable *cancellable, FlCheckupProgressFunc on_progress, gpointer data)
{
  FlCheckupResult *self = g_new0 (FlCheckupResult, 1);
  FlRunOptions options = { .timeout_seconds = timeout_seconds };
  Progress progress = { .func = on_progress, .data = data };
  FlRunLoop loop = { .frames = MAX_FRAMES,
                     .seconds = SECONDS_EACH,
                     .one_round = TRUE,
                     .pace = FL_PACE_STEADY,
                     .before_frame = before_frame,
                     .on_frame = on_frame,
                     .data = &progress };
  g_auto (FlRunResult) result = { 0 };
  FlFrame *frame;

  fl_config_init (&options.config, workload);
  fl_run_to_end (device, &options, &loop, cancellable, &result);

  self->device = fl_device_info_ref (device);
  self->config = options.config;
  self->totals = result.totals;
  self->status = fl_totals_get_status (&result.totals, result.error);
  self->message = fl_totals_describe (&result.totals, result.error);
  frame = fl_run_result_get_frame (&result);
  if (frame != NULL) {
    self->frame = fl_frame_ref (frame);
    self->findings = fl_findings_new (frame);
  }
  return self;
}
