#include "fl-frame-source.h"

#include "fl-simulation-build.h"

#include <poll.h>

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

/* g_poll() would round a short rest to whole milliseconds. */
void
fl_frame_source_rest (FlFrameSource *self, double seconds)
{
  struct pollfd cancellation = { .fd = g_cancellable_get_fd (self->cancellable), .events = POLLIN };
  struct timespec length = { .tv_sec = (time_t) seconds };

  length.tv_nsec = (long) ((seconds - (double) length.tv_sec) * 1e9);
  if (seconds > 0)
    ppoll (&cancellation, 1, &length, NULL);
  g_cancellable_release_fd (self->cancellable);
}
