#include "fl-expectation-gap.h"

#include "fl-prepare.h"
#include "fl-reference.h"
#include "fl-strict.h"
#include "fl-value-gap.h"
#include "fl-variants.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* A few roundings of the result itself. */
#define FEW_ULP 16
/* How many times the kernel's own rounding error another order of the same sum may have, and from
 * how many times on no order explains it. */
#define SIMILAR_ERROR 16
#define EXCESSIVE_ERROR 1024
/* Of the greatest value. No type is so coarse that more could be rounding. */
#define GROSS_SHARE 0.1

typedef struct {
  const char *changed_input; /* Interned, or NULL. */
} Values;

/* Numbers of one scale in one output. */
typedef struct {
  guint output;
  FlComponentRange range;
  FlContents on_cpu;
  FlContents expected;
} Quantity;

/* The first input that the chosen CPU reference changes, like the device; or NULL. */
static const FlBuffer *
find_changed_input (const FlDiagnosisState *state)
{
  const FlReadback *on_cpu = state->references->chosen->readback;

  for (guint i = 0; i < state->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (state->work, i);

    if (buffer->use != FL_USE_INPUT || buffer->contents == NULL || on_cpu->values[i] == NULL ||
        state->readback->values[i] == NULL)
      continue;
    if (!g_bytes_equal (on_cpu->values[i], buffer->contents) &&
        !g_bytes_equal (state->readback->values[i], buffer->contents))
      return buffer;
  }
  return NULL;
}

gboolean
fl_cpu_sides_with_device (const FlDiagnosisState *state)
{
  const FlCpuReferences *references = state->references;

  if (references == NULL || references->chosen == NULL || !references->chosen->independent)
    return FALSE;
  if (find_changed_input (state) != NULL)
    return TRUE;
  if (!state->expected_is_given || state->images_may_explain)
    return FALSE;
  /* One that gives the expected values would make it a matter between drivers. */
  for (guint i = 0; i < references->count; i++) {
    const FlReadback *readback = references->items[i].readback;

    if (readback != NULL && fl_diagnosis_state_grade (state, readback) != FL_RESULT_WRONG)
      return FALSE;
  }
  return fl_outputs_compare (state->work, state->readback->values,
                             references->chosen->readback->values) <= FL_AGREE_ROUGHLY;
}

static GArray *
list_quantities (const FlDiagnosisState *state)
{
  GArray *quantities = g_array_new (FALSE, FALSE, sizeof (Quantity));

  for (guint i = 0; i < state->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (state->work, i);
    g_autoptr (GArray) ranges = fl_buffer_list_ranges (buffer);

    for (guint j = 0; buffer->use == FL_USE_OUTPUT && j < ranges->len; j++) {
      Quantity quantity = {
        .output = i,
        .range = g_array_index (ranges, FlComponentRange, j),
        .on_cpu = { .buffer = buffer, .values = state->references->chosen->readback->values[i] },
        .expected = { .buffer = buffer, .values = state->expected->results[i].expected },
      };

      g_array_append_val (quantities, quantity);
    }
  }
  return quantities;
}

static FlGap
weigh (double gap, double own_error)
{
  if (gap <= SIMILAR_ERROR * own_error)
    return FL_GAP_ROUNDING;
  return gap > EXCESSIVE_ERROR * own_error ? FL_GAP_REAL : FL_GAP_UNCLEAR;
}

/* Whole numbers are exact, unless they were floats and are off by one. */
static FlGap
weigh_whole_numbers (const FlKernelFacts *facts, GArray *quantities)
{
  guint64 furthest = 0;

  for (guint i = 0; i < quantities->len; i++) {
    const Quantity *quantity = &g_array_index (quantities, Quantity, i);
    guint64 distance;

    if (fl_element_is_float (quantity->range.element))
      continue;
    distance = fl_measure_distance (quantity->on_cpu, quantity->expected, &quantity->range);
    furthest = MAX (furthest, distance);
  }
  if (furthest == 0)
    return FL_GAP_NONE;
  return furthest == 1 && facts->uses_floats ? FL_GAP_UNCLEAR : FL_GAP_REAL;
}

static const FlCpuReference *
find_reference_with_doubles (const FlDiagnosisState *state)
{
  const FlCpuReference *quickest = NULL;

  for (guint i = 0; i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    if (!reference->device->has_double ||
        !fl_cpu_references_agrees_with (state->references, state->work, reference))
      continue;
    if (quickest == NULL || reference->readback->seconds < quickest->readback->seconds)
      quickest = reference;
  }
  return quickest;
}

/* NULL if it cannot be widened. That takes its kernels' signatures, and so a build. */
static FlCase *
widen (FlDiagnosisState *state, const FlDeviceInfo *device, const FlCase *work)
{
  g_autoptr (FlCase) built = fl_case_make_reference (work, device);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlExecutor) executor =
      fl_executor_new (device, built, FL_EXECUTOR_REFERENCE, &state->wait, &error);

  if (executor == NULL) {
    g_debug ("The case is not run in double: %s", error->message);
    return NULL;
  }
  return fl_case_widen (work, fl_executor_get_signatures (executor));
}

/* NULL also if there is no twin. */
static FlCase *
widen_twin (FlDiagnosisState *state, const FlDeviceInfo *device)
{
  FlDraft *draft = state->record->options.reference.twin;
  g_autoptr (FlTest) twin = NULL;
  g_autoptr (GError) error = NULL;

  if (draft == NULL || fl_case_feeds_back (state->work))
    return NULL;
  twin = fl_draft_prepare (draft, state->device, &state->wait, &error);
  if (twin == NULL) {
    g_debug ("The twin is not run in double: %s", error->message);
    return NULL;
  }
  return widen (state, device, twin->work);
}

/* Returns the readback that owns @values, which are indexed like @wide's buffers; or NULL. */
static FlReadback *
run_wide_twin (FlDiagnosisState *state, const FlDeviceInfo *device, const FlCase *wide,
               GBytes *values[FL_MAX_BUFFERS])
{
  g_autoptr (FlCase) twin = widen_twin (state, device);
  g_autoptr (FlReadback) readback = NULL;

  if (twin != NULL)
    readback = fl_diagnosis_state_run_reference (state, device, twin, NULL);
  if (readback == NULL || !fl_twin_match_outputs (wide, twin, readback, values, NULL))
    return NULL;
  return g_steal_pointer (&readback);
}

/* @wide_twin may be NULL. */
static FlGap
weigh_against_exact (const Quantity *quantity, FlContents exact, GBytes *wide_twin)
{
  const FlComponentRange *range = &quantity->range;
  FlContents twin = { .buffer = exact.buffer, .values = wide_twin };
  double own_error;

  /* Constants stay floats, so even equal formulas may differ by their rounding. */
  if (wide_twin != NULL)
    return fl_measure_gap (exact, twin, range) <= FEW_ULP * FLT_EPSILON ? FL_GAP_ROUNDING
                                                                        : FL_GAP_REAL;
  own_error = fmax (fl_measure_gap (quantity->on_cpu, exact, range), FLT_EPSILON);
  return weigh (fl_measure_gap (quantity->on_cpu, quantity->expected, range), own_error);
}

/* Running it in double shows how much of the difference the kernel's own rounding can make. Returns
 * FL_GAP_NONE if that cannot be done. */
static FlGap
weigh_in_double (FlDiagnosisState *state, GArray *quantities)
{
  const FlCpuReference *reference = find_reference_with_doubles (state);
  g_autoptr (FlCase) wide = NULL;
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (FlReadback) twin = NULL;
  GBytes *twin_values[FL_MAX_BUFFERS];
  FlGap worst = FL_GAP_ROUNDING;

  if (reference != NULL)
    wide = widen (state, reference->device, state->work);
  if (wide != NULL)
    readback = fl_diagnosis_state_run_reference (state, reference->device, wide, NULL);
  if (readback == NULL)
    return FL_GAP_NONE;
  twin = run_wide_twin (state, reference->device, wide, twin_values);
  for (guint i = 0; i < quantities->len; i++) {
    const Quantity *quantity = &g_array_index (quantities, Quantity, i);
    FlContents exact = { .buffer = fl_case_buffer (wide, quantity->output),
                         .values = readback->values[quantity->output] };
    FlGap gap =
        weigh_against_exact (quantity, exact, twin != NULL ? twin_values[quantity->output] : NULL);

    worst = MAX (worst, gap);
  }
  return worst;
}

static double
get_epsilon (FlElement element)
{
  if (element == FL_ELEMENT_DOUBLE)
    return DBL_EPSILON;
  return element == FL_ELEMENT_FLOAT ? FLT_EPSILON : 0x1p-10;
}

static FlGap
weigh_by_type (GArray *quantities)
{
  FlGap worst = FL_GAP_ROUNDING;

  for (guint i = 0; i < quantities->len; i++) {
    const Quantity *quantity = &g_array_index (quantities, Quantity, i);
    double share;
    FlGap gap;

    if (!fl_element_is_float (quantity->range.element))
      continue;
    share = fl_measure_gap (quantity->on_cpu, quantity->expected, &quantity->range);
    gap = share > GROSS_SHARE ? FL_GAP_REAL
                              : weigh (share, 4 * get_epsilon (quantity->range.element));
    worst = MAX (worst, gap);
  }
  return worst;
}

FlAnswer
fl_weigh_expectation (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (GArray) quantities = list_quantities (state);
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  const FlBuffer *input = find_changed_input (state);
  FlGap gap = input != NULL ? FL_GAP_REAL : weigh_whole_numbers (&state->facts, quantities);

  values->changed_input = input != NULL ? g_intern_string (input->name) : NULL;
  if (gap == FL_GAP_NONE)
    gap = weigh_in_double (state, quantities);
  if (gap == FL_GAP_NONE) {
    g_debug ("The kernel cannot run in double, so the gap is weighed by the types of its outputs");
    gap = weigh_by_type (quantities);
  }
  result->evidence.gap = gap;
  fl_diagnosis_state_show (state, state->readback);
  return gap == FL_GAP_ROUNDING ? FL_ANSWER_YES : FL_ANSWER_NO;
}

char *
fl_describe_expectation (const FlExperimentResult *result)
{
  static const char *const sentences[] = {
    [FL_GAP_ROUNDING] = N_ ("The difference is no more than the kernel’s own rounding."),
    [FL_GAP_UNCLEAR] = N_ ("The difference is small, but more than the kernel’s own rounding."),
    [FL_GAP_REAL] = N_ ("The difference is far more than rounding."),
  };
  const Values *values = result->values;

  if (values->changed_input != NULL)
    return g_strdup_printf (_ ("The kernel changes the input “%s” on the CPU too. If that is "
                               "meant, make it an output."),
                            values->changed_input);
  return g_strdup (_ (sentences[result->evidence.gap]));
}
