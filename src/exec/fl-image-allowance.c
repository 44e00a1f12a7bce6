#include "fl-image-allowance.h"

#include "fl-outputs.h"
#include "fl-parallel.h"
#include "fl-strict.h"

#include <glib/gi18n.h>
#include <math.h>

#define TASK_CELLS 16384

/* One run with random errors is a sample of their effect, and not the worst. */
#define SPREAD_FACTOR 2

/* The runs, in order. Each widens the bounds, until they hold the suspect's outputs. */
static const struct {
  FlImageFreedoms freedom;
  guint turn;
} variants[] = {
  { FL_IMAGE_FREEDOM_FILTERING, 0 },  { FL_IMAGE_FREEDOM_FILTERING, 1 },
  { FL_IMAGE_FREEDOM_CONVERSION, 0 }, { FL_IMAGE_FREEDOM_CONVERSION, 1 },
  { FL_IMAGE_FREEDOM_FILTERING, 2 },  { FL_IMAGE_FREEDOM_FILTERING, 3 },
  { FL_IMAGE_FREEDOM_CONVERSION, 2 },
};

/* One output, and its bounds while they grow. */
typedef struct {
  const FlBuffer *buffer;
  const void *expected;
  const void *plain;
  const void *varied;
  void *bounds[2];
  float *shifts; /* How far the variant moved each value. */
} Widening;

gboolean
fl_image_allowance_is_needed (const FlTest *test, const FlReadback *suspect)
{
  return fl_case_find_image_freedoms (test->work) != 0 &&
         fl_outputs_are_wrong (test, suspect->values);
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

static double
get_greatest (const Widening *self, guint component)
{
  guint bits = fl_buffer_get_component (self->buffer, component).bits;

  return bits > 0 ? exp2 (bits) - 1 : INFINITY;
}

/* Rounding to a channel is known exactly, so the bounds are the very values that the variants give.
 * An expected value from a file or another device may itself be any of those. */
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
    }
  }
}

static void
measure_shifts (gsize begin, gsize end, gpointer data)
{
  const Widening *self = data;
  guint components = fl_buffer_count_components (self->buffer);

  for (gsize i = begin * components; i < end * components; i++) {
    double shift = fabs (load (self, self->varied, i) - load (self, self->plain, i));

    self->shifts[i] = isfinite (shift) ? (float) shift : 0;
  }
}

/* The errors in one cell may cancel by chance, so those of its neighbours count too. */
static float
find_largest_shift (const Widening *self, gsize cell, guint component, guint components)
{
  gsize width = self->buffer->width, x = cell % width, y = cell / width;
  gsize last_x = MIN (x + 1, width - 1), last_y = MIN (y + 1, self->buffer->height - 1);
  float largest = 0;

  for (gsize row = MAX (y, 1) - 1; row <= last_y; row++)
    for (gsize column = MAX (x, 1) - 1; column <= last_x; column++)
      largest = MAX (largest, self->shifts[(row * width + column) * components + component]);
  return largest;
}

static void
include_spread (gsize begin, gsize end, gpointer data)
{
  const Widening *self = data;
  guint components = fl_buffer_count_components (self->buffer);

  for (guint component = 0; component < components; component++) {
    double greatest = get_greatest (self, component);

    for (gsize cell = begin; cell < end; cell++) {
      gsize i = cell * components + component;
      double reach = SPREAD_FACTOR * find_largest_shift (self, cell, component, components);
      double expected = load (self, self->expected, i);

      include_value (self, i, expected - reach);
      include_value (self, i, fmin (expected + reach, greatest));
    }
  }
}

static void
widen (Widening *self, FlImageFreedoms freedom)
{
  const FlBuffer *buffer = self->buffer;
  gboolean is_rounded = fl_buffer_is_image (buffer) && buffer->element != FL_ELEMENT_FLOAT;
  gsize cells = fl_buffer_cells (buffer);
  g_autofree float *shifts = NULL;

  if (freedom == FL_IMAGE_FREEDOM_CONVERSION && is_rounded) {
    fl_parallel_for (cells, TASK_CELLS, include_variant, self);
    return;
  }
  shifts = g_new (float, fl_buffer_count_values (buffer));
  self->shifts = shifts;
  fl_parallel_for (cells, TASK_CELLS, measure_shifts, self);
  fl_parallel_for (cells, TASK_CELLS, include_spread, self);
  self->shifts = NULL;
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
    guint64 bits = fl_buffer_load_value (self->buffer, self->expected, i);
    double expected = fl_element_to_double (element, bits);
    double ulp = fabs (fl_element_to_double (element, bits ^ 1) - expected);
    double reach = fmax (tolerance->absolute, tolerance->relative * fabs (expected));
    double most = get_greatest (self, i % components);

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
  FlTest *bounded = fl_test_copy_results (test);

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
run_variant (const FlCase *work, const FlDeviceInfo *device, const FlWaitOptions *wait, guint index,
             GError **error)
{
  g_autoptr (FlCase) variant = fl_case_make_unoptimised (work, device);
  g_autoptr (FlExecutor) executor = NULL;
  gboolean is_rewritten;

  if (variants[index].freedom == FL_IMAGE_FREEDOM_FILTERING)
    is_rewritten = fl_case_vary_filtering (variant, variants[index].turn);
  else
    is_rewritten = fl_case_vary_conversions (variant, variants[index].turn);
  if (!is_rewritten) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The kernel’s use of images cannot be rewritten."));
    return NULL;
  }
  executor = fl_executor_new (device, variant, FL_EXECUTOR_REFERENCE, wait, error);
  return executor != NULL ? fl_executor_run (executor, variant, error) : NULL;
}

static FlTest *
measure_on (const FlCpuReference *reference, const FlTest *test,
            const FlImageAllowanceOptions *options, GError **error)
{
  g_autoptr (FlTest) bounded = begin_bounds (test);

  for (guint index = 0; index < G_N_ELEMENTS (variants); index++) {
    g_autoptr (FlReadback) varied = NULL;

    if (!(options->freedoms & variants[index].freedom))
      continue;
    varied = run_variant (options->work, reference->device, &options->wait, index, error);
    if (varied == NULL)
      return NULL;
    for (guint i = 0; i < test->work->buffers->len; i++) {
      Widening output;

      if (!lacks_bounds (test, i))
        continue;
      output = describe_output (bounded, i);
      output.plain = fl_block_data (reference->readback->values[i]);
      output.varied = fl_block_data (varied->values[i]);
      widen (&output, variants[index].freedom);
    }
    if (options->suspect != NULL && !fl_outputs_are_wrong (bounded, options->suspect->values)) {
      g_debug ("The image allowance covers every difference after variant %u", index);
      break;
    }
  }
  return g_steal_pointer (&bounded);
}

FlTest *
fl_image_allowance_add (const FlTest *test, const FlImageAllowanceOptions *options, GError **error)
{
  const FlCpuReferences *references = options->references;
  const FlCpuReference *quickest = fl_cpu_references_find_quickest (references, test->work);
  g_autoptr (GError) cause = NULL;
  FlTest *bounded;

  if (quickest == NULL) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("No CPU reference gave a result."));
    return NULL;
  }
  bounded = measure_on (quickest, test, options, &cause);

  /* A driver may lack a function that only the variants call: PoCL 3.1 cannot ask a 1-D buffer
   * image for its format. Where the quickest runs out of time, though, so would the others. */
  for (guint i = 0; bounded == NULL && i < references->count; i++) {
    const FlCpuReference *other = &references->items[i];

    if (other == quickest || !fl_cpu_references_agrees_with (references, test->work, other))
      continue;
    if (cause->domain != FL_ERROR || cause->code == FL_ERROR_TIMEOUT)
      break;
    g_debug ("Measuring the image allowance on %s instead: %s", other->device->name,
             cause->message);
    g_clear_error (&cause);
    bounded = measure_on (other, test, options, &cause);
  }
  if (bounded == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  return bounded;
}
