#include "fl-scene.h"

#include "fl-buffer-paint.h"
#include "fl-parallel.h"

#define TASK_PIXELS 65536

typedef struct {
  const FlSimulation *simulation;
  FlShown shown;
  FlSampling sampling;
  guint32 *pixels;
} Job;

FlSampling
fl_scene_choose_sampling (const FlFrame *frame, const FlViewport *viewport)
{
  const FlSimulation *simulation = frame->simulation;

  if (simulation->config.workload->paint_row == NULL)
    return fl_sampling_of_all (simulation->picture_width, simulation->picture_height);
  return fl_viewport_choose_sampling (viewport, simulation->picture_width,
                                      simulation->picture_height);
}

static void
paint_rows (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlSampling *sampling = &job->sampling;

  for (gsize row = begin; row < end; row++) {
    FlPixel first = { .x = sampling->left, .y = sampling->top + row * sampling->step };

    job->simulation->config.workload->paint_row (job->simulation, &job->shown, first,
                                                 sampling->step, sampling->columns,
                                                 job->pixels + row * sampling->columns);
  }
}

static void
paint_buffer (const FlScene *self, gboolean from_device, guint32 *pixels)
{
  const FlSimulation *simulation = self->frame->simulation;
  const FlDiff *diff = self->diff;
  FlSize grid = fl_simulation_get_grid (simulation, diff->buffer);
  FlBufferPainting painting = {
    .buffer = diff->buffer,
    .values = fl_block_data (from_device ? diff->actual : diff->expected),
    .expected = fl_block_data (diff->expected),
    .channel = self->channel,
    .columns = grid.width,
    .rows = grid.height,
    .picture_width = simulation->picture_width,
    .picture_height = simulation->picture_height,
  };

  fl_buffer_paint (&painting, pixels);
}

GBytes *
fl_scene_paint (const FlScene *self, gboolean from_device, FlPool *pool)
{
  const FlSimulation *simulation = self->frame->simulation;
  const FlWorkload *workload = simulation->config.workload;
  const FlSampling *sampling = &self->sampling;
  FlSampling all = fl_sampling_of_all (simulation->picture_width, simulation->picture_height);
  GBytes *block = fl_pool_take (pool, sizeof (guint32) * sampling->columns * sampling->rows, NULL);
  Job job = { .simulation = simulation,
              .shown = fl_frame_get_shown (self->frame, from_device),
              .sampling = *sampling,
              .pixels = fl_block_data (block) };

  if (!fl_sampling_equal (sampling, &all))
    fl_parallel_for (sampling->rows, MAX (TASK_PIXELS / sampling->columns, 1), paint_rows, &job);
  else if (workload->paint != NULL)
    workload->paint (simulation, &job.shown, job.pixels);
  else
    paint_buffer (self, from_device, job.pixels);
  return block;
}
