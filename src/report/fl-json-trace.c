#include "fl-json-trace.h"

#include "fl-mistake-words.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-trace-words.h"

static JsonObject *
from_launch (const FlTraceLaunch *launch, const FlLaunchResult *result)
{
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "index", launch->index);
  json_object_set_string_member (object, "kernel", launch->kernel->title);
  json_object_set_string_member (object, "status", fl_status_id (result->status));
  json_object_set_int_member (object, "cells_wrong", (gint64) result->cells_wrong);
  json_object_set_double_member (object, "seconds", launch->seconds);
  json_object_set_string_member (object, "message", result->message);
  return object;
}

void
fl_json_set_recorded_launches (JsonObject *object, const FlTrace *trace)
{
  JsonArray *array = json_array_new ();

  for (guint i = 1; i <= trace->launches->len; i++) {
    const FlTraceLaunch *launch = fl_trace_launch (trace, i);
    g_auto (FlLaunchResult) result = { .status = FL_STATUS_UNVERIFIED,
                                       .message = fl_trace_launch_explain_omission (launch) };

    if (launch->omission != FL_OMISSION_NOT_CHOSEN)
      json_array_add_object_element (array, from_launch (launch, &result));
  }
  json_object_set_array_member (object, "launches", array);
}

static const FlDeviceInfo *
find_device (const FlTraceCheck *check)
{
  if (check->launches->len == 0)
    return NULL;
  return fl_trace_cases_get_device (
      check->cases, check->shown != NULL ? check->shown : g_ptr_array_index (check->launches, 0));
}

void
fl_json_set_trace_check (JsonObject *object, const FlTraceCheck *check)
{
  g_autofree char *message = fl_trace_check_describe (check);
  FlTotals totals = { .seconds = check->seconds };
  JsonArray *array = json_array_new ();
  JsonObject *first_bad = NULL;

  for (guint i = 0; i < check->launches->len; i++) {
    const FlTraceLaunch *launch = g_ptr_array_index (check->launches, i);
    const FlLaunchResult *result = &check->results[i];

    totals.frames_checked += result->cells_checked > 0;
    totals.frames_wrong += result->cells_wrong > 0;
    totals.cells_checked += result->cells_checked;
    totals.cells_wrong += result->cells_wrong;
    totals.cells_rounding += result->cells_rounding;
    json_array_add_object_element (array, from_launch (launch, result));
    if (launch == check->first_bad)
      first_bad = from_launch (launch, result);
  }
  fl_json_set_outcome (object, check->status, message);
  fl_json_set_run (object, find_device (check), NULL, &totals);
  json_object_set_array_member (object, "launches", array);
  json_object_set_object_member (object, "first_bad_launch", first_bad);
}

/* It has the keys of a kernel's finding too, so that programs can read both alike. */
static JsonObject *
from_mistake (const FlTraceFinding *finding)
{
  const FlMistake *mistake = finding->mistake;
  const FlTraceKernel *kernel = fl_mistake_get_kernel (mistake);
  FlDefect blank = { .count = mistake->count };
  JsonObject *object = fl_json_from_defect (&blank, finding->is_cause, finding->text);

  json_object_set_string_member (object, "cause", fl_mistake_get_id (mistake->kind));
  json_object_set_string_member (object, "variable", mistake->name);
  json_object_set_string_member (object, "call", fl_mistake_get_call (mistake));
  json_object_set_string_member (object, "kernel", kernel != NULL ? kernel->title : NULL);
  return object;
}

static JsonArray *
from_findings (GArray *findings)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < findings->len; i++) {
    const FlTraceFinding *finding = &g_array_index (findings, FlTraceFinding, i);
    JsonObject *object;

    if (finding->mistake != NULL) {
      object = from_mistake (finding);
    } else {
      object = fl_json_from_defect (finding->defect, finding->is_cause, finding->text);
      json_object_set_null_member (object, "call");
      json_object_set_string_member (object, "kernel", finding->launch->kernel->title);
    }
    json_object_set_int_member (object, "launch",
                                finding->launch != NULL ? finding->launch->index : 0);
    json_array_add_object_element (array, object);
  }
  return array;
}

static const char *
name_coverage (const FlTraceDiagnosis *diagnosis)
{
  if (diagnosis->kernels->len == fl_trace_diagnosis_count_unchecked (diagnosis))
    return "none";
  for (guint i = 0; i < diagnosis->kernels->len; i++) {
    const FlDiagnosis *found = g_array_index (diagnosis->kernels, FlSurveyedKernel, i).diagnosis;

    if (found == NULL || fl_evidence_get_coverage (&found->evidence) < FL_COVERED_ALL)
      return "partial";
  }
  return "full";
}

void
fl_json_set_trace_verdict (JsonObject *object, const FlTraceDiagnosis *diagnosis)
{
  g_autofree char *headline = fl_trace_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) causes = fl_trace_diagnosis_list_causes (diagnosis);
  g_autoptr (GArray) findings = fl_trace_diagnosis_list_findings (diagnosis);
  g_autoptr (GPtrArray) advice = fl_trace_diagnosis_list_advice (diagnosis);

  json_object_set_string_member (object, "message", headline);
  json_object_set_string_member (object, "verdict", fl_verdict_kinds[diagnosis->verdict].id);
  fl_json_set_sentences (object, "causes", causes);
  json_object_set_array_member (object, "findings", from_findings (findings));
  fl_json_set_sentences (object, "next_steps", advice);
}

void
fl_json_set_trace_diagnosis (JsonObject *object, const FlTraceDiagnosis *diagnosis)
{
  g_autoptr (GPtrArray) unchecked = fl_trace_diagnosis_list_unchecked (diagnosis);

  if (diagnosis->subject != NULL) {
    fl_json_set_diagnosis (object, diagnosis->subject->diagnosis);
  } else {
    json_object_set_array_member (object, "experiments", json_array_new ());
    json_object_set_string_member (object, "kernel_check", name_coverage (diagnosis));
    json_object_set_int_member (object, "runs", 0);
    json_object_set_int_member (object, "runs_failed", 0);
  }
  fl_json_set_trace_verdict (object, diagnosis);
  fl_json_set_sentences (object, "not_checked", unchecked);
}
