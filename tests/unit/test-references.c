/* Known answers for the references that have no file of their own. */
#include "fl-great-circle.h"
#include "fl-scenario.h"
#include "fl-workloads.h"

#include <math.h>

/* Runs a scenario's reference on one small input; the result is its first output. */
static void
assert_reference (const char *id, const char *size, const float *const *inputs,
                  const float *expected)
{
  FlDeviceInfo device = { .type = FL_DEVICE_CPU,
                          .memory_bytes = G_MAXINT,
                          .max_buffer_bytes = G_MAXINT,
                          .max_group_size = 256,
                          .rounds_to_nearest = TRUE,
                          .little_endian = TRUE };
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (FlSimulation) simulation = NULL;
  g_autoptr (FlStep) step = fl_step_new ();
  FlReferenceBuffer buffers[8] = { 0 };
  FlConfig config;
  gsize size_bytes;
  guint output;

  g_assert_true (fl_config_parse (&config, id, size, NULL, NULL));
  simulation = fl_simulation_new (&config, &device, NULL);
  fl_step_reset (step, 1, 0);
  fl_scenario_of (simulation)->plan (simulation, step);
  for (guint i = 0; i < simulation->work->buffers->len; i++) {
    if (fl_step_find_output (step, i) == NULL)
      buffers[i].before = *inputs++;
    else
      g_ptr_array_add (blocks, buffers[i].expected = g_malloc0 (
                                   fl_buffer_size (fl_case_buffer (simulation->work, i))));
  }
  fl_scenario_of (simulation)->reference (simulation, step, buffers);

  output = g_array_index (step->outputs, FlOutput, 0).buffer;
  size_bytes = fl_buffer_size (fl_case_buffer (simulation->work, output));
  g_assert_cmpmem (buffers[output].expected, size_bytes, expected, size_bytes);
}

static void
test_matmul (void)
{
  const float *factors[] = { (float[]){ 1, 2, 3, 4, 5, 6 }, (float[]){ 7, 8, 9, -10 } };

  assert_reference ("matmul", "2x3", factors, (float[]){ 25, -12, 57, -16, 89, -20 });
}

static void
test_branches (void)
{
  const float *rows[] = { (float[]){ 1, 0, 0, 2, 3, 0, 4, 4 } };

  assert_reference ("branches", "8x1", rows, (float[]){ 0.6f, -0.6f, 0, 0.6f, 0, -0.6f, 0.6f, 0 });
}

static void
test_great_circle (void)
{
  FlGreatCircle term = fl_great_circle_evaluate (fl_known_pair, FALSE);

  g_assert_cmpfloat (term.results[FL_UNFUSED], ==, 5.272612557671862987e-08);
  g_assert_cmpfloat (term.results[FL_FIRST_FUSED], ==, 5.272612559188061227e-08);
  g_assert_cmpfloat (
      fabs ((double) fl_great_circle_truth (fl_known_pair) - term.results[FL_UNFUSED]), <,
      term.slack);
  g_assert_cmpfloat (term.slack, <, 1e-15);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/references/matmul", test_matmul);
  g_test_add_func ("/references/branches", test_branches);
  g_test_add_func ("/references/great-circle", test_great_circle);
  return g_test_run ();
}
