/* Each step is checked from the device's own state before it, so nothing drifts. While the CPU
 * checks one step, the device runs the next; after a bad step, that head start is thrown away and
 * run again from the expected values, so that a fault does not smear into later frames. */
#include "fl-scenario-source.h"

#include "fl-scenario-check.h"
#include "fl-scenario-submit.h"

/* A device that shares the processor's cores gains nothing from a third flight. */
static guint
choose_depth (const FlScenarioSource *self, FlPace pace, gboolean ends_frame)
{
  if (self->steps_held_back > 0 || self->source.stage_seconds != NULL ||
      (pace == FL_PACE_LAST && ends_frame))
    return 1;
  return pace == FL_PACE_FULL && !self->source.device->shares_host_memory ? FL_SCENARIO_FLIGHTS : 2;
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  FlScenarioSource *self = (FlScenarioSource *) source;
  gboolean ends_frame;

  self->pace = pace;
  if (self->n_submitted > 0 && fl_scenario_flight_at (self, 0)->plant != source->plant &&
      !fl_scenario_rewind (self, error))
    return FALSE;

  do {
    self->stage_start_us = g_get_monotonic_time ();
    if (self->n_submitted == 0 && !fl_scenario_submit_step (self, error))
      return FALSE;
    ends_frame = fl_scenario_flight_at (self, 0)->step->ends_frame;
    if (fl_scenario_spares_memory (self) && !fl_scenario_check_oldest_inputs (self, error))
      return FALSE;
    while (self->n_submitted < choose_depth (self, pace, ends_frame))
      if (!fl_scenario_submit_step (self, error))
        return FALSE;
    if (!fl_scenario_check_oldest (self, frame, error))
      return FALSE;
  } while (!ends_frame);
  return TRUE;
}

static void
scenario_source_free (FlFrameSource *source)
{
  FlScenarioSource *self = (FlScenarioSource *) source;

  fl_frame_source_close (source);
  for (guint i = 0; i < FL_SCENARIO_FLIGHTS; i++) {
    fl_flight_drop_results (&self->flights[i]);
    fl_step_free (self->flights[i].step);
    g_ptr_array_unref (self->flights[i].planted);
  }
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->known[i], g_bytes_unref);

  g_free (self);
}

static gboolean
relaxes_maths (const char *options)
{
  static const char *const relaxing[] = { "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
                                          "-cl-mad-enable", "-cl-no-signed-zeros" };

  for (guint i = 0; options != NULL && i < G_N_ELEMENTS (relaxing); i++)
    if (strstr (options, relaxing[i]) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
allocate_buffers (FlScenarioSource *self, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (self->work, i);

    fl_worker_allocate (self->source.worker, i, buffer->name, fl_buffer_size (buffer));
    self->known[i] = fl_bytes_ref (buffer->contents);
    self->stale[i] = TRUE;
    /* Nothing needs the first contents once a step has replaced them. */
    if (!buffer->constant)
      fl_buffer_set_contents (buffer, NULL);
  }
  return fl_worker_finish (self->source.worker, error);
}

FlFrameSource *
fl_scenario_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                        const FlWaitOptions *wait, GError **error)
{
  FlScenarioSource *self = g_new0 (FlScenarioSource, 1);

  self->source.advance = advance;
  self->source.free = scenario_source_free;
  self->source.first_totals.relaxed_maths = relaxes_maths (options->build_options);
  self->next_frame = 1;
  for (guint i = 0; i < FL_SCENARIO_FLIGHTS; i++) {
    self->flights[i].step = fl_step_new ();
    self->flights[i].planted = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_launch_free);
  }

  if (fl_frame_source_open (&self->source, options, device, wait, error)) {
    self->scenario = fl_scenario_of (self->source.simulation);
    self->work = self->source.simulation->work;
    if (allocate_buffers (self, error))
      return &self->source;
  }
  scenario_source_free (&self->source);
  return NULL;
}
