#include "fl-frame.h"

static void
check_clear (gpointer data)
{
  fl_diff_clear (&((FlCheck *) data)->diff);
}

FlFrame *
fl_frame_new (FlSimulation *simulation, FlDeviceInfo *device)
{
  FlFrame *self = g_atomic_rc_box_new0 (FlFrame);

  self->simulation = fl_simulation_ref (simulation);
  self->device = fl_device_info_ref (device);
  self->checks = g_array_new (FALSE, FALSE, sizeof (FlCheck));
  g_array_set_clear_func (self->checks, check_clear);
  return self;
}

FlFrame *
fl_frame_ref (FlFrame *self)
{
  return g_atomic_rc_box_acquire (self);
}

FlFrame *
fl_frame_copy (const FlFrame *self)
{
  FlFrame *copy = g_atomic_rc_box_new (FlFrame);

  *copy = *self;
  fl_simulation_ref (copy->simulation);
  fl_device_info_ref (copy->device);
  g_array_ref (copy->checks);
  copy->work = self->work != NULL ? fl_case_ref (self->work) : NULL;
  copy->given = self->given != NULL ? fl_test_ref (self->given) : NULL;
  copy->printed = g_strdup (self->printed);
  copy->scars = fl_bytes_ref (self->scars);
  copy->memtest = self->memtest != NULL ? fl_memtest_report_copy (self->memtest) : NULL;
  return copy;
}

static void
frame_clear (gpointer data)
{
  FlFrame *self = data;

  g_array_unref (self->checks);
  g_clear_pointer (&self->work, fl_case_unref);
  g_clear_pointer (&self->given, fl_test_unref);
  g_free (self->printed);
  g_clear_pointer (&self->scars, g_bytes_unref);
  g_clear_pointer (&self->memtest, fl_memtest_report_free);
  fl_simulation_unref (self->simulation);
  fl_device_info_unref (self->device);
}

void
fl_frame_unref (FlFrame *self)
{
  g_atomic_rc_box_release_full (self, frame_clear);
}

static void
unref_in_pool (gpointer frame, gpointer unused)
{
  fl_frame_unref (frame);
}

static gpointer
start_releasing (gpointer unused)
{
  return g_thread_pool_new (unref_in_pool, NULL, 1, FALSE, NULL);
}

void
fl_frame_unref_later (FlFrame *self)
{
  static GOnce once = G_ONCE_INIT;

  if (self != NULL)
    g_thread_pool_push (g_once (&once, start_releasing, NULL), self, NULL);
}

void
fl_frame_add_check (FlFrame *self, FlCheck *check)
{
  self->cells_checked += fl_buffer_cells (check->diff.buffer);
  self->cells_wrong += check->diff.cells_wrong;
  self->cells_rounding += check->diff.cells_rounding;
  if (check->is_input && check->diff.grades == NULL)
    fl_diff_clear (&check->diff);
  else
    g_array_append_val (self->checks, *check);
  check->diff = (FlDiff){ 0 };
}

FlShown
fl_frame_get_shown (const FlFrame *self, gboolean from_device)
{
  FlShown shown = { .notes = self->notes };
  guint count = 0;

  for (guint i = 0; i < self->checks->len && count < FL_MAX_SHOWN; i++) {
    const FlCheck *check = fl_frame_check (self, i);

    if (check->shown && check->step == self->shown_step)
      shown.values[count++] =
          fl_block_data (from_device ? check->diff.actual : check->diff.expected);
  }
  return shown;
}

const FlCheck *
fl_frame_get_main_check (const FlFrame *self)
{
  const FlCheck *check = fl_frame_check (self, 0);

  while (!check->shown || check->step != self->shown_step)
    check++;
  return check;
}

gboolean
fl_frame_shows_cell_for_pixel (const FlFrame *self, const FlCheck *check)
{
  const FlSimulation *simulation = self->simulation;
  const FlBuffer *buffer = check->diff.buffer;
  gboolean cells_move = simulation->config.scenario->pick != NULL;

  return !cells_move && check->guard == FL_GUARD_NONE &&
         buffer->width == simulation->picture_width && buffer->height == simulation->picture_height;
}

FlPixel
fl_frame_locate (const FlFrame *self, const FlShown *expected, const FlCheck *check, gsize cell)
{
  const FlSimulation *simulation = self->simulation;
  const FlScenario *scenario = simulation->config.scenario;
  FlSize grid = fl_simulation_get_grid (simulation, check->diff.buffer);
  guint width = simulation->picture_width;
  FlPixel pixel;

  /* A stray write shows at the edge that it fell over, in the column that it would have had. */
  if (check->guard == FL_GUARD_AFTER)
    return (FlPixel){ (fl_buffer_cells (fl_case_buffer (self->work, check->buffer)) + cell) % width,
                      simulation->picture_height - 1 };
  if (check->guard == FL_GUARD_BEFORE)
    return (FlPixel){ width - 1 - (fl_buffer_cells (check->diff.buffer) - 1 - cell) % width, 0 };
  if (scenario->locate != NULL &&
      scenario->locate (simulation, expected, check->buffer, cell, &pixel))
    return pixel;

  pixel = (FlPixel){ (guint) cell % grid.width, (guint) cell / grid.width };
  if (grid.width != width)
    pixel.x = (guint64) pixel.x * width / grid.width;
  if (grid.height != simulation->picture_height)
    pixel.y = (guint64) pixel.y * simulation->picture_height / grid.height;
  return pixel;
}

static gsize
size_of (GBytes *bytes)
{
  return bytes != NULL ? g_bytes_get_size (bytes) : 0;
}

gsize
fl_frame_get_size (const FlFrame *self)
{
  gsize size_bytes =
      size_of (self->scars) + (self->memtest != NULL ? size_of (self->memtest->records) : 0);

  for (guint i = 0; i < self->checks->len; i++) {
    const FlDiff *diff = &fl_frame_check (self, i)->diff;

    size_bytes +=
        size_of (diff->actual) + size_of (diff->grades) + 2 * size_of (diff->permitted[0]);
    if (diff->expected != diff->actual)
      size_bytes += size_of (diff->expected);
  }
  for (guint i = 0; self->work != NULL && i < self->work->buffers->len; i++)
    if (fl_case_buffer (self->work, i)->contents !=
        fl_case_buffer (self->simulation->work, i)->contents)
      size_bytes += size_of (fl_case_buffer (self->work, i)->contents);
  return size_bytes;
}
