#include "fl-image-allowance.h"

#include "fl-outputs.h"
#include "fl-parallel.h"
#include "fl-strict.h"

#include <glib/gi18n.h>
#include <math.h>

#define TASK_CELLS 16384

/* One output, and its bounds while they grow. */
typedef struct {
  const FlBuffer *buffer;
  const void *expected;
  const void *plain;
  const void *varied;
  void *bounds[2];
} Widening;

static gboolean
has_wrong_cells (const FlTest *test, const FlReadback *suspect)
{
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (guint i = 0; i < test->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (test->work, i);
    g_auto (FlDiff) diff = { 0 };

    if (buffer->use != FL_USE_OUTPUT || suspect->values[i] == NULL)
      continue;
    diff = fl_output_diff (buffer, suspect->values[i], &test->results[i], pool);
    if (diff.cells_wrong > 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
fl_image_allowance_is_needed (const FlTest *test, const FlReadback *suspect)
{
  return fl_case_find_image_freedoms (test->work) != 0 && has_wrong_cells (test, suspect);
}

static double
load (const Widening *self, const void *values, gsize index)
{
  return fl_element_to_double (fl_buffer_get_value_element (self->buffer, index),
                               fl_buffer_load_value (self->buffer, values, index));
}

static void
include_value (const Widening *self, gsize index, double value)
{
  FlElement element = fl_buffer_get_value_element (self->buffer, index);

  if (value < load (self, self->bounds[0], index))
    fl_buffer_store_value (self->buffer, self->bounds[0], index,
                           fl_element_from_double (element, value));
  if (value > load (self, self->bounds[1], index))
    fl_buffer_store_value (self->buffer, self->bounds[1], index,
                           fl_element_from_double (element, value));
}

/* An expected value from a file or another device may have such an error itself. If it lies within
 * the variant's reach of the reference's value, the reference's range is right too. */
static void
include_variant (gsize begin, gsize end, gpointer data)
{
  const Widening *self = data;
  guint components = fl_buffer_count_components (self->buffer);

  for (gsize i = begin * components; i < end * components; i++) {
    double plain = load (self, self->plain, i), varied = load (self, self->varied, i);
    double expected = load (self, self->expected, i);

    if (plain == expected || fabs (expected - plain) <= fabs (varied - plain)) {
      include_value (self, i, plain);
      include_value (self, i, varied);
    } else if (!fl_buffer_is_normalized (self->buffer)) {
      include_value (self, i, expected + (varied - plain));
    }
  }
}

/* Bounds take the place of a tolerance, so they begin as wide as it is. */
static void
include_tolerance (gsize begin, gsize end, gpointer data)
{
  const Widening *self = data;
  const FlTolerance *tolerance = &self->buffer->tolerance;
  guint components = fl_buffer_count_components (self->buffer);

  for (gsize i = begin * components; i < end * components; i++) {
    FlElement element = fl_buffer_get_value_element (self->buffer, i);
    FlComponent component = fl_buffer_get_component (self->buffer, i % components);
    guint64 bits = fl_buffer_load_value (self->buffer, self->expected, i);
    double expected = fl_element_to_double (element, bits);
    double ulp = fabs (fl_element_to_double (element, bits ^ 1) - expected);
    double reach = fmax (tolerance->absolute, tolerance->relative * fabs (expected));
    double most = component.bits > 0 ? exp2 (component.bits) - 1 : INFINITY;

    reach = fmax (reach, (double) tolerance->ulp * ulp);
    if (!fl_element_is_float (element))
      reach = self->buffer->fields != NULL ? 0 : floor (reach);
    include_value (self, i, expected - reach);
    include_value (self, i, fmin (expected + reach, most));
  }
}

static Widening
describe_output (const FlTest *bounded, guint index)
{
  const FlResults *results = &bounded->results[index];

  return (Widening){ .buffer = fl_case_buffer (bounded->work, index),
                     .expected = fl_block_data (results->expected),
                     .bounds = { fl_block_data (results->permitted[0]),
                                 fl_block_data (results->permitted[1]) } };
}

static gboolean
lacks_bounds (const FlTest *test, guint index)
{
  return fl_case_buffer (test->work, index)->use == FL_USE_OUTPUT &&
         test->results[index].permitted[0] == NULL;
}

static FlTest *
begin_bounds (const FlTest *test)
{
  GBytes *none[FL_MAX_BUFFERS] = { 0 };
  FlTest *bounded = fl_test_expecting (test, none);

  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlResults *results = &bounded->results[i];
    Widening output;

    if (!lacks_bounds (test, i))
      continue;
    for (guint side = 0; side < 2; side++)
      results->permitted[side] =
          g_bytes_new (fl_block_data (results->expected), g_bytes_get_size (results->expected));
    output = describe_output (bounded, i);
    if (output.buffer->allowance == FL_ALLOWANCE_TOLERANCE)
      fl_parallel_for (fl_buffer_cells (output.buffer), TASK_CELLS, include_tolerance, &output);
  }
  return bounded;
}

static FlReadback *
run_variant (const FlCase *work, const FlImageAllowanceOptions *options, guint turn, GError **error)
{
  g_autoptr (FlCase) variant = fl_case_make_unoptimised (work, options->device);
  g_autoptr (FlExecutor) executor = NULL;

  if (!fl_case_vary_images (variant, options->freedoms, turn)) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Its use of images cannot be rewritten."));
    return NULL;
  }
  executor =
      fl_executor_new (options->device, variant, FL_EXECUTOR_REFERENCE, &options->wait, error);
  return executor != NULL ? fl_executor_run (executor, variant, error) : NULL;
}

FlTest *
fl_image_allowance_add (const FlTest *test, const FlImageAllowanceOptions *options, GError **error)
{
  g_autoptr (FlTest) bounded = begin_bounds (test);

  for (guint turn = 0; turn < FL_IMAGE_VARIANT_TURNS; turn++) {
    g_autoptr (FlReadback) varied = run_variant (test->work, options, turn, error);
    gboolean ends_pair = turn % 2 == 1;

    if (varied == NULL)
      return NULL;
    for (guint i = 0; i < test->work->buffers->len; i++) {
      Widening output;

      if (!lacks_bounds (test, i))
        continue;
      output = describe_output (bounded, i);
      output.plain = fl_block_data (options->plain->values[i]);
      output.varied = fl_block_data (varied->values[i]);
      fl_parallel_for (fl_buffer_cells (output.buffer), TASK_CELLS, include_variant, &output);
    }
    if (ends_pair && options->suspect != NULL && !has_wrong_cells (bounded, options->suspect)) {
      g_debug ("The image allowance covers every difference after %u variants", turn + 1);
      break;
    }
  }
  return g_steal_pointer (&bounded);
}
