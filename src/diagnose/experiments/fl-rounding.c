#include "fl-rounding.h"

#include "fl-cure.h"
#include "fl-strict.h"
#include "fl-value-gap.h"
#include "fl-variants.h"

#include <glib/gi18n.h>
#include <math.h>

/* The device and the CPU may each be off by the permitted error, in opposite directions. */
#define SPREAD_FACTOR 2

FlAnswer
fl_try_strict_maths (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) strict = fl_case_make_strict (state->work, FL_STRICT_ALL, state->device);
  FlAnswer answer = fl_try_cure (state, result, strict, &state->strict_readback);

  state->strict_cures = answer == FL_ANSWER_YES;
  return answer;
}

gboolean
fl_strict_maths_cures (const FlDiagnosisState *state)
{
  return state->strict_cures;
}

gboolean
fl_relaxing_changes_case (const FlDiagnosisState *state)
{
  FlStrictness strictness = state->result->experiment->variant;
  g_autoptr (FlCase) strict = fl_case_make_strict (state->work, strictness, state->device);

  if (strictness == FL_STRICT_DIVISION && !fl_case_may_divide (state->work))
    return FALSE;
  return !fl_case_has_same_programs (strict, state->work);
}

static FlCause
cause_of (FlStrictness strictness)
{
  switch (strictness) {
  case FL_STRICT_FAST_MATH:
    return FL_CAUSE_FAST_MATH;
  case FL_STRICT_DENORMALS:
    return FL_CAUSE_DENORMALS;
  case FL_STRICT_CONTRACTION:
    return FL_CAUSE_CONTRACTION;
  case FL_STRICT_DIVISION:
    return FL_CAUSE_DIVISION;
  default:
    return FL_CAUSE_LIBRARY;
  }
}

/* The most ULP by which any value is off, and at least 1. */
static guint64
measure_effect (const FlTest *expected, const FlReadback *readback)
{
  guint64 most = 1;

  for (guint i = 0; i < expected->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (expected->work, i);
    FlContents actual = { .buffer = buffer, .values = readback->values[i] };
    FlContents wanted = { .buffer = buffer, .values = expected->results[i].expected };
    g_autoptr (GArray) ranges = fl_buffer_list_ranges (buffer);

    for (guint j = 0; buffer->use == FL_USE_OUTPUT && j < ranges->len; j++) {
      guint64 distance =
          fl_measure_distance (actual, wanted, &g_array_index (ranges, FlComponentRange, j));

      most = MAX (most, distance);
    }
  }
  return MIN (most, G_MAXUINT32);
}

FlAnswer
fl_try_relaxing (FlDiagnosisState *state, FlExperimentResult *result)
{
  FlStrictness strictness = result->experiment->variant;
  g_autoptr (FlCase) relaxed =
      fl_case_make_strict (state->work, FL_STRICT_ALL & ~strictness, state->device);
  g_autoptr (FlReadback) readback = NULL;
  FlAnswer answer = fl_try_cure (state, result, relaxed, &readback);

  result->tried_cause = FL_CAUSES (cause_of (strictness));
  if (answer == FL_ANSWER_NO && readback != NULL)
    result->effect_ulp = measure_effect (state->expected, readback);
  return answer;
}

gboolean
fl_is_wrong_with_strict_maths (const FlDiagnosisState *state)
{
  return state->strict_readback != NULL && state->evidence.result == FL_RESULT_WRONG &&
         state->evidence.rounding == 0;
}

gboolean
fl_calls_inexact_library (const FlDiagnosisState *state)
{
  g_autoptr (FlCase) nudged = state->strict_cures ? NULL : fl_case_nudge_library (state->work, 0);

  return nudged != NULL;
}

static double
load (const FlBuffer *buffer, GBytes *values, gsize index)
{
  return fl_element_to_double (fl_buffer_get_value_element (buffer, index),
                               fl_buffer_load_value (buffer, fl_block_data (values), index));
}

/* A nudge may be rounded away where the device's error was not. */
static gboolean
is_next_float (const FlDiff *diff, gsize index)
{
  FlElement element = fl_buffer_get_value_element (diff->buffer, index);

  return fl_element_is_float (element) &&
         fl_element_distance (element, fl_diff_load (diff, diff->actual, index),
                              fl_diff_load (diff, diff->expected, index)) <= 1;
}

/* @nudged holds an FlReadback for each way of nudging. */
static gboolean
is_within_spread (const FlDiagnosisState *state, guint output, GPtrArray *nudged)
{
  const FlBuffer *buffer = fl_case_buffer (state->expected->work, output);
  GBytes *plain = state->reference->readback->values[output];
  g_auto (FlDiff) diff = fl_output_diff (buffer, state->strict_readback->values[output],
                                         &state->expected->results[output], state->pool);
  gsize count = diff.cells_wrong > 0 ? fl_buffer_count_values (buffer) : 0;

  for (gsize i = 0; i < count; i++) {
    double spread = 0;
    double difference;

    if (fl_diff_grade_element (&diff, i) != FL_GRADE_WRONG || is_next_float (&diff, i))
      continue;
    for (guint turn = 0; turn < nudged->len; turn++) {
      const FlReadback *readback = g_ptr_array_index (nudged, turn);

      spread = fmax (spread,
                     fabs (load (buffer, readback->values[output], i) - load (buffer, plain, i)));
    }
    difference = fabs (load (buffer, diff.actual, i) - load (buffer, diff.expected, i));
    if (isnan (difference) || difference > SPREAD_FACTOR * spread)
      return FALSE;
  }
  return TRUE;
}

static gboolean
outputs_are_within_spread (const FlDiagnosisState *state, GPtrArray *nudged)
{
  for (guint i = 0; i < state->work->buffers->len; i++)
    if (fl_case_buffer (state->work, i)->use == FL_USE_OUTPUT &&
        !is_within_spread (state, i, nudged))
      return FALSE;
  return TRUE;
}

FlAnswer
fl_nudge_library (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (GPtrArray) nudged = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_readback_free);
  const FlCpuReference *reference = state->reference;

  for (guint turn = 0; turn < FL_NUDGE_TURNS; turn++) {
    g_autoptr (FlCase) variant = fl_case_nudge_library (state->work, turn);
    g_autoptr (GError) error = NULL;
    FlReadback *readback =
        fl_diagnosis_state_run_reference (state, reference->device, variant, &error);

    if (readback == NULL) {
      state->amplifies_rounding = TRUE;
      return fl_experiment_result_give_up (result, error);
    }
    g_ptr_array_add (nudged, readback);
    if (fl_outputs_compare (state->work, readback->values, reference->readback->values) ==
        FL_DISAGREE)
      state->amplifies_rounding = TRUE;
    if (outputs_are_within_spread (state, nudged)) {
      result->evidence.rounding = FL_CAUSES (FL_CAUSE_LIBRARY);
      return FL_ANSWER_YES;
    }
  }
  return FL_ANSWER_NO;
}

char *
fl_describe_nudged_library (const FlExperimentResult *result)
{
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("The difference is within the spread that this gives."));
  return g_strdup (_ ("The difference is beyond the spread that this gives."));
}

gboolean
fl_may_flush_denormals (const FlDiagnosisState *state)
{
  return !state->device->has_denormals;
}

static gboolean
flushes_like_device (FlDiagnosisState *state, const FlCpuReference *reference)
{
  g_autoptr (FlCase) work = NULL;
  g_autoptr (FlReadback) readback = NULL;

  if (reference->readback == NULL || !reference->device->has_denormals ||
      reference->device->type != FL_DEVICE_CPU ||
      fl_diagnosis_state_grade (state, reference->readback) == FL_RESULT_WRONG)
    return FALSE;
  work = fl_case_make_reference (state->work, reference->device);
  fl_case_add_option (work, "-cl-denorms-are-zero");
  readback = fl_diagnosis_state_run (state, reference->device, work, FL_EXECUTOR_REFERENCE, NULL);
  return readback != NULL &&
         fl_outputs_compare (work, readback->values, state->strict_readback->values) <=
             FL_AGREE_WITHIN_ALLOWANCE;
}

FlAnswer
fl_flush_on_cpu (FlDiagnosisState *state, FlExperimentResult *result)
{
  for (guint i = 0; i < state->references->count; i++)
    if (flushes_like_device (state, &state->references->items[i])) {
      result->evidence.rounding = FL_CAUSES (FL_CAUSE_DENORMALS);
      return FL_ANSWER_YES;
    }
  return FL_ANSWER_NO;
}

char *
fl_describe_flush (const FlExperimentResult *result)
{
  return g_strdup (_ ("The CPU then gives the device’s result."));
}
