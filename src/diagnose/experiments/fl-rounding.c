#include "fl-rounding.h"

#include "fl-cure.h"
#include "fl-strict.h"
#include "fl-value-gap.h"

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

static gboolean
relaxing_changes_case (const FlDiagnosisState *state, FlStrictness strictness)
{
  g_autoptr (FlCase) strict = fl_case_make_strict (state->work, strictness, state->device);

  if (strictness == FL_STRICT_DIVISION && !state->facts.divides_floats)
    return FALSE;
  if (strictness == FL_STRICT_LIBRARY && !state->facts.calls_unbounded)
    return FALSE;
  return !fl_case_has_same_programs (strict, state->work);
}

/* Where only fusing was ruled out, that is the cause, and a large case is spared the proof. */
static gboolean
is_plainly_contraction (const FlDiagnosisState *state)
{
  for (FlStrictness other = FL_STRICT_CONTRACTION << 1; other < FL_STRICT_ALL; other <<= 1)
    if (relaxing_changes_case (state, other))
      return FALSE;
  return fl_case_is_large (state->work);
}

FlAnswer
fl_try_strict_maths (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) strict = fl_case_make_strict (state->work, FL_STRICT_ALL, state->device);
  FlAnswer answer = fl_try_cure (state, result, strict, NULL);

  state->strict_cures = answer == FL_ANSWER_YES;
  state->strict_fails = answer == FL_ANSWER_NO;
  if (state->strict_cures && is_plainly_contraction (state))
    result->tried_cause = FL_CAUSES (FL_CAUSE_CONTRACTION);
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
  return relaxing_changes_case (state, state->result->experiment->variant) &&
         !is_plainly_contraction (state);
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

  if (answer != FL_ANSWER_UNKNOWN)
    result->tried_cause = FL_CAUSES (cause_of (strictness));
  if (answer == FL_ANSWER_NO && readback != NULL)
    result->effect_ulp = measure_effect (state->expected, readback);
  return answer;
}
