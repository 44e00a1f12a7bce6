/* Building the kinds of program, and reusing workers and builds. The sabotage layer counts what the
 * driver is asked to do. */
#include "devices.h"
#include "fl-build.h"
#include "fl-executor.h"
#include "fl-plant.h"
#include "fl-worker-cache.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define N_THREADS 3
#define SPARE_PROGRAMS 8 /* How many a worker keeps for later cases. */
#define SPIRV_MAGIC 0x07230203

static FlWaitOptions wait = { .timeout_seconds = 120 };
static char *log_path;

/* @setting is for the sabotage layer. Counting starts afresh. */
static FlDeviceInfo *
watch_device (const char *name, const char *setting)
{
  g_autofree char *layer = g_test_build_filename (G_TEST_BUILT, "libsabotage.so", NULL);
  g_autofree char *lines =
      g_strdup_printf ("LD_PRELOAD=%s\nASAN_OPTIONS=verify_asan_link_order=0\n%s\nSABOTAGE_LOG=%s",
                       layer, setting, log_path);

  g_assert_cmpint (truncate (log_path, 0), ==, 0);
  return fl_device_info_with_setting (find_device (name), lines);
}

static int
count (const char *event)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  int found = 0;

  g_assert_true (g_file_get_contents (log_path, &text, NULL, NULL));
  lines = g_strsplit (text, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    found += g_str_equal (lines[i], event);
  return found;
}

/* Its kernel "k" is given an output of one int, which begins as 0. */
static FlCase *
make_case (const char *source)
{
  FlCase *work = fl_case_new (source);
  FlBuffer *output = fl_case_add_buffer (work, "out", FL_ELEMENT_INT, 1, 1, 1);

  output->use = FL_USE_OUTPUT;
  fl_buffer_define (output);
  fl_launch_add_output (fl_case_add_launch (work, "k"), 0);
  return work;
}

static FlCase *
make_storing_case (int index, int value)
{
  g_autofree char *source =
      g_strdup_printf ("kernel void k (global int *out) { out[%d] = %d; }", index, value);

  return make_case (source);
}

/* Returns the output, or -1 after a failure. Frees @work. */
static int
try_case (const FlDeviceInfo *device, FlCase *work, FlExecutorMode mode, GError **error)
{
  g_autoptr (FlExecutor) executor = fl_executor_new (device, work, mode, &wait, error);
  g_autoptr (FlReadback) readback =
      executor != NULL ? fl_executor_run (executor, work, error) : NULL;

  fl_case_unref (work);
  return readback != NULL ? *(gint32 *) fl_block_data (readback->values[0]) : -1;
}

static int
run (const FlDeviceInfo *device, FlCase *work)
{
  g_autoptr (GError) error = NULL;
  int output = try_case (device, work, FL_EXECUTOR_SUSPECT, &error);

  g_assert_no_error (error);
  return output;
}

static void
assert_fails (const FlDeviceInfo *device, FlCase *work, FlError code, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  try_case (device, work, FL_EXECUTOR_SUSPECT, &error);
  g_assert_error (error, FL_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_assert_cmpstr (error->message, ==, pattern);
}

static FlCase *
make_linked_case (const char *helper_source)
{
  FlCase *work = make_case (
      "int helper (void);\nkernel void k (global int *out) { *out = BOTH * helper (); }");
  FlSource *helper = fl_program_add_source (fl_case_program (work, 0), "helper.cl", helper_source);

  fl_case_add_option (work, "-DBOTH=10");
  helper->options = g_strdup ("-DOWN=3");
  return work;
}

static void
test_linking (gconstpointer name)
{
  const FlDeviceInfo *device = find_device (name);
  FlCase *work = make_linked_case ("int helper (void) { return BOTH + OWN; }");
  FlCase *planted = fl_case_copy (work);
  FlLaunch *launch = fl_case_add_launch (work, "k");

  /* A second program has a kernel of the same name, with other arguments. */
  g_ptr_array_add (
      work->programs,
      fl_program_new ("second", "kernel void k (uint n, global int *out) { *out += n; }"));
  launch->program = 1;
  fl_launch_add_uint (launch, 7);
  fl_launch_add_output (launch, 0);
  g_assert_cmpint (run (device, work), ==, 137);

  g_assert_true (fl_case_plant (planted, FL_PLANT_BITFLIP, 0, 1));
  fl_plant_embed (planted, FL_PLANT_BITFLIP);
  g_assert_cmpuint (planted->programs->len, ==, 2);
  g_assert_cmpint (run (device, planted), ==, 131);

  assert_fails (device, make_linked_case ("\nint helper (void) { return mistake; }"),
                FL_ERROR_INPUT, "*helper.cl:2*mistake*");
}

static void
test_link_failures (void)
{
  const FlDeviceInfo *device = find_device ("pocl");
  FlCase *work = make_linked_case ("int helper (void) { return 1; }");

  fl_case_program (work, 0)->link_options = g_strdup ("-no-such-option");
  assert_fails (device, work, FL_ERROR_INPUT, "*link options*");
  assert_fails (device, make_linked_case ("int other (void) { return 1; }"), FL_ERROR_INPUT,
                "*did not link*");
}

/* The sabotage layer builds the source in its one instruction, which has 13 words. */
static FlCase *
make_spirv_case (guint32 magic, guint n_words)
{
  struct {
    guint32 header[5];
    guint32 opcode_and_length;
    char source[48];
  } module = { { magic }, n_words << 16, "kernel void k (global int *out) { *out = 6; }  \n" };
  FlCase *work = make_case ("");

  fl_case_program (work, 0)->spirv = g_bytes_new (&module, sizeof module);
  fl_text_take (&fl_case_main_source (work)->name, g_strdup ("k.spv"));
  return work;
}

static void
test_spirv (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("pocl", "PRETEND_IL=1");
  g_autoptr (FlWorker) lister =
      fl_worker_start (NULL, device->icd_library, device->setting, &wait, NULL);
  g_autoptr (GVariant) platforms = fl_worker_list (lister, NULL);
  g_autoptr (GVariant) devices = NULL;
  g_autoptr (GVariant) properties = NULL;
  g_autoptr (FlDeviceInfo) listed = NULL;
  FlCase *planted = make_spirv_case (SPIRV_MAGIC, 13);

  g_variant_get_child (platforms, device->platform_index, "(&s@aa{sv})", NULL, &devices);
  properties = g_variant_get_child_value (devices, 0);
  listed = fl_device_info_new (properties);
  device->takes_spirv = listed->takes_spirv;

  assert_fails (find_device ("oclgrind"), make_spirv_case (SPIRV_MAGIC, 13), FL_ERROR_UNSUPPORTED,
                "*Oclgrind*does not take SPIR-V*k.spv*");
  assert_fails (device, make_spirv_case (0, 13), FL_ERROR_INPUT, "*k.spv* is not a SPIR-V module*");
  assert_fails (device, make_spirv_case (SPIRV_MAGIC, 14), FL_ERROR_INPUT, "*cut short*");
  g_assert_cmpint (run (device, make_spirv_case (SPIRV_MAGIC, 13)), ==, 6);

  g_assert_true (fl_case_plant (planted, FL_PLANT_BITFLIP, 0, 1));
  fl_plant_embed (planted, FL_PLANT_BITFLIP);
  g_assert_cmpint (run (device, planted), ==, 7);
}

static void
test_half (gconstpointer name)
{
  const FlDeviceInfo *device = find_device (name);

  g_assert_false (fl_device_info_has_extension (device, "cl_khr_fp16"));
  g_assert_cmpint (
      run (device, make_case ("kernel void k (global half *out) { vstore_half (1.0f, 0, out); }")),
      ==, 0x3c00);
  assert_fails (device,
                make_case ("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                           "kernel void k (global half *out) { half x = out[1]; *out = x * x; }"),
                FL_ERROR_UNSUPPORTED, "*half precision*cl_khr_fp16*");
  assert_fails (device,
                make_case ("kernel void k (global half *out) { vstore_half (half_way, 0, out); }"),
                FL_ERROR_INPUT, "*half_way*");
}

static void
test_reuse (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("oclgrind", "SABOTAGE=");
  g_autoptr (FlDeviceInfo) other = fl_device_info_with_setting (device, "ANOTHER=1");
  FlCase *with_option = make_storing_case (0, 1);

  for (int i = 0; i < 6; i++)
    g_assert_cmpint (run (device, make_storing_case (0, i % 2)), ==, i % 2);
  g_assert_cmpint (count ("context"), ==, 1);
  g_assert_cmpint (count ("build"), ==, 2);

  fl_case_add_option (with_option, "-DOTHER");
  run (device, with_option);
  g_assert_cmpint (count ("build"), ==, 3);

  /* A source that does not compile does the worker no harm. */
  assert_fails (device, make_case ("mistake"), FL_ERROR_INPUT, "*did not compile*");
  run (device, make_storing_case (0, 1));
  g_assert_cmpint (count ("context"), ==, 1);
  run (other, make_storing_case (0, 1));
  g_assert_cmpint (count ("context"), ==, 2);
}

static void
test_release (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("oclgrind", "SABOTAGE=");
  FlCase *work =
      make_case ("kernel void k (global int *out, read_only image2d_t image, sampler_t how) {}");
  FlImageFormat format;

  g_assert_true (fl_image_format_parse ("RGBA", "FLOAT", &format, NULL));
  fl_buffer_set_image (fl_case_add_buffer (work, "image", FL_ELEMENT_FLOAT, 4, 2, 2), FL_IMAGE_2D,
                       format);
  fl_launch_add_image (fl_case_launch (work, 0), 1);
  fl_launch_add_sampler (fl_case_launch (work, 0), (FlSampler){ 0 });
  run (device, work);
  run (device, make_linked_case ("int helper (void) { return 1; }"));
  assert_fails (device, make_linked_case ("mistake"), FL_ERROR_INPUT, "*mistake*");
  for (int i = 0; i < SPARE_PROGRAMS + 1; i++)
    run (device, make_storing_case (0, i));

  g_assert_cmpint (count ("context"), ==, 1);
  g_assert_cmpint (count ("+memory"), >, SPARE_PROGRAMS);
  g_assert_cmpint (count ("-memory"), ==, count ("+memory"));
  g_assert_cmpint (count ("+sampler"), ==, 1);
  g_assert_cmpint (count ("-sampler"), ==, 1);
  g_assert_cmpint (count ("+program") - count ("-program"), ==, SPARE_PROGRAMS);
  g_assert_cmpint (count ("+kernel") - count ("-kernel"), ==, SPARE_PROGRAMS);
}

/* Each worker fails at its second launch, so the third case runs only in a new one. */
static void
test_failed_workers_are_dropped (void)
{
  static const struct {
    const char *setting;
    FlError code;
  } rows[] = {
    { "SABOTAGE_AFTER=1\nSABOTAGE=abort", FL_ERROR_CRASH },
    { "SABOTAGE_AFTER=1\nSABOTAGE=fail-launch", FL_ERROR_DRIVER },
    { "SABOTAGE_AFTER=1\nSABOTAGE=hang", FL_ERROR_TIMEOUT },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) {
    g_autoptr (FlDeviceInfo) device = watch_device ("oclgrind", rows[i].setting);
    double usual_seconds = wait.timeout_seconds;

    run (device, make_storing_case (0, 1));
    if (rows[i].code == FL_ERROR_TIMEOUT)
      wait.timeout_seconds = 1;
    assert_fails (device, make_storing_case (0, 1), rows[i].code, "*running kernel “k”*");
    wait.timeout_seconds = usual_seconds;
    g_assert_cmpint (count ("context"), ==, 1);
    g_assert_cmpint (run (device, make_storing_case (0, 1)), ==, 1);
    g_assert_cmpint (count ("context"), ==, 2);
  }
}

static void
test_a_damaged_guard_drops_the_worker (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("pocl", "SABOTAGE=");

  run (device, make_storing_case (0, 1));
  g_assert_cmpint (try_case (device, make_storing_case (0, 1), FL_EXECUTOR_REFERENCE, NULL), ==, 1);
  run (device, make_storing_case (1, 1));
  g_assert_cmpint (count ("context"), ==, 1);
  g_assert_cmpint (try_case (device, make_storing_case (1, 1), FL_EXECUTOR_REFERENCE, NULL), ==, 0);
  g_assert_cmpint (count ("context"), ==, 2);
  run (device, make_storing_case (0, 1));
  g_assert_cmpint (count ("context"), ==, 3);
}

/* Its last user's cancellable has no hold on a worker, and its next user's has. */
static void
test_cancelling (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("oclgrind", "SABOTAGE=");
  g_autoptr (GCancellable) first = g_cancellable_new ();
  g_autoptr (GCancellable) second = g_cancellable_new ();
  g_autoptr (FlCase) work = make_storing_case (0, 1);
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (GError) error = NULL;

  wait.cancellable = first;
  run (device, fl_case_ref (work));
  g_cancellable_cancel (first);
  wait.cancellable = second;
  executor = fl_executor_new (device, work, FL_EXECUTOR_SUSPECT, &wait, &error);
  wait.cancellable = NULL;
  g_assert_no_error (error);
  g_assert_cmpint (count ("context"), ==, 1);
  g_cancellable_cancel (second);
  g_assert_null (fl_executor_run (executor, work, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static gpointer
run_several (gpointer device)
{
  for (int i = 0; i < 6; i++)
    g_assert_cmpint (run (device, make_storing_case (0, i % 2)), ==, i % 2);
  return NULL;
}

static void
test_threads (void)
{
  g_autoptr (FlDeviceInfo) device = watch_device ("oclgrind", "SABOTAGE=");
  GThread *threads[N_THREADS];

  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("runner", run_several, device);
  for (guint i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  g_assert_cmpint (count ("context"), >=, 1);
  g_assert_cmpint (count ("context"), <=, N_THREADS);
}

int
main (int argc, char **argv)
{
  static const char *const drivers[] = { "pocl", "rusticl", "oclgrind" };
  g_autoptr (FlWorkerCache) cache = fl_worker_cache_new ();
  int status;

  g_test_init (&argc, &argv, NULL);
  wait.cache = cache;
  close (g_file_open_tmp ("faultline-calls-XXXXXX", &log_path, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++) {
    g_autofree char *linking = g_strconcat ("/executor-programs/linking/", drivers[i], NULL);
    g_autofree char *half = g_strconcat ("/executor-programs/half/", drivers[i], NULL);

    /* Rusticl 22 cannot link these sources. */
    if (!g_str_equal (drivers[i], "rusticl"))
      g_test_add_data_func (linking, drivers[i], test_linking);
    g_test_add_data_func (half, drivers[i], test_half);
  }
  g_test_add_func ("/executor-programs/link-failures", test_link_failures);
  g_test_add_func ("/executor-programs/spirv", test_spirv);
  g_test_add_func ("/worker-cache/reuse", test_reuse);
  g_test_add_func ("/worker-cache/release", test_release);
  g_test_add_func ("/worker-cache/failed-workers", test_failed_workers_are_dropped);
  g_test_add_func ("/worker-cache/damaged-guard", test_a_damaged_guard_drops_the_worker);
  g_test_add_func ("/worker-cache/cancelling", test_cancelling);
  g_test_add_func ("/worker-cache/threads", test_threads);
  status = g_test_run ();
  g_unlink (log_path);
  g_free (log_path);
  return status;
}
