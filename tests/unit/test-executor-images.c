/* Images and samplers in an executor, on every CPU driver. */
#include "devices.h"
#include "fl-component.h"
#include "fl-executor.h"
#include "fl-plant.h"
#include "fl-worker-cache.h"

static FlWaitOptions wait = { .timeout_seconds = 120 };

/* The options give it TYPE, AT, and the letters that end the names of the image functions. */
static const char copy_source[] =
    "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
    "#define JOIN(a, b) a##b\n"
    "#define CALL(name, letters) JOIN (name, letters)\n"
    "kernel void copy (read_only TYPE from, write_only TYPE to) {\n"
    "  int x = get_global_id (0), y = get_global_id (1), z = get_global_id (2);\n"
    "  CALL (write_image, LETTERS) (to, AT, CALL (read_image, LETTERS) (from, AT));\n"
    "}\n";

static FlImageFormat
format_of (const char *order, const char *type)
{
  FlImageFormat format;

  g_assert_true (fl_image_format_parse (order, type, &format, NULL));
  return format;
}

static FlBuffer *
add_image (FlCase *work, const char *name, FlImageType type, FlImageFormat format,
           const guint size[3])
{
  guint dimensions = fl_image_types[type].dimensions;
  guint rows = dimensions > 1 ? size[1] : 1;
  guint slices = dimensions > 2 ? size[2] : 1;
  FlBuffer *image = fl_case_add_buffer (work, name, FL_ELEMENT_UCHAR, 1, size[0], rows * slices);

  image->image.slices = slices;
  fl_buffer_set_image (image, type, format);
  return image;
}

/* Values that every format holds exactly, and that differ from pixel to pixel. */
static void
define_pixels (FlBuffer *image)
{
  void *values = fl_buffer_define (image);

  for (gsize i = 0; i < fl_buffer_elements (image); i++)
    fl_element_store (image->element, values, i,
                      fl_element_from_double (image->element, 1 + i * 7 % 113));
}

static FlCase *
make_copy_case (FlImageType type, FlImageFormat format, const guint size[3])
{
  static const char *const coordinates[] = { NULL, "x", "(int2)(x,y)", "(int4)(x,y,z,0)" };
  static const char *const letters[] = {
    "f", "f", [FL_CHANNEL_SIGNED] = "i", [FL_CHANNEL_UNSIGNED] = "ui", "f"
  };
  FlCase *work = fl_case_new (copy_source);
  FlLaunch *launch = fl_case_add_launch (work, "copy");
  guint dimensions = fl_image_types[type].dimensions;

  fl_case_add_option (work, "-DTYPE=%s -DAT=%s -DLETTERS=%s", fl_image_types[type].type_name,
                      coordinates[dimensions], letters[format.type->class]);
  define_pixels (add_image (work, "from", type, format, size));
  add_image (work, "to", type, format, size)->use = FL_USE_OUTPUT;
  fl_launch_reset (launch, "copy", size[0], 1);
  for (guint i = 1; i < dimensions; i++)
    fl_launch_add_dimension (launch, size[i], 1);
  fl_launch_add_image (launch, 0);
  fl_launch_add_image (launch, 1);
  return work;
}

static FlReadback *
run (const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlExecutor) executor = fl_executor_new (device, work, mode, &wait, &error);
  FlReadback *readback;

  g_assert_no_error (error);
  readback = fl_executor_run (executor, work, &error);
  g_assert_no_error (error);
  return readback;
}

static gboolean
copies (const FlDeviceInfo *device, FlImageType type, FlImageFormat format)
{
  g_autoptr (FlCase) work = make_copy_case (type, format, (guint[]){ 7, 5, 3 });
  g_autoptr (FlReadback) readback = run (device, work, FL_EXECUTOR_SUSPECT);
  GBytes *contents = fl_case_buffer (work, 0)->contents;

  g_assert_true (g_bytes_equal (readback->values[0], contents));
  g_assert_null (readback->guards[1][0]);
  if (g_bytes_equal (readback->values[1], contents))
    return TRUE;
  g_test_message ("%s %s %s differs", fl_image_types[type].id, format.order->name,
                  format.type->name);
  return FALSE;
}

static void
test_every_type (gconstpointer name)
{
  guint n_wrong = 0;

  for (FlImageType type = FL_IMAGE_1D; type < FL_N_IMAGE_TYPES; type++)
    n_wrong += !copies (find_device (name), type, format_of ("RGBA", "UNORM_INT8"));
  g_assert_cmpuint (n_wrong, ==, 0);
}

static gboolean
is_known_to_fail (const char *driver, FlImageFormat format)
{
  const char *channels = format.order->channels;

  /* PoCL 3.1 miscopies half images of one channel. */
  if (g_str_equal (driver, "pocl"))
    return format.type->element == FL_ELEMENT_HALF && strlen (channels) == 1;
  /* Oclgrind gives an x no room; see test_what_a_device_lacks(). */
  return g_str_equal (driver, "oclgrind") && strchr (channels, 'x') != NULL;
}

static void
test_every_format (gconstpointer name)
{
  const FlDeviceInfo *device = find_device (name);
  FlWorker *worker = fl_worker_cache_take (wait.cache, device, &wait, NULL);
  g_autoptr (GArray) formats =
      fl_worker_list_image_formats (worker, FL_IMAGE_2D, FL_IMAGE_READ_AND_WRITTEN, NULL);
  guint n_right = 0;
  guint n_wrong = 0;

  fl_worker_cache_give_back (wait.cache, worker);
  for (guint i = 0; i < formats->len; i++) {
    FlImageFormat format = g_array_index (formats, FlImageFormat, i);

    if (is_known_to_fail (name, format))
      continue;
    if (copies (device, FL_IMAGE_2D, format))
      n_right++;
    else
      n_wrong++;
  }
  g_assert_cmpuint (n_right, >=, 11); /* OpenCL 1.2 requires so many. */
  g_assert_cmpuint (n_wrong, ==, 0);
}

static void
test_an_image_shares_its_buffer (gconstpointer name)
{
  g_autoptr (FlCase) work = make_copy_case (
      FL_IMAGE_1D_BUFFER, format_of ("RGBA", "UNSIGNED_INT32"), (guint[]){ 7, 1, 1 });
  g_autoptr (FlReadback) readback = NULL;
  FlLaunch *launch = fl_case_add_launch (work, "mark");

  g_ptr_array_add (work->programs,
                   fl_program_new ("marker", "kernel void mark (global uint *p) { p[9] = 999; }"));
  launch->program = 1;
  fl_launch_add_output (launch, 0);
  g_ptr_array_add (work->launches, fl_launch_copy (fl_case_launch (work, 0)));
  readback = run (find_device (name), work, FL_EXECUTOR_SUSPECT);
  g_assert_cmpuint (fl_element_load (FL_ELEMENT_UINT, fl_block_data (readback->values[1]), 9), ==,
                    999);
  g_assert_true (g_bytes_equal (readback->values[0], readback->values[1]));
}

static void
test_poison (void)
{
  g_autoptr (FlCase) work =
      make_copy_case (FL_IMAGE_2D, format_of ("RGBA", "FLOAT"), (guint[]){ 7, 5, 1 });

  fl_case_launch (work, 0)->global_size[1] = 4;
  for (FlExecutorMode mode = FL_EXECUTOR_SUSPECT; mode <= FL_EXECUTOR_REFERENCE; mode++) {
    g_autoptr (FlReadback) readback = run (find_device ("oclgrind"), work, mode);
    const guint32 *values = fl_block_data (readback->values[1]);

    for (guint i = 0; i < 7 * 5 * 4; i++)
      g_assert_cmpint (values[i] == 0xffbadead, ==, i >= 7 * 4 * 4);
    g_assert_cmpuint (readback->unwritten[1], ==, mode == FL_EXECUTOR_REFERENCE ? 7 : 0);
  }
}

/* A row of the pixels 1, 2, 3 and 4 is read at one place. */
static FlCase *
make_sampling_case (FlSampler sampler, float place)
{
  FlCase *work = fl_case_new (
      "kernel void sample (read_only image2d_t row, sampler_t how, float x, global float *out)\n"
      "{ *out = read_imagef (row, how, (float2) (x, 0.5f)).x; }");
  FlBuffer *row =
      add_image (work, "row", FL_IMAGE_2D, format_of ("RGBA", "FLOAT"), (guint[]){ 4, 1, 1 });
  FlLaunch *launch = fl_case_add_launch (work, "sample");
  float *pixels = fl_buffer_define (row);

  for (gsize i = 0; i < 4; i++)
    pixels[4 * i] = (float) i + 1;
  fl_case_add_buffer (work, "out", FL_ELEMENT_FLOAT, 1, 1, 1)->use = FL_USE_OUTPUT;
  fl_launch_add_image (launch, 0);
  fl_launch_add_sampler (launch, sampler);
  fl_launch_add_float (launch, place);
  fl_launch_add_output (launch, 1);
  return work;
}

static void
test_samplers (gconstpointer name)
{
  static const struct {
    FlSampler sampler;
    float place;
    float expected;
  } rows[] = {
    { { FALSE, FL_ADDRESS_NONE, FL_FILTER_NEAREST }, 1.75f, 2 },
    { { FALSE, FL_ADDRESS_CLAMP_TO_EDGE, FL_FILTER_LINEAR }, 1.75f, 2.25f },
    { { TRUE, FL_ADDRESS_CLAMP_TO_EDGE, FL_FILTER_NEAREST }, 1.375f, 4 },
    { { TRUE, FL_ADDRESS_CLAMP, FL_FILTER_NEAREST }, 1.375f, 0 },
    { { TRUE, FL_ADDRESS_REPEAT, FL_FILTER_NEAREST }, 1.375f, 2 },
    { { TRUE, FL_ADDRESS_MIRRORED_REPEAT, FL_FILTER_NEAREST }, 1.375f, 3 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) {
    g_autoptr (FlCase) work = make_sampling_case (rows[i].sampler, rows[i].place);
    g_autoptr (FlReadback) readback = run (find_device (name), work, FL_EXECUTOR_SUSPECT);

    g_assert_cmpfloat (*(float *) fl_block_data (readback->values[1]), ==, rows[i].expected);
  }
}

/* Of the values of output 1. Fails unless all that differ are of @component and far from @clean. */
static guint
count_damage (const FlCase *work, GBytes *clean, GBytes *damaged, guint component)
{
  const FlBuffer *output = fl_case_buffer (work, 1);
  guint count = 0;

  for (gsize i = 0; i < fl_buffer_count_values (output); i++) {
    guint64 before = fl_buffer_load_value (output, fl_block_data (clean), i);
    guint64 after = fl_buffer_load_value (output, fl_block_data (damaged), i);

    if (before == after)
      continue;
    g_assert_cmpuint (i % fl_buffer_count_components (output), ==, component);
    g_assert_cmpuint (fl_element_distance (fl_buffer_get_value_element (output, i), before, after),
                      >=, 8);
    count++;
  }
  return count;
}

static void
assert_plants_show (const FlDeviceInfo *device, const FlCase *work, guint component,
                    gboolean as_image)
{
  static const FlPlant plants[] = { FL_PLANT_STRIPE, FL_PLANT_BITFLIP, FL_PLANT_STUCK_BIT };

  for (guint i = 0; i < G_N_ELEMENTS (plants); i++) {
    g_autoptr (FlCase) planted = fl_case_copy (work);
    g_autoptr (FlReadback) clean = NULL;
    g_autoptr (FlReadback) damaged = NULL;

    g_assert_true (fl_case_plant (planted, plants[i], 0, 1));
    fl_plant_embed (planted, plants[i]);
    if (!as_image)
      fl_case_buffer (planted, 1)->image.type = FL_IMAGE_NONE;
    clean = run (device, planted, FL_EXECUTOR_REFERENCE);
    damaged = run (device, planted, FL_EXECUTOR_SUSPECT);
    g_assert_cmpuint (count_damage (work, clean->values[1], damaged->values[1], component), >, 0);
  }
}

static void
test_planted_faults (gconstpointer name)
{
  g_autoptr (FlCase) work =
      make_copy_case (FL_IMAGE_3D, format_of ("RGBA", "UNORM_INT8"), (guint[]){ 20, 5, 3 });

  assert_plants_show (find_device (name), work, 0, TRUE);
}

/* No driver here has all these formats, so their pixels are damaged in a buffer. */
static void
test_where_faults_land (void)
{
  static const FlField field = { .name = "mass",
                                 .type = { FL_ELEMENT_FLOAT, 1 },
                                 .offset_bytes = 8 };
  const FlDeviceInfo *device = find_device ("oclgrind");
  const FlImageFormat formats[] = {
    format_of ("ARGB", "UNORM_INT8"),
    format_of ("RGB", "UNORM_SHORT_555"),
    format_of ("RGB", "UNORM_INT_101010"),
    format_of ("R", "HALF_FLOAT"),
  };

  for (guint i = 0; i <= G_N_ELEMENTS (formats); i++) {
    g_autoptr (FlCase) work = fl_case_new ("kernel void nothing (void) {}");
    FlBuffer *output;

    fl_case_add_launch (work, "nothing");
    fl_buffer_define (fl_case_add_buffer (work, "unused", FL_ELEMENT_INT, 1, 1, 1));
    output = fl_case_add_buffer (work, "output", FL_ELEMENT_UCHAR, 1, 20, 4);
    if (i < G_N_ELEMENTS (formats))
      fl_buffer_set_image (output, FL_IMAGE_2D, formats[i]);
    else
      fl_buffer_set_type (output,
                          fl_struct_get_type (fl_struct_intern ("body", 16, &field, 1, NULL)));
    output->use = FL_USE_OUTPUT;
    output->allowance = FL_ALLOWANCE_TOLERANCE;
    fl_buffer_define (output);
    assert_plants_show (device, work, i == 0, FALSE);
  }
}

/* Frees @work. */
static void
assert_refused (const FlDeviceInfo *device, FlCase *work, FlError code, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlExecutor) executor =
      fl_executor_new (device, work, FL_EXECUTOR_SUSPECT, &wait, &error);

  g_assert_null (executor);
  g_assert_error (error, FL_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_assert_cmpstr (error->message, ==, pattern);
  fl_case_unref (work);
}

static void
test_what_a_device_lacks (void)
{
  const FlDeviceInfo *device = find_device ("oclgrind");
  g_autoptr (FlDeviceInfo) poorer = fl_device_info_with_setting (device, "POORER=1");
  FlImageFormat usual = format_of ("RGBA", "UNORM_INT8");
  guint size[] = { 4, 4, 2 };
  FlCase *work;

  assert_refused (device, make_copy_case (FL_IMAGE_2D, format_of ("sRGBA", "UNORM_INT8"), size),
                  FL_ERROR_UNSUPPORTED,
                  "*Oclgrind*cannot read an image2d_t*sRGBA UNORM_INT8*BGRA*");
  assert_refused (device, make_copy_case (FL_IMAGE_1D_ARRAY, usual, (guint[]){ 1, 4096, 1 }),
                  FL_ERROR_UNSUPPORTED, "*1×4096 pixels*8192×2048*");
  assert_refused (device, make_copy_case (FL_IMAGE_2D, format_of ("Rx", "FLOAT"), size),
                  FL_ERROR_UNSUPPORTED, "*another number of bytes*");
  work = make_copy_case (FL_IMAGE_2D, usual, size);
  fl_case_buffer (work, 0)->image.from_buffer = TRUE;
  assert_refused (device, fl_case_ref (work), FL_ERROR_UNSUPPORTED, "*cl_khr_image2d_from_buffer*");
  poorer->images.pitch_alignment = 32;
  assert_refused (poorer, work, FL_ERROR_UNSUPPORTED, "*a multiple of 32 pixels*");
  poorer->images.writes_3d = FALSE;
  assert_refused (poorer, make_copy_case (FL_IMAGE_3D, usual, size), FL_ERROR_UNSUPPORTED,
                  "*cl_khr_3d_image_writes*");
  poorer->images.supported = FALSE;
  assert_refused (poorer, make_copy_case (FL_IMAGE_2D, usual, size), FL_ERROR_UNSUPPORTED,
                  "*does not support images*");
}

static void
test_wrong_arguments (void)
{
  const FlDeviceInfo *device = find_device ("oclgrind");
  FlSampler plain = { 0 };
  FlCase *work;

  assert_refused (device, make_sampling_case ((FlSampler){ .addressing = FL_ADDRESS_REPEAT }, 0),
                  FL_ERROR_INPUT, "*“how”*repeat*normalized*");

  work = make_sampling_case (plain, 0);
  fl_case_buffer (work, 0)->image.type = FL_IMAGE_1D;
  assert_refused (device, work, FL_ERROR_INPUT, "*image2d_t, but “row” is an image1d_t*");

  work = make_sampling_case (plain, 0);
  fl_launch_argument (fl_case_launch (work, 0), 0)->as_image = FALSE;
  assert_refused (device, work, FL_ERROR_INPUT, "*takes an image. It is given a buffer*");

  work = make_sampling_case (plain, 0);
  fl_launch_argument (fl_case_launch (work, 0), 0)->buffer = 1;
  assert_refused (device, work, FL_ERROR_INPUT, "*the buffer “out” as an image*");

  work = make_sampling_case (plain, 0);
  fl_launch_argument (fl_case_launch (work, 0), 3)->buffer = 0;
  assert_refused (device, work, FL_ERROR_INPUT, "*the image “row” as a buffer*");

  work = make_sampling_case (plain, 0);
  fl_launch_add_uint (fl_case_launch (work, 0), 0);
  fl_launch_move_last_argument (fl_case_launch (work, 0), 1);
  assert_refused (device, work, FL_ERROR_INPUT, "*takes a sampler. It is given a value*");
}

/* One test, so that each driver is started and each program built only once. */
static void
test_driver (gconstpointer name)
{
  test_every_type (name);
  test_every_format (name);
  test_an_image_shares_its_buffer (name);
  test_samplers (name);
  test_planted_faults (name);
}

int
main (int argc, char **argv)
{
  static const char *const drivers[] = { "pocl", "rusticl", "oclgrind" };
  g_autoptr (FlWorkerCache) cache = fl_worker_cache_new ();

  g_test_init (&argc, &argv, NULL);
  wait.cache = cache;
  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++) {
    g_autofree char *path = g_strconcat ("/executor-images/", drivers[i], NULL);

    g_test_add_data_func (path, drivers[i], test_driver);
  }
  g_test_add_func ("/executor-images/where-faults-land", test_where_faults_land);
  g_test_add_func ("/executor-images/poison", test_poison);
  g_test_add_func ("/executor-images/what-a-device-lacks", test_what_a_device_lacks);
  g_test_add_func ("/executor-images/wrong-arguments", test_wrong_arguments);
  return g_test_run ();
}
