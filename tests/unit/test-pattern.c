/* Patterns are drawn at random sizes, periods and offsets, and must be read back. */
#include "fl-bit-stats.h"
#include "fl-pattern.h"

#include <math.h>

#define TRIALS 200
#define RIGHT_VALUE 1.5f

static const char *const kind_ids[] = {
  [FL_PATTERN_STRIPES] = "stripes",
  [FL_PATTERN_BLOCKS] = "blocks",
  [FL_PATTERN_NOISE] = "noise",
  [FL_PATTERN_ISOLATED] = "isolated",
  [FL_PATTERN_EDGE] = "edge",
  [FL_PATTERN_UNWRITTEN] = "unwritten",
  [FL_PATTERN_BIT] = "bit",
  [FL_PATTERN_NON_FINITE] = "non-finite",
  [FL_PATTERN_EVERYWHERE] = "everywhere",
};

typedef struct {
  GRand *random;
  FlBuffer buffer;
  float *values;
  FlShape drawn;
} Sheet;

static guint
roll (Sheet *self, guint least, guint most)
{
  return g_rand_int_range (self->random, (int) least, (int) most + 1);
}

static void
spoil (Sheet *self, guint left, guint top, guint width, guint height, double density)
{
  for (guint y = top; y < MIN (top + height, self->buffer.height); y++)
    for (guint x = left; x < MIN (left + width, self->buffer.width); x++)
      if (g_rand_double (self->random) < density)
        self->values[y * self->buffer.width + x] = g_rand_double_range (self->random, 2, 1000);
}

static void
draw_stripes (Sheet *self)
{
  gboolean columns = g_rand_boolean (self->random);
  guint width = self->buffer.width, height = self->buffer.height;
  guint period = roll (self, 2, (columns ? width : height) / 4);
  guint thickness = roll (self, 1, MAX (period / 3, 1));
  guint offset = roll (self, 0, period - thickness);

  for (guint line = offset; line < (columns ? width : height); line += period)
    spoil (self, columns ? line : 0, columns ? 0 : line, columns ? thickness : width,
           columns ? height : thickness, 0.98);
  self->drawn = (FlShape){ .direction = columns ? FL_STRIPES_COLUMNS : FL_STRIPES_ROWS,
                           .period = period,
                           .offset = offset };
}

static void
draw_blocks (Sheet *self)
{
  guint side = 4 << roll (self, 0, 2),
        shift = g_rand_boolean (self->random) ? roll (self, 1, 3) : 0;

  for (guint count = roll (self, 1, 6); count > 0; count--)
    spoil (self, shift + side * roll (self, 0, self->buffer.width / side - 1),
           shift + side * roll (self, 0, self->buffer.height / side - 1), side, side, 1);
}

static void
draw_noise (Sheet *self)
{
  guint width = roll (self, 24, self->buffer.width), height = roll (self, 24, self->buffer.height);

  spoil (self, roll (self, 0, self->buffer.width - width),
         roll (self, 0, self->buffer.height - height), width, height,
         g_rand_double_range (self->random, 0.04, 0.5));
}

static void
draw_edge (Sheet *self)
{
  guint width = self->buffer.width, height = self->buffer.height;
  guint depth = roll (self, 1, 5), sides = roll (self, 1, 15);

  spoil (self, 0, 0, depth, height, sides & 1);
  spoil (self, width - depth, 0, depth, height, sides & 2);
  spoil (self, 0, 0, width, depth, sides & 4);
  spoil (self, 0, height - depth, width, depth, sides & 8);
}

static void
replace_spoilt (Sheet *self, FlPatternKind kind)
{
  guint32 bits;

  memcpy (&bits, &(float){ kind == FL_PATTERN_BIT ? RIGHT_VALUE : INFINITY }, sizeof bits);
  if (kind == FL_PATTERN_BIT)
    bits ^= 1u << roll (self, 0, 29);
  if (kind == FL_PATTERN_UNWRITTEN)
    bits = FL_POISON;
  for (gsize i = 0; i < fl_buffer_cells (&self->buffer); i++)
    if (self->values[i] != RIGHT_VALUE)
      memcpy (&self->values[i], &bits, sizeof bits);
}

static void
draw (Sheet *self, FlPatternKind kind)
{
  guint width = self->buffer.width, height = self->buffer.height;

  if (kind == FL_PATTERN_STRIPES)
    draw_stripes (self);
  else if (kind == FL_PATTERN_BLOCKS)
    draw_blocks (self);
  else if (kind == FL_PATTERN_EDGE)
    draw_edge (self);
  else if (kind == FL_PATTERN_EVERYWHERE)
    spoil (self, 0, 0, width, height, g_rand_double_range (self->random, 0.9, 1.1));
  else if (kind == FL_PATTERN_ISOLATED)
    for (guint count = roll (self, 1, 6); count > 0; count--)
      spoil (self, roll (self, 0, width - 1), roll (self, 0, height - 1), 1, 1, 1);
  else
    draw_noise (self);
  if (kind == FL_PATTERN_UNWRITTEN || kind == FL_PATTERN_BIT || kind == FL_PATTERN_NON_FINITE)
    replace_spoilt (self, kind);
}

static GBytes *
right_values (const FlBuffer *buffer)
{
  float *values = g_malloc (fl_buffer_size (buffer));

  for (gsize i = 0; i < fl_buffer_cells (buffer); i++)
    values[i] = RIGHT_VALUE;
  return g_bytes_new_take (values, fl_buffer_size (buffer));
}

static gboolean
is_read_rightly (GRand *random, FlPatternKind kind)
{
  Sheet sheet = { random, { .element = FL_ELEMENT_FLOAT, .channels = 1 } };
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_auto (FlDiff) diff = { &sheet.buffer };
  FlPattern pattern;

  sheet.buffer.width = roll (&sheet, 40, 300);
  sheet.buffer.height = roll (&sheet, 40, 300);
  diff.actual = right_values (&sheet.buffer);
  diff.expected = right_values (&sheet.buffer);
  sheet.values = fl_block_data (diff.actual);
  draw (&sheet, kind);
  fl_diff_compute (&diff, pool);
  pattern = fl_pattern_read (&diff);
  return pattern.kind == kind &&
         (kind != FL_PATTERN_STRIPES || (pattern.shape.direction == sheet.drawn.direction &&
                                         pattern.shape.period == sheet.drawn.period &&
                                         pattern.shape.offset == sheet.drawn.offset));
}

static void
test_generated (gconstpointer data)
{
  FlPatternKind kind = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) random = g_rand_new_with_seed (kind);
  guint right = 0;

  g_assert_cmpstr (fl_pattern_kinds[kind].id, ==, kind_ids[kind]);
  for (guint trial = 0; trial < TRIALS; trial++)
    right += is_read_rightly (random, kind);
  g_test_message ("%u of %u right", right, TRIALS);
  g_assert_cmpuint (right, >=, TRIALS * 95 / 100);
}

static void
test_work_items_are_named_only_if_known (void)
{
  FlBuffer buffer = { .element = FL_ELEMENT_FLOAT, .channels = 1, .width = 64, .height = 64 };
  g_auto (FlDiff) diff = { &buffer, right_values (&buffer), right_values (&buffer) };
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autofree char *known = NULL, *unknown = NULL;
  FlPattern pattern;

  for (gsize i = 3; i < fl_buffer_cells (&buffer); i += 8)
    ((float *) fl_block_data (diff.actual))[i] = (float) i;
  fl_diff_compute (&diff, pool);
  pattern = fl_pattern_read (&diff);
  known = fl_pattern_describe (&pattern, &buffer, &(FlOwners){ FL_OWNER_COLUMN, 0, { 16 } }, NULL);
  unknown = fl_pattern_describe (&pattern, &buffer, &(FlOwners){ 0 }, NULL);
  g_assert_nonnull (strstr (known, "% 8 = 3"));
  g_assert_null (strstr (unknown, "item"));
}

static void
test_sentences (void)
{
  static const struct {
    FlShape shape;
    const char *text;
  } rows[] = {
    { { FL_PATTERN_EDGE, 128, .edges[FL_EDGE_RIGHT] = 2 },
      "Only the right edge is wrong, to a depth of 2." },
    { { FL_PATTERN_EDGE, 190, .edges = { 1, 0, 0, 2 } },
      "Only the edge is wrong, to a depth of 1 on the left, 0 on the right, 0 at the top and 2 at "
      "the bottom." },
    { { FL_PATTERN_BLOCKS, 64, 16, 23, 0, 7, .grid_x = 8, .grid_y = 8 },
      "Solid blocks, all within one work-group. The errors lie between (16, 0) and (23, 7)." },
    { { FL_PATTERN_BLOCKS, 128, 8, 23, 0, 7, .grid_x = 8, .grid_y = 8 },
      "Solid blocks, not aligned to work-groups. The errors lie between (8, 0) and (23, 7)." },
  };
  FlBuffer buffer = { .element = FL_ELEMENT_FLOAT, .channels = 1, .width = 64, .height = 64 };
  FlOwners owners = { .kind = FL_OWNER_GRID, .group_size = { 16, 16 } };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) {
    FlPattern pattern = { .kind = rows[i].shape.kind, .shape = rows[i].shape, .bit = -1 };
    g_autofree char *text = fl_pattern_describe (&pattern, &buffer, &owners, NULL);

    g_assert_cmpstr (text, ==, rows[i].text);
  }
}

static void
test_groups_of_unknown_size (void)
{
  FlBuffer buffer = { .element = FL_ELEMENT_FLOAT, .channels = 1, .width = 64, .height = 64 };
  FlPattern pattern = { FL_PATTERN_BLOCKS, { FL_PATTERN_BLOCKS, 64, 0, 7, 0, 7 }, .bit = -1 };

  for (FlOwnerKind kind = FL_OWNER_CELL; kind <= FL_OWNER_MODULO; kind++)
    for (guint side = 0; side <= 1; side++) {
      FlOwners owners = { .kind = kind, .items = 64, .group_size = { side, side } };
      g_autofree char *text = fl_pattern_describe (&pattern, &buffer, &owners, NULL);

      g_assert_cmpstr (text, ==, "Solid blocks. The errors lie between (0, 0) and (7, 7).");
    }
}

static void
test_reading_of_bits (void)
{
  static const struct {
    guint32 flipped;
    gboolean rotates, moves;
    const char *words;
  } cases[] = {
    { 1 << 9, FALSE, TRUE, "data line" },
    { 1, FALSE, FALSE, "weak memory cell" },
    { 0x5a5a5a5a, TRUE, TRUE, "addressing" },
    { 1, TRUE, TRUE, "too hot" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *advised = NULL, *plain = NULL;
    FlBitStats stats = { 0 };

    for (guint64 n = 0; n < 8; n++) {
      guint32 actual = cases[i].flipped << (cases[i].rotates ? n : 0);

      fl_bit_stats_add (&stats, &(FlMemoryError){ cases[i].moves ? 4 * n : 0, 0, actual, actual });
    }
    advised = fl_bit_stats_read (&stats, TRUE);
    plain = fl_bit_stats_read (&stats, FALSE);
    g_assert_nonnull (strstr (advised, cases[i].words));
    g_assert_null (strstr (plain, cases[i].words));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint kind = 0; kind < G_N_ELEMENTS (kind_ids); kind++) {
    g_autofree char *path = g_strconcat ("/pattern/generated/", kind_ids[kind], NULL);

    g_test_add_data_func (path, GUINT_TO_POINTER (kind), test_generated);
  }
  g_test_add_func ("/pattern/work-items", test_work_items_are_named_only_if_known);
  g_test_add_func ("/pattern/sentences", test_sentences);
  g_test_add_func ("/pattern/groups-of-unknown-size", test_groups_of_unknown_size);
  g_test_add_func ("/pattern/reading-of-bits", test_reading_of_bits);
  return g_test_run ();
}
