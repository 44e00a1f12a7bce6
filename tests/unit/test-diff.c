#include "fl-diff.h"

#include <math.h>

static FlGrade
grade_floats (float actual, float expected, FlAllowance allowance, float first, float second)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  FlBuffer buffer = { .element = FL_ELEMENT_FLOAT, .channels = 1, .width = 1, .height = 1 };
  g_auto (FlDiff) diff = { &buffer,
                           g_bytes_new (&actual, 4),
                           g_bytes_new (&expected, 4),
                           allowance,
                           { g_bytes_new (&first, 4), g_bytes_new (&second, 4) } };
  FlGrade grade;

  fl_diff_compute (&diff, pool);
  grade = fl_diff_grade_cell (&diff, 0);
  g_assert_cmpuint (diff.cells_wrong, ==, grade == FL_GRADE_WRONG);
  g_assert_cmpuint (diff.cells_rounding, ==, grade == FL_GRADE_ROUNDING);
  return grade;
}

static float
from_bits (guint32 bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static void
test_exact (void)
{
  const float wrong[][2] = {
    { nextafterf (1, 2), 1 },
    { -0.0f, 0.0f },
    { NAN, 1 },
    { 1, NAN },
    { INFINITY, G_MAXFLOAT },
    { INFINITY, -INFINITY },
    { from_bits (FL_POISON), NAN },
  };

  for (guint i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_cmpint (grade_floats (wrong[i][0], wrong[i][1], FL_ALLOWANCE_NONE, 0, 0), ==,
                     FL_GRADE_WRONG);
  g_assert_cmpint (grade_floats (INFINITY, INFINITY, FL_ALLOWANCE_NONE, 0, 0), ==,
                   FL_GRADE_IDENTICAL);
  g_assert_cmpint (grade_floats (from_bits (0x7fffffff), NAN, FL_ALLOWANCE_NONE, 0, 0), ==,
                   FL_GRADE_ROUNDING);
}

static void
test_allowances (void)
{
  g_assert_cmpint (grade_floats (3, 2, FL_ALLOWANCE_BOUNDS, 1, 3), ==, FL_GRADE_ROUNDING);
  g_assert_cmpint (grade_floats (1, 2, FL_ALLOWANCE_BOUNDS, 1, 3), ==, FL_GRADE_ROUNDING);
  g_assert_cmpint (grade_floats (nextafterf (3, 4), 2, FL_ALLOWANCE_BOUNDS, 1, 3), ==,
                   FL_GRADE_WRONG);
  g_assert_cmpint (grade_floats (nextafterf (1, 0), 2, FL_ALLOWANCE_BOUNDS, 1, 3), ==,
                   FL_GRADE_WRONG);
  g_assert_cmpint (grade_floats (NAN, 2, FL_ALLOWANCE_BOUNDS, -INFINITY, INFINITY), ==,
                   FL_GRADE_WRONG);
  g_assert_cmpint (grade_floats (3, 2, FL_ALLOWANCE_ALTERNATIVES, 1, 3), ==, FL_GRADE_ROUNDING);
  g_assert_cmpint (grade_floats (2.5f, 2, FL_ALLOWANCE_ALTERNATIVES, 1, 3), ==, FL_GRADE_WRONG);
}

/* Whatever the type and the shape, exactly the cells with a flipped bit are wrong. */
static void
test_every_flip_is_found (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (int round = 0; round < 100; round++) {
    FlBuffer buffer = { .element = round % (FL_ELEMENT_DOUBLE + 1),
                        .channels = g_rand_int_range (random, 1, 5),
                        .width = g_rand_int_range (random, 1, 700),
                        .height = g_rand_int_range (random, 1, 200) };
    gsize size = fl_buffer_size (&buffer), cells = fl_buffer_cells (&buffer), count = 0;
    g_autofree guint8 *flipped = g_malloc0 (cells);
    guint8 *actual = g_malloc0 (size);
    g_auto (FlDiff) diff = { &buffer, g_bytes_new_take (actual, size),
                             g_bytes_new_take (g_malloc0 (size), size) };

    for (int i = 0; i < 1 + round % 7; i++) {
      gsize byte = i == 0 ? size - 1 : (gsize) g_rand_int_range (random, 0, (int) size);

      actual[byte] |= 1 << g_rand_int_range (random, 0, 8);
      count += !flipped[byte / fl_buffer_cell_size (&buffer)];
      flipped[byte / fl_buffer_cell_size (&buffer)] = FL_GRADE_WRONG;
    }
    fl_diff_compute (&diff, pool);
    g_assert_cmpuint (diff.cells_wrong, ==, count);
    g_assert_cmpmem (fl_block_data (diff.grades), cells, flipped, cells);
    g_assert_true (flipped + diff.first_wrong_cell == memchr (flipped, FL_GRADE_WRONG, cells));
  }
}

enum {
  FLOAT_CELLS = 3000,
  FLOAT_VALUES = 4 * FLOAT_CELLS
};

static GBytes *
make_floats (GRand *random, const float *near, double reach)
{
  const float odd[] = { 0, -0.0f, NAN, -NAN, from_bits (FL_POISON), INFINITY, -INFINITY, 1e-44f };
  float *values = g_new (float, FLOAT_VALUES);

  for (guint i = 0; i < FLOAT_VALUES; i++) {
    values[i] = near != NULL ? near[i] : 0;
    if (g_rand_boolean (random))
      values[i] += (float) (reach * g_rand_double_range (random, -1, 1));
    if (g_rand_int_range (random, 0, 8) == 0)
      values[i] = odd[g_rand_int_range (random, 0, G_N_ELEMENTS (odd))];
  }
  return g_bytes_new_take (values, FLOAT_VALUES * sizeof *values);
}

static void
assert_follows_general_rules (const FlDiff *diff)
{
  guint channels = diff->buffer->channels;
  g_autofree double *scales = fl_diff_measure_scales (diff);
  guint64 n_slight = 0;

  for (gsize cell = 0; cell < fl_buffer_cells (diff->buffer); cell++) {
    gsize worst = cell * channels + fl_diff_worst_channel (diff, cell);
    guint64 expected =
        fl_element_distance (FL_ELEMENT_FLOAT, fl_diff_load (diff, diff->actual, worst),
                             fl_diff_load (diff, diff->expected, worst));
    gboolean is_wrong = fl_diff_grade_element (diff, worst) == FL_GRADE_WRONG;
    float distance;

    fl_diff_measure_wrong (diff, cell, 1, &distance);
    g_assert_cmpint (fl_diff_grade_cell (diff, cell), ==, fl_diff_grade_element (diff, worst));
    g_assert_cmpfloat (distance, ==, is_wrong ? (float) expected : 0);
    n_slight += is_wrong && fl_diff_is_slight (diff, scales, cell);
  }
  g_assert_cmpuint (n_slight, >, 0);
  g_assert_cmpuint (fl_diff_count_slight (diff), ==, n_slight);
}

/* Loops over plain floats take a quicker way than the functions for one value do. */
static void
test_floats_agree_with_the_general_rules (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (FlPool) pool = fl_pool_new ();
  const FlAllowance allowances[] = { FL_ALLOWANCE_NONE, FL_ALLOWANCE_TOLERANCE,
                                     FL_ALLOWANCE_BOUNDS };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (allowances); i++) {
    FlBuffer buffer = { .element = FL_ELEMENT_FLOAT,
                        .channels = 1 + i % 4,
                        .height = 1,
                        .allowance = allowances[i / 4] };
    g_auto (FlDiff) diff = { .buffer = &buffer, .allowance = buffer.allowance };

    buffer.width = FLOAT_VALUES / buffer.channels;
    diff.expected = make_floats (random, NULL, 1);
    diff.actual = make_floats (random, fl_block_data (diff.expected), 0.01);
    diff.permitted[0] = make_floats (random, fl_block_data (diff.expected), 0.01);
    diff.permitted[1] = make_floats (random, fl_block_data (diff.expected), 0.01);
    fl_diff_compute (&diff, pool);
    assert_follows_general_rules (&diff);
  }
}

static void
test_distance (void)
{
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_FLOAT, 0x3f800000, 0x3f7fffff), ==, 1);
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_FLOAT, 0x80000001, 0x00000001), ==, 2);
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_FLOAT, 0x7fc00000, 0), ==, G_MAXUINT64);
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_CHAR, 0xff, 0x01), ==, 2);
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_UCHAR, 0xff, 0x01), ==, 254);
  g_assert_cmpuint (fl_element_distance (FL_ELEMENT_LONG, G_MAXINT64, (guint64) G_MININT64), ==,
                    G_MAXUINT64);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diff/exact", test_exact);
  g_test_add_func ("/diff/allowances", test_allowances);
  g_test_add_func ("/diff/every-flip-is-found", test_every_flip_is_found);
  g_test_add_func ("/diff/floats", test_floats_agree_with_the_general_rules);
  g_test_add_func ("/diff/distance", test_distance);
  return g_test_run ();
}
