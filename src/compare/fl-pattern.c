#include "fl-pattern.h"

#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOSTLY 0.9
#define MAX_VALUES_EXAMINED 20000

/* A few flips of one bit may be chance. */
#define MIN_CELLS_FOR_BIT 4

const FlChoice fl_pattern_kinds[] = {
  [FL_PATTERN_STRIPES] = { "stripes", N_ ("Stripes") },
  [FL_PATTERN_BLOCKS] = { "blocks", N_ ("Blocks") },
  [FL_PATTERN_NOISE] = { "noise", N_ ("Noise") },
  [FL_PATTERN_ISOLATED] = { "isolated", N_ ("Isolated cells") },
  [FL_PATTERN_EDGE] = { "edge", N_ ("Edge") },
  [FL_PATTERN_UNWRITTEN] = { "unwritten", N_ ("Unwritten") },
  [FL_PATTERN_BIT] = { "bit", N_ ("One bit") },
  [FL_PATTERN_NON_FINITE] = { "non-finite", N_ ("Not finite") },
  [FL_PATTERN_EVERYWHERE] = { "everywhere", N_ ("Everywhere") },
  { NULL },
};

FlPattern
fl_pattern_read (const FlDiff *diff)
{
  FlPattern self = { .shape = fl_shape_find (diff), .bit = -1 };
  guint64 step = diff->cells_wrong / MAX_VALUES_EXAMINED | 1, seen = 0;
  double examined = 0, unwritten = 0, non_finite = 0, alone[64] = { 0 };

  FL_DIFF_FOREACH (cell, diff, FL_GRADE_WRONG) {
    gsize index;
    guint64 actual, flipped;

    if (seen++ % step != 0)
      continue;
    index = cell * fl_buffer_count_components (diff->buffer) + fl_diff_worst_channel (diff, cell);
    actual = fl_diff_load (diff, diff->actual, index);
    flipped = actual ^ fl_diff_load (diff, diff->expected, index);
    examined++;
    unwritten += actual == fl_buffer_get_value_poison (diff->buffer, index);
    non_finite += !isfinite (
        fl_element_to_double (fl_buffer_get_value_element (diff->buffer, index), actual));
    if (__builtin_popcountll (flipped) == 1)
      alone[__builtin_ctzll (flipped)]++;
  }
  for (int bit = 0; bit < 64; bit++)
    if (alone[bit] >= MOSTLY * examined)
      self.bit = bit;

  /* Regular stripes name the work-items, which says more than the bit does. */
  if (unwritten >= MOSTLY * examined)
    self.kind = FL_PATTERN_UNWRITTEN;
  else if (non_finite >= MOSTLY * examined)
    self.kind = FL_PATTERN_NON_FINITE;
  else if (self.bit >= 0 && diff->cells_wrong >= MIN_CELLS_FOR_BIT &&
           !(self.shape.kind == FL_PATTERN_STRIPES && self.shape.period > 0))
    self.kind = FL_PATTERN_BIT;
  else
    self.kind = self.shape.kind;
  return self;
}

/* Whether the stripes repeat with the cells' order in memory. */
static gboolean
repeats_in_memory (const FlShape *shape, const FlBuffer *buffer)
{
  if (shape->direction == FL_STRIPES_DIAGONAL)
    return TRUE;
  return shape->direction == FL_STRIPES_COLUMNS && shape->period > 0 &&
         (buffer->width % shape->period == 0 || buffer->height == 1);
}

/* Whether a line's number, or a cell's, is congruent to its work-item's id modulo @period. */
static const char *
name_id (const FlShape *shape, const FlBuffer *buffer, const FlOwners *owners)
{
  gboolean linear = repeats_in_memory (shape, buffer);

  switch (owners->kind) {
  case FL_OWNER_ROW:
    return shape->direction == FL_STRIPES_ROWS ? "id" : NULL;
  case FL_OWNER_COLUMN:
    return shape->direction == FL_STRIPES_COLUMNS ? "id" : NULL;
  case FL_OWNER_GRID:
    return shape->direction == FL_STRIPES_DIAGONAL ? NULL
           : shape->direction == FL_STRIPES_ROWS   ? "id.y"
                                                   : "id.x";
  case FL_OWNER_CELL:
    return linear ? "id" : NULL;
  case FL_OWNER_MODULO:
    if (shape->direction == FL_STRIPES_COLUMNS && owners->items == buffer->width)
      return "id";
    return linear && owners->items % shape->period == 0 ? "id" : NULL;
  default:
    return NULL;
  }
}

/* The lines of one stripe, such as "3" or "3–5"; NULL if they are not one range. */
static char *
format_range (const FlShape *shape)
{
  gboolean one_range = shape->period > 0 ? shape->lines == 1 : shape->thickness > 0;
  guint last = shape->offset + shape->thickness - 1;

  if (!one_range)
    return NULL;
  if (shape->thickness <= 1)
    return g_strdup_printf ("%u", shape->offset);
  return g_strdup_printf ("%u–%u", shape->offset, shape->period > 0 ? last % shape->period : last);
}

static void
describe_stripes (GString *text, const FlShape *shape)
{
  static const char *const periodic[] = {
    [FL_STRIPES_COLUMNS] = N_ ("Vertical stripes every %u columns"),
    [FL_STRIPES_ROWS] = N_ ("Horizontal stripes every %u rows"),
    [FL_STRIPES_DIAGONAL] = N_ ("Diagonal stripes, every %u cells in memory"),
  };
  gboolean columns = shape->direction == FL_STRIPES_COLUMNS;
  g_autofree char *range = format_range (shape);

  if (shape->period > 0)
    g_string_append_printf (text, _ (periodic[shape->direction]), shape->period);
  else if (range != NULL)
    g_string_append_printf (text,
                            columns ? _ ("One vertical stripe, at x = %s")
                                    : _ ("One horizontal stripe, at y = %s"),
                            range);
  else
    g_string_append_printf (text,
                            columns ? _ ("%u whole columns, at no regular distance")
                                    : _ ("%u whole rows, at no regular distance"),
                            shape->lines);
}

/* The buffer's columns and rows are not the picture's, so they are not named. */
static void
describe_placed_stripes (GString *text, const FlShape *shape, const FlBuffer *buffer,
                         const FlPlacement *placement, const char *region)
{
  if (!repeats_in_memory (shape, buffer))
    g_string_append_printf (text, _ ("Whole lines of the buffer, %s"), region);
  else if (placement->cells_per_row > 0 && placement->cells_per_row % shape->period == 0)
    g_string_append_printf (text, _ ("Vertical stripes every %u columns"), shape->period);
  else
    g_string_append_printf (text, _ ("Stripes every %u cells in memory"), shape->period);
}

static void
name_stripe_owners (GString *text, const FlShape *shape, const char *id, gboolean offset_shows)
{
  g_autofree char *range = format_range (shape);

  if (range == NULL)
    return;
  if (id != NULL && shape->period > 0)
    g_string_append_printf (text, _ (": work-items with %s %% %u = %s"), id, shape->period, range);
  else if (id != NULL)
    g_string_append_printf (text, _ (": work-items with %s = %s"), id, range);
  else if (shape->period > 0 && offset_shows)
    g_string_append_printf (text, _ (", at offset %s"), range);
}

static gboolean
follows_groups (const FlShape *shape, const FlOwners *owners)
{
  guint group = owners->group_size[0];

  switch (owners->kind) {
  case FL_OWNER_GRID:
    return shape->grid_x % group == 0 && shape->grid_y % owners->group_size[1] == 0;
  case FL_OWNER_ROW:
    return shape->grid_y % group == 0;
  case FL_OWNER_COLUMN:
    return shape->grid_x % group == 0;
  default:
    return shape->grid_linear % group == 0;
  }
}

static void
describe_edges (GString *text, const FlShape *shape)
{
  static const char *const names[FL_N_EDGES] = { N_ ("left, %u deep"), N_ ("right, %u deep"),
                                                 N_ ("top, %u deep"), N_ ("bottom, %u deep") };
  const char *separator = _ ("Only the edge is wrong: ");

  for (guint edge = 0; edge < FL_N_EDGES; edge++) {
    if (shape->edges[edge] == 0)
      continue;
    g_string_append (text, separator);
    g_string_append_printf (text, _ (names[edge]), shape->edges[edge]);
    separator = "; ";
  }
}

static void
describe_shape (GString *text, const FlShape *shape, const FlBuffer *buffer, const FlOwners *owners,
                const FlPlacement *placement)
{
  const FlPlacement in_buffer = { shape->left, shape->right, shape->top, shape->bottom };
  const FlPlacement *box = placement != NULL ? placement : &in_buffer;
  double area = (shape->right - shape->left + 1.0) * (shape->bottom - shape->top + 1.0);
  g_autofree char *count = fl_format_count (shape->count);
  g_autofree char *region = area >= MOSTLY * (double) fl_buffer_cells (buffer)
                                ? g_strdup (_ ("all over the buffer"))
                                : g_strdup_printf (_ ("from (%u, %u) to (%u, %u)"), box->left,
                                                   box->top, box->right, box->bottom);

  if (shape->kind == FL_PATTERN_STRIPES && placement != NULL)
    describe_placed_stripes (text, shape, buffer, placement, region);
  else if (shape->kind == FL_PATTERN_STRIPES)
    describe_stripes (text, shape);
  else if (shape->kind == FL_PATTERN_EDGE && placement != NULL)
    g_string_append_printf (text, _ ("Only the edge of the buffer is wrong, %s"), region);
  else if (shape->kind == FL_PATTERN_EDGE)
    describe_edges (text, shape);
  else if (shape->kind == FL_PATTERN_EVERYWHERE)
    g_string_append (text, shape->count == fl_buffer_cells (buffer)
                               ? _ ("Every cell is wrong")
                               : _ ("Nearly every cell is wrong"));
  else if (shape->count == 1)
    g_string_append_printf (text, _ ("One cell, at (%u, %u)"), box->left, box->top);
  else if (shape->kind == FL_PATTERN_ISOLATED)
    g_string_append_printf (text, _ ("%s lone cells, %s"), count, region);
  else if (shape->kind == FL_PATTERN_NOISE)
    g_string_append_printf (text, _ ("Scattered cells %s; %.2g%% of those there are wrong"), region,
                            MIN (100 * (double) shape->count / area, 99));
  else if (owners->kind == FL_OWNER_UNKNOWN)
    g_string_append_printf (text, _ ("Solid blocks %s"), region);
  else
    g_string_append_printf (text,
                            follows_groups (shape, owners)
                                ? _ ("Solid blocks aligned to work-groups, %s")
                                : _ ("Solid blocks not aligned to work-groups, %s"),
                            region);

  if (shape->kind == FL_PATTERN_STRIPES)
    name_stripe_owners (text, shape, name_id (shape, buffer, owners),
                        placement == NULL || repeats_in_memory (shape, buffer));
}

char *
fl_pattern_describe (const FlPattern *self, const FlBuffer *buffer, const FlOwners *owners,
                     const FlPlacement *placement)
{
  GString *text = g_string_new (NULL);

  if (self->kind == FL_PATTERN_UNWRITTEN)
    g_string_assign (text, _ ("The wrong cells were never written."));
  else if (self->kind == FL_PATTERN_NON_FINITE)
    g_string_assign (text, _ ("The wrong cells are NaN or infinite."));
  else if (self->kind == FL_PATTERN_BIT)
    g_string_printf (text, _ ("The same bit, %d, differs throughout."), self->bit);
  if (text->len > 0)
    g_string_append_c (text, ' ');

  describe_shape (text, &self->shape, buffer, owners, placement);
  g_string_append_c (text, '.');
  if (self->bit >= 0 && self->kind == self->shape.kind) {
    g_string_append_c (text, ' ');
    g_string_append_printf (text, _ ("Only bit %d differs."), self->bit);
  }
  return g_string_free (text, FALSE);
}
