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
  /* An odd step does not fall in with stripes, whose period is mostly a power of two. */
  guint64 step = (diff->cells_wrong / MAX_VALUES_EXAMINED) | 1;
  guint64 seen = 0;
  double examined = 0;
  double unwritten = 0;
  double non_finite = 0;
  double alone[64] = { 0 }; /* For each bit, the values in which only that one differs. */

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

/* The id that equals a stripe's position, modulo the period; or NULL if there is none. */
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
    if (shape->direction == FL_STRIPES_DIAGONAL)
      return NULL;
    return shape->direction == FL_STRIPES_ROWS ? "id.y" : "id.x";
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

static const char *
get_period_format (FlStripeDirection direction, guint period)
{
  if (direction == FL_STRIPES_COLUMNS)
    return ngettext ("Vertical stripes every %u column.", "Vertical stripes every %u columns.",
                     period);
  if (direction == FL_STRIPES_ROWS)
    return ngettext ("Horizontal stripes every %u row.", "Horizontal stripes every %u rows.",
                     period);
  return ngettext ("Diagonal stripes, every %u cell in memory.",
                   "Diagonal stripes, every %u cells in memory.", period);
}

static void
add_stripes (GString *text, const FlShape *shape)
{
  gboolean columns = shape->direction == FL_STRIPES_COLUMNS;
  g_autofree char *range = format_range (shape);

  if (shape->period > 0)
    fl_text_add_sentence (text, get_period_format (shape->direction, shape->period), shape->period);
  else if (range != NULL && columns)
    fl_text_add_sentence (text, _ ("One vertical stripe, at x = %s."), range);
  else if (range != NULL)
    fl_text_add_sentence (text, _ ("One horizontal stripe, at y = %s."), range);
  else if (columns)
    fl_text_add_sentence (text,
                          ngettext ("%u whole column, at no regular distance.",
                                    "%u whole columns, at no regular distance.", shape->lines),
                          shape->lines);
  else
    fl_text_add_sentence (text,
                          ngettext ("%u whole row, at no regular distance.",
                                    "%u whole rows, at no regular distance.", shape->lines),
                          shape->lines);
}

/* How many cells the box around the wrong ones has. */
static double
measure_box (const FlShape *shape)
{
  return (shape->right - shape->left + 1.0) * (shape->bottom - shape->top + 1.0);
}

/* In the picture. */
static FlPlacement
get_box (const FlShape *shape, const FlPlacement *placement)
{
  if (placement != NULL)
    return *placement;
  return (FlPlacement){
    .left = shape->left, .right = shape->right, .top = shape->top, .bottom = shape->bottom
  };
}

static void
add_region (GString *text, const FlShape *shape, const FlBuffer *buffer,
            const FlPlacement *placement)
{
  FlPlacement box = get_box (shape, placement);

  if (measure_box (shape) >= MOSTLY * (double) fl_buffer_cells (buffer))
    fl_text_add_sentence (text, _ ("The errors lie all over the buffer."));
  else
    fl_text_add_sentence (text, _ ("The errors lie between (%u, %u) and (%u, %u)."), box.left,
                          box.top, box.right, box.bottom);
}

/* The buffer's columns and rows are not the picture's, so they are not named. */
static void
add_placed_stripes (GString *text, const FlShape *shape, const FlBuffer *buffer,
                    const FlPlacement *placement)
{
  if (!repeats_in_memory (shape, buffer)) {
    fl_text_add_sentence (text, _ ("Whole lines of the buffer."));
    add_region (text, shape, buffer, placement);
  } else if (placement->cells_per_row > 0 && placement->cells_per_row % shape->period == 0) {
    fl_text_add_sentence (text, get_period_format (FL_STRIPES_COLUMNS, shape->period),
                          shape->period);
  } else {
    fl_text_add_sentence (text,
                          ngettext ("Stripes every %u cell in memory.",
                                    "Stripes every %u cells in memory.", shape->period),
                          shape->period);
  }
}

static void
add_stripe_owners (GString *text, const FlShape *shape, const char *id, gboolean offset_shows)
{
  g_autofree char *range = format_range (shape);
  g_autofree char *condition = NULL;

  if (range == NULL)
    return;
  if (id == NULL) {
    if (shape->period > 0 && offset_shows)
      fl_text_add_sentence (text, _ ("Their offset is %s."), range);
    return;
  }
  if (shape->period > 0)
    condition = g_strdup_printf ("%s %% %u = %s", id, shape->period, range);
  else
    condition = g_strdup_printf ("%s = %s", id, range);
  /* Translators: %s is a formula, such as “id.x = 3”. */
  fl_text_add_sentence (text, _ ("The work-items with %s go wrong."), condition);
}

/* Where the driver chooses their size, it is given as 0 or as 1. */
static gboolean
knows_groups (const FlOwners *owners)
{
  const guint *sides = owners->group_size;

  if (owners->kind == FL_OWNER_GRID)
    return (guint64) sides[0] * sides[1] > 1;
  return owners->kind != FL_OWNER_UNKNOWN && sides[0] > 1;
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

static gboolean
lies_in_one_group (const FlShape *shape, const FlOwners *owners)
{
  const guint *sides = owners->group_size;

  return owners->kind == FL_OWNER_GRID && shape->left / sides[0] == shape->right / sides[0] &&
         shape->top / sides[1] == shape->bottom / sides[1];
}

static const char *
describe_blocks (const FlShape *shape, const FlOwners *owners)
{
  if (!knows_groups (owners))
    return _ ("Solid blocks.");
  if (follows_groups (shape, owners))
    return _ ("Solid blocks, aligned to work-groups.");
  if (lies_in_one_group (shape, owners))
    return _ ("Solid blocks, all within one work-group.");
  return _ ("Solid blocks, not aligned to work-groups.");
}

static void
add_edges (GString *text, const FlShape *shape)
{
  static const char *const formats[FL_N_EDGES] = {
    [FL_EDGE_LEFT] = N_ ("Only the left edge is wrong, to a depth of %u."),
    [FL_EDGE_RIGHT] = N_ ("Only the right edge is wrong, to a depth of %u."),
    [FL_EDGE_TOP] = N_ ("Only the top edge is wrong, to a depth of %u."),
    [FL_EDGE_BOTTOM] = N_ ("Only the bottom edge is wrong, to a depth of %u."),
  };
  const guint *depths = shape->edges;
  guint sum = 0;

  for (guint edge = 0; edge < FL_N_EDGES; edge++)
    sum += depths[edge];
  for (guint edge = 0; edge < FL_N_EDGES; edge++)
    if (depths[edge] == sum) {
      fl_text_add_sentence (text, _ (formats[edge]), sum);
      return;
    }
  fl_text_add_sentence (text,
                        _ ("Only the edge is wrong, to a depth of %u on the left, %u on the right, "
                           "%u at the top and %u at the bottom."),
                        depths[FL_EDGE_LEFT], depths[FL_EDGE_RIGHT], depths[FL_EDGE_TOP],
                        depths[FL_EDGE_BOTTOM]);
}

/* Lone cells, noise or blocks. */
static void
add_patches (GString *text, const FlShape *shape, const FlBuffer *buffer, const FlOwners *owners,
             const FlPlacement *placement)
{
  g_autofree char *count = fl_format_count (shape->count);
  double percent = MIN (100 * (double) shape->count / measure_box (shape), 99);

  if (shape->kind == FL_PATTERN_ISOLATED)
    fl_text_add_sentence (
        text, ngettext ("%s lone cell.", "%s lone cells.", fl_plural (shape->count)), count);
  else if (shape->kind == FL_PATTERN_NOISE)
    fl_text_add_sentence (text, _ ("Scattered cells."));
  else
    fl_text_add_sentence (text, "%s", describe_blocks (shape, owners));
  add_region (text, shape, buffer, placement);
  if (shape->kind == FL_PATTERN_NOISE)
    fl_text_add_sentence (text, _ ("Of the cells there, %.2g%% are wrong."), percent);
}

static void
add_shape (GString *text, const FlShape *shape, const FlBuffer *buffer, const FlOwners *owners,
           const FlPlacement *placement)
{
  FlPlacement box = get_box (shape, placement);

  if (shape->kind == FL_PATTERN_STRIPES) {
    if (placement != NULL)
      add_placed_stripes (text, shape, buffer, placement);
    else
      add_stripes (text, shape);
    add_stripe_owners (text, shape, name_id (shape, buffer, owners),
                       placement == NULL || repeats_in_memory (shape, buffer));
  } else if (shape->kind == FL_PATTERN_EDGE && placement != NULL) {
    fl_text_add_sentence (text, _ ("Only the edge of the buffer is wrong."));
    add_region (text, shape, buffer, placement);
  } else if (shape->kind == FL_PATTERN_EDGE) {
    add_edges (text, shape);
  } else if (shape->kind == FL_PATTERN_EVERYWHERE && shape->count == fl_buffer_cells (buffer)) {
    fl_text_add_sentence (text, _ ("Every cell is wrong."));
  } else if (shape->kind == FL_PATTERN_EVERYWHERE) {
    fl_text_add_sentence (text, _ ("Nearly every cell is wrong."));
  } else if (shape->count == 1) {
    fl_text_add_sentence (text, _ ("One cell, at (%u, %u)."), box.left, box.top);
  } else {
    add_patches (text, shape, buffer, owners, placement);
  }
}

char *
fl_pattern_describe (const FlPattern *self, const FlBuffer *buffer, const FlOwners *owners,
                     const FlPlacement *placement)
{
  GString *text = g_string_new (NULL);

  if (self->kind == FL_PATTERN_UNWRITTEN)
    fl_text_add_sentence (text, _ ("The wrong cells were never written."));
  else if (self->kind == FL_PATTERN_NON_FINITE)
    fl_text_add_sentence (text, _ ("The wrong cells are NaN or infinite."));
  else if (self->kind == FL_PATTERN_BIT)
    fl_text_add_sentence (text, _ ("The same bit, %d, differs throughout."), self->bit);
  add_shape (text, &self->shape, buffer, owners, placement);
  if (self->bit >= 0 && self->kind == self->shape.kind)
    fl_text_add_sentence (text, _ ("Only bit %d differs."), self->bit);
  return g_string_free (text, FALSE);
}
