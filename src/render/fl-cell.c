#include "fl-cell.h"

#include "fl-buffer-frame.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static FlCell
make_cell (const FlCheck *check, const FlHeatmapOptions *options, gsize index)
{
  gboolean chosen =
      options->channel > 0 && options->channel <= fl_buffer_count_components (check->diff.buffer);

  return (FlCell){ check, index,
                   chosen ? options->channel - 1 : fl_diff_worst_channel (&check->diff, index) };
}

static gsize
stretched_cell (const FlFrame *frame, const FlBuffer *buffer, FlPixel pixel)
{
  FlSize grid = fl_simulation_get_grid (frame->simulation, buffer);
  gsize row = (gsize) pixel.y * grid.height / frame->simulation->picture_height;
  gsize column = (gsize) pixel.x * grid.width / frame->simulation->picture_width;

  return MIN (row * grid.width + column, fl_buffer_cells (buffer) - 1);
}

static gboolean
find_wrong_cell (const FlFrame *frame, const FlCheck *check, FlPixel pixel, gsize *found)
{
  FlShown expected = fl_frame_get_shown (frame, FALSE);

  if (fl_frame_shows_cell_for_pixel (frame, check)) {
    *found = stretched_cell (frame, check->diff.buffer, pixel);
    return fl_diff_grade_cell (&check->diff, *found) == FL_GRADE_WRONG;
  }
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
  const FlWorkload *workload = frame->simulation->config.workload;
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

  if (workload->pick != NULL && chosen->shown)
    index = workload->pick (frame->simulation, &expected, pixel);
  else
    index = stretched_cell (frame, chosen->diff.buffer, pixel);
  return make_cell (chosen, options, index);
}

FlPixel
fl_cell_locate (const FlCell *self, const FlFrame *frame)
{
  FlShown expected = fl_frame_get_shown (frame, FALSE);

  return fl_frame_locate (frame, &expected, self->check, self->index);
}

char *
fl_cell_get_name (const FlCell *self, const FlFrame *frame)
{
  const FlBuffer *buffer = self->check->diff.buffer;
  g_autoptr (GString) name = g_string_new (buffer->role);
  gboolean is_pixel = fl_frame_shows_cell_for_pixel (frame, self->check);
  FlPixel pixel = fl_cell_locate (self, frame);
  g_autofree char *component = fl_buffer_name_component (buffer, self->channel);

  /* As in C, a struct's field follows the index. */
  if (buffer->fields != NULL && component != NULL)
    return g_strdup_printf (_ ("%s[%zu].%s at (%u, %u)"), buffer->role, self->index, component,
                            pixel.x, pixel.y);
  if (component != NULL)
    g_string_append_printf (name, ".%s", component);

  /* A cell beyond its buffer is only hinted at, on the picture's edge. */
  if (self->check->guard != FL_GUARD_NONE || (is_pixel && buffer->height == 1))
    return g_strdup_printf ("%s[%zu]", name->str, self->index);
  if (buffer->image.slices > 1) {
    guint rows = buffer->height / buffer->image.slices;
    gsize row = self->index / buffer->width;

    /* Translators: a pixel of an image with slices or layers, and where it is in the picture. */
    return g_strdup_printf (_ ("%s[%zu, %zu, %zu] at (%u, %u)"), name->str,
                            self->index % buffer->width, row % rows, row / rows, pixel.x, pixel.y);
  }
  if (is_pixel)
    return g_strdup_printf ("%s (%u, %u)", name->str, pixel.x, pixel.y);
  /* Translators: an element of a buffer, and where it is in the picture. */
  return g_strdup_printf (_ ("%s[%zu] at (%u, %u)"), name->str, self->index, pixel.x, pixel.y);
}

gsize
fl_cell_get_element (const FlCell *self)
{
  return self->index * fl_buffer_count_components (self->check->diff.buffer) + self->channel;
}

FlElement
fl_cell_get_type (const FlCell *self)
{
  return fl_buffer_get_value_element (self->check->diff.buffer, fl_cell_get_element (self));
}

gsize
fl_cell_get_offset_bytes (const FlCell *self)
{
  const FlBuffer *buffer = self->check->diff.buffer;

  return self->index * fl_buffer_cell_size (buffer) +
         fl_buffer_get_component (buffer, self->channel).offset_bytes;
}

/* Whether the device left the poison in it. */
static gboolean
is_unwritten (const FlCell *self)
{
  const FlDiff *diff = &self->check->diff;
  guint count = fl_buffer_count_components (diff->buffer);
  gsize first = fl_cell_get_element (self), end = first + 1;

  /* One narrow channel that equals the poison is no sign: every pixel is written whole. */
  if (fl_buffer_is_image (diff->buffer)) {
    first = self->index * count;
    end = first + count;
  }
  for (gsize i = first; i < end; i++)
    if (fl_diff_load (diff, diff->actual, i) != fl_buffer_get_value_poison (diff->buffer, i))
      return FALSE;
  return TRUE;
}

gboolean
fl_cell_shows_poison (const FlCell *self, gboolean from_device)
{
  const FlDiff *diff = &self->check->diff;
  gsize index = fl_cell_get_element (self);
  FlElement element = fl_cell_get_type (self);
  gboolean is_packed = fl_buffer_get_component (diff->buffer, self->channel).bits > 0;
  gboolean is_narrow = is_packed || (fl_element_size (element) < 4 && element != FL_ELEMENT_HALF);
  gsize word = fl_cell_get_offset_bytes (self) / 4 * 4;
  guint8 poison[4];

  if (!is_narrow)
    return fl_diff_load (diff, from_device ? diff->actual : diff->expected, index) ==
           fl_buffer_get_value_poison (diff->buffer, index);

  /* Such a poison is also an ordinary shade of grey. It takes four bytes of it, where the CPU has
   * something else. */
  if (!from_device || fl_cell_get_grade (self) != FL_GRADE_WRONG ||
      word + 4 > fl_buffer_size (diff->buffer))
    return FALSE;
  element = diff->buffer->element;
  for (guint i = 0; i < 4 / fl_element_size (element); i++)
    fl_element_store (element, poison, i, fl_element_poison (element));
  return memcmp ((const guint8 *) fl_block_data (diff->actual) + word, poison, 4) == 0;
}

static gboolean
is_in_set (const FlCell *self, const FlFrame *frame, const FlCellSet *set)
{
  return !fl_frame_is_before_launch (frame) && self->check->guard == FL_GUARD_NONE &&
         fl_cell_set_has (set, self->check->buffer, self->index);
}

gboolean
fl_cell_is_reached (const FlCell *self, const FlFrame *frame)
{
  return frame->kernel_check != NULL && is_in_set (self, frame, &frame->kernel_check->reached);
}

gboolean
fl_cell_is_disputed (const FlCell *self, const FlFrame *frame)
{
  return frame->dissent != NULL && is_in_set (self, frame, &frame->dissent->cells);
}

guint
fl_buffer_count_used_components (const FlBuffer *buffer)
{
  guint count = fl_buffer_count_components (buffer);

  if (fl_buffer_is_image (buffer))
    return count - (buffer->image.format.order->channels[count - 1] == 'x');
  return count - buffer->padded;
}

char *
fl_cell_describe_meaning (const FlCell *self, guint64 bits)
{
  const FlBuffer *buffer = self->check->diff.buffer;
  FlComponent component = fl_buffer_get_component (buffer, self->channel);
  double one;

  if (!fl_buffer_is_normalized (buffer))
    return NULL;
  one = (double) fl_buffer_get_normalized_one (buffer, &component);
  return g_strdup_printf ("%.5g", MAX (fl_element_to_double (component.element, bits) / one, -1));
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

FlCellAddress
fl_cell_get_address (const FlCell *self)
{
  return (FlCellAddress){ g_intern_string (self->check->diff.buffer->role), self->check->step,
                          self->check->is_input, self->index };
}

FlCell
fl_cell_find (const FlFrame *frame, const FlHeatmapOptions *options, const FlCellAddress *address)
{
  FlCell found = { 0 };

  /* A damaged input is kept only in its own frame; in others, the output stands in for it. */
  for (guint i = 0; address->role != NULL && i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (g_str_equal (check->diff.buffer->role, address->role) &&
        address->index < fl_buffer_cells (check->diff.buffer) &&
        (found.check == NULL ||
         (check->step == address->step && check->is_input == address->is_input)))
      found = make_cell (check, options, address->index);
  }
  if (found.check != NULL && address->channel > 0 &&
      address->channel <= fl_buffer_count_components (found.check->diff.buffer))
    found.channel = address->channel - 1;
  return found;
}

/* Searches from @start on, or for a @direction of -1 before it. */
static gboolean
find_in_check (const FlCheck *check, gsize start, int direction, gsize *found)
{
  const guint8 *grades, *last;

  if (check->diff.cells_wrong == 0)
    return FALSE;
  if (direction > 0) {
    *found = fl_diff_find (&check->diff, start, FL_GRADE_WRONG);
    return *found < fl_buffer_cells (check->diff.buffer);
  }
  grades = fl_block_data (check->diff.grades);
  last = memrchr (grades, FL_GRADE_WRONG, start);
  *found = last != NULL ? last - grades : 0;
  return last != NULL;
}

FlCell
fl_cell_find_wrong (const FlFrame *frame, const FlHeatmapOptions *options, const FlCell *from,
                    int direction)
{
  guint count = frame->checks->len;
  const FlCheck *first = from->check != NULL ? from->check : fl_frame_get_main_check (frame);
  guint position = first - fl_frame_check (frame, 0);

  /* The first check comes twice, since its search begins in the middle. */
  for (guint tried = 0; tried <= count; tried++) {
    const FlCheck *check = fl_frame_check (frame, position);
    gsize start = direction > 0 ? 0 : fl_buffer_cells (check->diff.buffer), index;

    if (tried == 0 && from->check != NULL)
      start = from->index + (direction > 0);
    if (fl_heatmap_options_include (options, check) &&
        find_in_check (check, start, direction, &index))
      return make_cell (check, options, index);
    position = (position + count + direction) % count;
  }
  return (FlCell){ 0 };
}

FlCell
fl_cell_move (const FlFrame *frame, const FlCell *from, int dx, int dy)
{
  const FlCheck *check = from->check != NULL ? from->check : fl_frame_get_main_check (frame);
  FlSize grid = fl_simulation_get_grid (frame->simulation, check->diff.buffer);
  gint64 width = grid.width, height = grid.height,
         last = (gint64) fl_buffer_cells (check->diff.buffer) - 1;
  gint64 x = from->check != NULL ? (gint64) from->index % width + dx : width / 2;
  gint64 y = from->check != NULL ? (gint64) from->index / width + dy : height / 2;

  return (FlCell){ check, MIN (CLAMP (y, 0, height - 1) * width + CLAMP (x, 0, width - 1), last),
                   from->channel };
}

char *
fl_cell_describe_allowance (const FlCell *self)
{
  const FlDiff *diff = &self->check->diff;
  FlElement element = fl_cell_get_type (self);
  guint64 expected = fl_cell_get_expected (self), reach[2];
  g_autofree char *first = NULL, *second = NULL;

  if (diff->allowance == FL_ALLOWANCE_NONE)
    return g_strdup (_ ("None: must be exact"));
  if (diff->allowance == FL_ALLOWANCE_TOLERANCE)
    return fl_tolerance_format (&diff->buffer->tolerance);
  for (guint i = 0; i < 2; i++)
    reach[i] = fl_element_distance (
        element, expected, fl_diff_load (diff, diff->permitted[i], fl_cell_get_element (self)));
  if (reach[0] == 0 && reach[1] == 0)
    return g_strdup (_ ("None: must be exact"));
  first = fl_format_count (reach[0]);
  second = fl_format_count (reach[1]);
  if (diff->allowance == FL_ALLOWANCE_BOUNDS && !fl_element_is_float (element))
    return g_strdup_printf (_ ("−%s to +%s"), first, second);
  return g_strdup_printf (diff->allowance == FL_ALLOWANCE_BOUNDS
                              ? _ ("−%s to +%s ULP")
                              : _ ("Two other values, %s and %s ULP away"),
                          first, second);
}

char *
fl_cell_describe_distance (const FlCell *self)
{
  FlElement element = fl_cell_get_type (self);
  guint64 actual = fl_cell_get_actual (self), expected = fl_cell_get_expected (self);
  guint64 distance = fl_element_distance (element, actual, expected);
  guint bits = __builtin_popcountll (actual ^ expected);
  g_autofree char *number = fl_format_count (distance);
  g_autofree char *flips = g_strdup_printf (ngettext ("%u bit", "%u bits", bits), bits);

  if (actual == expected)
    return g_strdup (C_ ("difference", "None"));
  if (is_unwritten (self))
    return g_strdup (_ ("Never written"));
  if (!fl_element_is_float (element))
    return g_strdup_printf ("%s · %s", number, flips);
  return distance == G_MAXUINT64 ? g_strdup_printf (_ ("Not a number · %s"), flips)
                                 : g_strdup_printf (_ ("%s ULP · %s"), number, flips);
}
