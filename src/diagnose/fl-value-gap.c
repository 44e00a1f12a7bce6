#include "fl-value-gap.h"

#include "fl-pool.h"

#include <float.h>
#include <math.h>

static gboolean
starts_field (const FlBuffer *buffer, const FlComponent *component)
{
  for (guint i = 0; buffer->fields != NULL && i < buffer->fields->n_fields; i++)
    if (buffer->fields->fields[i].offset_bytes == component->offset_bytes)
      return TRUE;
  return FALSE;
}

GArray *
fl_buffer_list_ranges (const FlBuffer *buffer)
{
  g_autofree guint8 *mask = fl_buffer_dup_cell_mask (buffer);
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (FlComponentRange));
  gboolean continues = FALSE;

  for (guint i = 0; i < fl_buffer_count_components (buffer); i++) {
    FlComponent component = fl_buffer_get_component (buffer, i);
    FlComponentRange range = { .first = i, .count = 1, .element = component.element };
    gboolean is_padding = mask != NULL && fl_component_load (&component, mask) == 0;

    if (!is_padding && continues && !starts_field (buffer, &component))
      g_array_index (ranges, FlComponentRange, ranges->len - 1).count++;
    else if (!is_padding)
      g_array_append_val (ranges, range);
    continues = !is_padding;
  }
  return ranges;
}

static guint64
load_bits (FlContents contents, const FlComponent *component, gsize cell)
{
  const guint8 *cells = fl_block_data (contents.values);

  return fl_component_load (component, cells + cell * fl_buffer_cell_size (contents.buffer));
}

/* The channels of a packed pixel differ in width, so they are taken as fractions. */
static double
load_number (FlContents contents, const FlComponent *component, gsize cell)
{
  double number = fl_element_to_double (component->element, load_bits (contents, component, cell));

  return ldexp (number, -(int) component->bits);
}

double
fl_measure_gap (FlContents one, FlContents other, const FlComponentRange *range)
{
  double gap = 0;
  double scale = DBL_MIN;

  for (guint i = range->first; i < range->first + range->count; i++) {
    FlComponent first = fl_buffer_get_component (one.buffer, i);
    FlComponent second = fl_buffer_get_component (other.buffer, i);

    for (gsize cell = 0; cell < fl_buffer_cells (one.buffer); cell++) {
      double a = load_number (one, &first, cell);
      double b = load_number (other, &second, cell);

      if (isnan (a) && isnan (b))
        continue;
      if (a != b)
        gap = fmax (gap, isfinite (a - b) ? fabs (a - b) : INFINITY);
      if (isfinite (a))
        scale = fmax (scale, fabs (a));
    }
  }
  return gap / scale;
}

double
fl_measure_output_gap (const FlCase *work, GBytes *const *one, GBytes *const *other)
{
  double gap = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    FlContents first = { .buffer = buffer, .values = one[i] };
    FlContents second = { .buffer = buffer, .values = other[i] };
    g_autoptr (GArray) ranges = fl_buffer_list_ranges (buffer);

    for (guint j = 0; buffer->use == FL_USE_OUTPUT && j < ranges->len; j++)
      gap =
          fmax (gap, fl_measure_gap (first, second, &g_array_index (ranges, FlComponentRange, j)));
  }
  return gap;
}

guint64
fl_measure_distance (FlContents one, FlContents other, const FlComponentRange *range)
{
  guint64 furthest = 0;

  for (guint i = range->first; i < range->first + range->count; i++) {
    FlComponent component = fl_buffer_get_component (one.buffer, i);

    for (gsize cell = 0; cell < fl_buffer_cells (one.buffer); cell++) {
      guint64 a = load_bits (one, &component, cell);
      guint64 b = load_bits (other, &component, cell);

      if (a != b)
        furthest = MAX (furthest, fl_element_distance (component.element, a, b));
    }
  }
  return furthest;
}
