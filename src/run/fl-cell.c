#include "fl-cell.h"

static FlCell
make_cell (const FlCheck *check, const FlHeatmapOptions *options, gsize index)
{
  gboolean chosen = options->channel > 0 && options->channel <= check->diff.buffer->channels;

  return (FlCell){ check, index,
                   chosen ? options->channel - 1 : fl_diff_worst_channel (&check->diff, index) };
}

static gsize
stretched_cell (const FlFrame *frame, const FlBuffer *buffer, FlPixel pixel)
{
  return (gsize) pixel.y * buffer->height / frame->simulation->picture_height * buffer->width +
         (gsize) pixel.x * buffer->width / frame->simulation->picture_width;
}

static gboolean
find_wrong_cell (const FlFrame *frame, const FlCheck *check, FlPixel pixel, gsize *found)
{
  FlShown expected = fl_frame_get_shown (frame, FALSE);

  FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG) {
    FlPixel place = fl_frame_locate (frame, &expected, check, cell);

    *found = cell;
    if (place.x == pixel.x && place.y == pixel.y)
      return TRUE;
  }
  return FALSE;
}

FlCell
fl_cell_at_pixel (const FlFrame *frame, const FlHeatmapOptions *options, FlPixel pixel)
{
  const FlScenario *scenario = frame->simulation->config.scenario;
  const FlCheck *main_check = fl_frame_get_main_check (frame), *chosen = main_check;
  FlShown expected = fl_frame_get_shown (frame, FALSE);
  gsize index;

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (!fl_heatmap_options_include (options, check))
      continue;
    if (find_wrong_cell (frame, check, pixel, &index))
      return make_cell (check, options, index);
    if (!fl_heatmap_options_include (options, chosen))
      chosen = check;
  }

  if (scenario->pick != NULL && chosen->shown)
    index = scenario->pick (frame->simulation, &expected, pixel);
  else
    index = stretched_cell (frame, chosen->diff.buffer, pixel);
  return make_cell (chosen, options, index);
}

char *
fl_cell_get_name (const FlCell *self)
{
  const FlBuffer *buffer = self->check->diff.buffer;
  GString *name = g_string_new (buffer->role);

  if (buffer->channel_names != NULL)
    g_string_append_printf (name, ".%s", buffer->channel_names[self->channel]);
  else if (buffer->channels > 1)
    g_string_append_printf (name, ".s%x", self->channel);
  g_string_append_printf (name, " (%zu, %zu)", self->index % buffer->width,
                          self->index / buffer->width);
  return g_string_free (name, FALSE);
}

gsize
fl_cell_get_element (const FlCell *self)
{
  return self->index * self->check->diff.buffer->channels + self->channel;
}

FlGrade
fl_cell_get_grade (const FlCell *self)
{
  return fl_diff_grade_element (&self->check->diff, fl_cell_get_element (self));
}

guint64
fl_cell_get_actual (const FlCell *self)
{
  return fl_diff_load (&self->check->diff, self->check->diff.actual, fl_cell_get_element (self));
}

guint64
fl_cell_get_expected (const FlCell *self)
{
  return fl_diff_load (&self->check->diff, self->check->diff.expected, fl_cell_get_element (self));
}
