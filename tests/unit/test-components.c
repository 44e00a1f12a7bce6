#include "fl-buffer-frame.h"
#include "fl-buffer-paint.h"
#include "fl-case-workload.h"
#include "fl-outputs.h"
#include "fl-snapshot.h"
#include "fl-table.h"

#include <math.h>

typedef struct {
  float position[4];
  guint8 kind;
  gint32 count;
  guint8 end[8];
} Body;

static FlBuffer *
new_bodies (void)
{
  const FlField fields[] = {
    { "position", { FL_ELEMENT_FLOAT, 4, .padded = TRUE }, G_STRUCT_OFFSET (Body, position) },
    { "kind", { FL_ELEMENT_UCHAR, 1 }, G_STRUCT_OFFSET (Body, kind) },
    { "count", { FL_ELEMENT_INT, 1 }, G_STRUCT_OFFSET (Body, count) },
  };
  const FlStruct *layout =
      fl_struct_intern ("Body", sizeof (Body), fields, G_N_ELEMENTS (fields), NULL);
  FlBuffer *buffer = fl_buffer_new ("bodies", FL_ELEMENT_UCHAR, 1, 1, 1);

  fl_buffer_set_type (buffer, fl_struct_get_type (layout));
  buffer->use = FL_USE_OUTPUT;
  return buffer;
}

static FlBuffer *
new_image (const char *order, const char *type, guint width, guint height)
{
  FlBuffer *buffer = fl_buffer_new ("image", FL_ELEMENT_UCHAR, 1, width, height);
  FlImageFormat format;

  g_assert_true (fl_image_format_parse (order, type, &format, NULL));
  fl_buffer_set_image (buffer, FL_IMAGE_2D, format);
  buffer->use = FL_USE_OUTPUT;
  return buffer;
}

/* The name of the component that is wrong in the first wrong cell; NULL if there is none. */
static char *
find_wrong (const FlBuffer *buffer, const void *actual, const void *expected, guint64 *slight)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (GBytes) got = g_bytes_new (actual, fl_buffer_size (buffer));
  g_autoptr (GBytes) wanted = g_bytes_new (expected, fl_buffer_size (buffer));
  g_auto (FlDiff) diff = fl_output_diff (buffer, got, &(FlResults){ .expected = wanted }, pool);

  if (slight != NULL)
    *slight = fl_diff_count_slight (&diff);
  if (diff.cells_wrong == 0)
    return NULL;
  return fl_buffer_name_component (buffer, fl_diff_worst_channel (&diff, diff.first_wrong_cell));
}

static void
test_each_byte_of_a_struct (void)
{
  static const char *const owners[sizeof (Body) / 4] = { "position.x", "position.y", "position.z",
                                                         NULL,         "kind",       "count" };
  g_autoptr (FlBuffer) buffer = new_bodies ();
  const Body expected = { .position = { 1, 2, 3 }, .kind = 4, .count = 5 };

  for (gsize at = 0; at < sizeof (Body); at++) {
    gboolean is_after_kind =
        at > G_STRUCT_OFFSET (Body, kind) && at < G_STRUCT_OFFSET (Body, count);
    g_autofree char *wrong = NULL;
    guint8 actual[sizeof (Body)];

    memcpy (actual, &expected, sizeof actual);
    actual[at] ^= 1;
    wrong = find_wrong (buffer, actual, &expected, NULL);
    g_assert_cmpstr (wrong, ==, is_after_kind ? NULL : owners[at / 4]);
  }
}

static void
test_only_floats_of_a_struct_round (void)
{
  g_autoptr (FlBuffer) buffer = new_bodies ();
  const Body expected = { .position = { 1, 2, 3 }, .count = 5 };
  const Body rounded = { .position = { 1, 2.0000002f, 3 }, .count = 5 };
  const Body miscounted = { .position = { 1, 2, 3 }, .count = 6 };
  g_autofree char *wrong = NULL;
  guint64 slight;

  g_free (find_wrong (buffer, &rounded, &expected, &slight));
  g_assert_cmpuint (slight, ==, 1);
  g_free (find_wrong (buffer, &miscounted, &expected, &slight));
  g_assert_cmpuint (slight, ==, 0);

  buffer->allowance = FL_ALLOWANCE_TOLERANCE;
  buffer->tolerance.ulp = 4;
  g_assert_null (find_wrong (buffer, &rounded, &expected, NULL));
  wrong = find_wrong (buffer, &miscounted, &expected, NULL);
  g_assert_cmpstr (wrong, ==, "count");
}

static void
test_each_bit_of_a_packed_pixel (void)
{
  static const char *const owners[] = { "b", "g", "r", NULL };
  g_autoptr (FlBuffer) buffer = new_image ("RGB", "UNORM_SHORT_555", 1, 1);
  const guint16 expected = 0x1234;

  for (guint bit = 0; bit < 16; bit++) {
    guint16 actual = expected ^ 1 << bit;
    guint64 slight;
    g_autofree char *wrong = find_wrong (buffer, &actual, &expected, &slight);

    g_assert_cmpstr (wrong, ==, owners[bit / 5]);
    g_assert_cmpuint (slight, ==, bit < 15 && bit % 5 == 0);
  }
}

static void
test_row_padding_is_ignored (void)
{
  g_autoptr (FlBuffer) buffer = new_image ("RG", "UNSIGNED_INT8", 2, 2);
  const guint8 expected[8] = { 0 };
  g_autofree char *wrong = NULL;

  buffer->image.from_buffer = TRUE;
  buffer->image.unused_columns = 1;
  g_assert_null (find_wrong (buffer, (guint8[]){ 0, 0, 1, 1, 0, 0, 1, 1 }, expected, NULL));
  wrong = find_wrong (buffer, (guint8[]){ 0, 0, 1, 1, 0, 1, 1, 1 }, expected, NULL);
  g_assert_cmpstr (wrong, ==, "g");
}

static guint32
paint_pixel (const char *order, const char *type, const void *pixel)
{
  g_autoptr (FlBuffer) buffer = new_image (order, type, 1, 1);
  FlBufferPainting painting = { .buffer = buffer,
                                .values = pixel,
                                .expected = pixel,
                                .columns = 1,
                                .rows = 1,
                                .picture_width = 1,
                                .picture_height = 1 };
  guint32 colour;

  fl_buffer_paint (&painting, &colour);
  return colour & 0xffffff;
}

static void
test_images_keep_their_colours (void)
{
  const guint8 bytes[] = { 0x10, 0x80, 0xf0, 0xff };

  g_assert_cmphex (paint_pixel ("RGBA", "UNORM_INT8", bytes), ==, 0x1080f0);
  g_assert_cmphex (paint_pixel ("BGRA", "UNORM_INT8", bytes), ==, 0xf08010);
  g_assert_cmphex (paint_pixel ("ARGB", "UNSIGNED_INT8", bytes), ==, 0x80f0ff);
  g_assert_cmphex (paint_pixel ("R", "UNORM_INT8", bytes), ==, 0x101010);
  g_assert_cmphex (paint_pixel ("RGB", "UNORM_SHORT_565", &(guint16){ 0xf81f }), ==, 0xff00ff);
  g_assert_cmphex (paint_pixel ("RGBA", "FLOAT", (float[]){ 0.25f, 0.5f, 1.25f, 1 }), ==, 0x4080ff);
}

/* The ramp runs from dark blue to nearly white, so its green tells the level. */
static void
test_outliers_leave_the_scale_to_the_rest (void)
{
  static const struct {
    float outlier;
    guint count;
    guint levels;
  } trials[] = {
    { 1e30f, 1, 256 },        { -1e30f, 1, 256 }, { INFINITY, 1, 256 },
    { G_MAXFLOAT, 100, 256 }, { 1e30f, 1, 2 },
  };
  g_autoptr (FlBuffer) buffer = fl_buffer_new ("ramp", FL_ELEMENT_FLOAT, 1, 512, 1);
  float values[512];
  guint32 pixels[512];
  FlBufferPainting painting = { .buffer = buffer,
                                .values = values,
                                .expected = values,
                                .columns = 512,
                                .rows = 1,
                                .picture_width = 512,
                                .picture_height = 1 };

  for (guint i = 0; i < G_N_ELEMENTS (trials); i++) {
    for (guint cell = 0; cell < 512; cell++)
      values[cell] =
          cell < 512 - trials[i].count ? (float) (cell % trials[i].levels) : trials[i].outlier;
    fl_buffer_paint (&painting, pixels);
    g_assert_cmpuint (pixels[0] >> 8 & 0xff, <, 0x40);
    g_assert_cmpuint (pixels[255] >> 8 & 0xff, >, 0xd0);
  }
}

static void
check_layout (const FlBuffer *buffer, guint components, guint most_across)
{
  FlCheck check = { .diff.buffer = buffer };
  FlTable table = fl_table_lay_out (&check, most_across);
  gsize count = 0;

  for (FlTablePlace place = { 0 }; place.row < table.rows; place.row++) {
    for (place.column = 0; place.column < table.columns; place.column++) {
      FlCell cell = fl_table_get_cell (&table, place);

      if (cell.check == NULL)
        continue;
      count++;
      g_assert_cmpuint (cell.channel, <, components);
      g_assert_cmpint (fl_table_locate (&table, &cell).row, ==, place.row);
      g_assert_cmpint (fl_table_locate (&table, &cell).column, ==, place.column);
    }
  }
  g_assert_cmpuint (count, ==, fl_buffer_cells (buffer) * components);
}

static void
test_each_value_has_one_place (void)
{
  g_autoptr (FlBuffer) bodies = new_bodies ();
  const struct {
    FlType type;
    guint components;
  } types[] = { { { FL_ELEMENT_INT, 1 }, 1 },
                { { FL_ELEMENT_FLOAT, 4, TRUE }, 3 },
                { { FL_ELEMENT_UCHAR, 16 }, 16 },
                { fl_buffer_get_type (bodies), 5 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (16);

  for (guint i = 0; i < 400; i++) {
    guint width = i < 8 ? 1 : g_rand_int_range (random, 1, 200);
    guint height = i / 4 % 2 == 0 ? 1 : g_rand_int_range (random, 1, 6);
    g_autoptr (FlBuffer) buffer = fl_buffer_new ("b", FL_ELEMENT_INT, 1, width, height);

    fl_buffer_set_type (buffer, types[i % 4].type);
    buffer->row_cells = i % 3 == 0 ? g_rand_int_range (random, 1, 20) : 0;
    check_layout (buffer, types[i % 4].components, g_rand_int_range (random, 1, 17));
  }
}

static void
test_differences_of_longs_are_exact (void)
{
  static const gint64 actual[] = { G_MAXINT64 - 1, G_MININT64, -5, G_MININT64 + 1 };
  static const gint64 expected[] = { G_MAXINT64, G_MAXINT64, -5, G_MININT64 };
  g_autoptr (FlBuffer) buffer = fl_buffer_new ("b", FL_ELEMENT_LONG, 1, 2, 2);
  g_auto (FlDiff) diff = { .buffer = buffer,
                           .actual = g_bytes_new (actual, sizeof actual),
                           .expected = g_bytes_new (expected, sizeof expected) };
  FlCheck check = { .diff = diff };
  FlTable table = fl_table_lay_out (&check, 1);
  g_autofree char *text = fl_table_to_text (&table, (FlSides){ 1, { FL_SIDE_DIFFERENCE } },
                                            (FlTablePlace){ 0, 0 }, (FlTablePlace){ 1, 1 });

  g_assert_cmpstr (text, ==, "-1\t-18446744073709551615\n0\t+1");
}

static void
test_a_grey_that_equals_the_poison_is_a_value (void)
{
  static const guint8 actual[] = { 0xad, 0xad, 0xad, 0xad, 0xad, 0, 0, 0, 0xad, 0xad, 0xad, 0xad };
  static const guint8 expected[] = { 0xad, 0xad, 0xad, 0xad, 1, 0, 0, 0, 1, 1, 1, 1 };
  g_autoptr (FlBuffer) buffer = fl_buffer_new ("b", FL_ELEMENT_UCHAR, 1, sizeof actual, 1);
  g_auto (FlDiff) diff = { .buffer = buffer,
                           .actual = g_bytes_new (actual, sizeof actual),
                           .expected = g_bytes_new (expected, sizeof expected) };
  FlCheck check = { .diff = diff };

  for (gsize i = 0; i < sizeof actual; i++)
    g_assert_cmpint (fl_cell_shows_poison (&(FlCell){ &check, i }, TRUE), ==, i >= 8);
}

static void
test_a_launch_is_captioned_with_its_own_name (void)
{
  g_autoptr (FlCase) work = fl_case_new ("");
  FlBuffer *buffer = fl_case_add_buffer (work, "sums", FL_ELEMENT_INT, 1, 4, 1);
  g_autoptr (FlDeviceInfo) device = fl_device_info_new (g_variant_new ("a{sv}", NULL));
  g_autoptr (FlSimulation) simulation = NULL;
  g_autoptr (FlFrame) whole = NULL;
  g_autoptr (FlFrame) before = NULL;
  g_autofree char *of_whole = NULL;
  g_autofree char *of_buffer = NULL;

  work->title = g_strdup ("reduce, launch 7");
  buffer->use = FL_USE_OUTPUT;
  fl_buffer_define (buffer);
  simulation = fl_case_simulation_new (&fl_case_workload, work, NULL);
  whole = fl_frame_new (simulation, device);
  whole->work = fl_case_ref (work);
  before = fl_buffer_frame_new_before (whole, 0, NULL);

  of_whole = fl_snapshot_describe_subject (whole);
  of_buffer = fl_snapshot_describe_subject (before);
  g_assert_cmpstr (of_whole, ==, "reduce, launch 7");
  g_assert_cmpstr (of_buffer, ==, "reduce, launch 7: sums");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/components/each-byte-of-a-struct", test_each_byte_of_a_struct);
  g_test_add_func ("/components/only-floats-of-a-struct-round", test_only_floats_of_a_struct_round);
  g_test_add_func ("/components/each-bit-of-a-packed-pixel", test_each_bit_of_a_packed_pixel);
  g_test_add_func ("/components/row-padding-is-ignored", test_row_padding_is_ignored);
  g_test_add_func ("/components/images-keep-their-colours", test_images_keep_their_colours);
  g_test_add_func ("/components/outliers-leave-the-scale-to-the-rest",
                   test_outliers_leave_the_scale_to_the_rest);
  g_test_add_func ("/table/each-value-has-one-place", test_each_value_has_one_place);
  g_test_add_func ("/table/differences-of-longs-are-exact", test_differences_of_longs_are_exact);
  g_test_add_func ("/table/a-grey-that-equals-the-poison-is-a-value",
                   test_a_grey_that_equals_the_poison_is_a_value);
  g_test_add_func ("/table/a-launch-is-captioned-with-its-own-name",
                   test_a_launch_is_captioned_with_its_own_name);
  return g_test_run ();
}
