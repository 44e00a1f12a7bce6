#include "fl-frame-source.h"

#include "fl-simulation-build.h"

/* A poll on the cancellable would round short rests up to whole milliseconds. */
#define NAP_US 10000

gboolean
fl_frame_source_open (FlFrameSource *self, const FlRunOptions *options, const FlDeviceInfo *device,
                      const FlWaitOptions *wait, GError **error)
{
  const FlDeviceInfo *tuned_for = options->tuned_for != NULL ? options->tuned_for : device;

  self->device = device;
  self->simulation = fl_simulation_new (&options->config, tuned_for, error);
  if (self->simulation == NULL)
    return FALSE;
  self->worker = fl_worker_open (device, wait, error);
  if (self->worker == NULL || !fl_simulation_build (&self->simulation, self->worker, tuned_for,
                                                    options->build_options, error))
    return FALSE;
  self->simulation->build_log = g_strdup (fl_worker_get_build_log (self->worker));
  self->first_totals.mistake = self->simulation->mistake;
  return TRUE;
}

void
fl_frame_source_close (FlFrameSource *self)
{
  g_clear_pointer (&self->worker, fl_worker_free);
  g_clear_pointer (&self->simulation, fl_simulation_unref);
}

void
fl_frame_source_rest (FlFrameSource *self, double seconds)
{
  gint64 end_us = g_get_monotonic_time () + (gint64) (seconds * G_USEC_PER_SEC);

  while (!g_cancellable_is_cancelled (self->cancellable)) {
    gint64 left_us = end_us - g_get_monotonic_time ();

    if (left_us <= 0)
      break;
    g_usleep (MIN (left_us, NAP_US));
  }
}
