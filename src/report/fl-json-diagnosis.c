#include "fl-json.h"

static void
set_sentences (JsonObject *object, const char *key, GPtrArray *sentences)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < sentences->len; i++)
    json_array_add_string_element (array, g_ptr_array_index (sentences, i));
  json_object_set_array_member (object, key, array);
}

static JsonArray *
from_experiments (GPtrArray *experiments)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < experiments->len; i++) {
    const FlExperiment *experiment = g_ptr_array_index (experiments, i);
    JsonObject *object = json_object_new ();

    json_object_set_string_member (object, "id", experiment->id);
    json_object_set_string_member (object, "name", experiment->title);
    json_object_set_string_member (object, "outcome", fl_outcome_ids[experiment->outcome]);
    json_object_set_string_member (object, "detail", experiment->detail);
    json_array_add_object_element (array, object);
  }
  return array;
}

static JsonArray *
from_defects (const FlDiagnosis *diagnosis)
{
  g_autoptr (GPtrArray) sentences = fl_diagnosis_list_findings (diagnosis);
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < diagnosis->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (diagnosis->defects, i);
    JsonObject *object = json_object_new ();

    json_object_set_string_member (object, "cause", fl_cause_ids[defect->cause]);
    json_object_set_string_member (object, "file", defect->accesses[0].file);
    json_object_set_int_member (object, "line", defect->accesses[0].line);
    json_object_set_int_member (object, "count", defect->count);
    json_object_set_string_member (object, "description", g_ptr_array_index (sentences, i));
    json_array_add_object_element (array, object);
  }
  return array;
}

void
fl_json_set_diagnosis (JsonObject *object, const FlDiagnosis *diagnosis)
{
  static const char *const coverages[] = { [FL_COVERED_NOTHING] = "none",
                                           [FL_COVERED_PART] = "partial",
                                           [FL_COVERED_ENOUGH] = "partial",
                                           [FL_COVERED_ALL] = "full" };
  FlCoverage coverage = diagnosis->evidence.coverage;
  JsonArray *causes = json_array_new ();

  /* Oclgrind ran all of it, but could not follow uninitialised values. */
  if (diagnosis->evidence.freedom == FL_DOUBT_UNCHECKED)
    coverage = MIN (coverage, FL_COVERED_PART);
  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (diagnosis->verdict.causes & FL_CAUSES (cause))
      json_array_add_string_element (causes, fl_cause_ids[cause]);
  json_object_set_string_member (object, "message", diagnosis->headline);
  json_object_set_string_member (object, "verdict", fl_verdict_kinds[diagnosis->verdict.kind].id);
  json_object_set_array_member (object, "causes", causes);
  json_object_set_array_member (object, "experiments", from_experiments (diagnosis->experiments));
  json_object_set_array_member (object, "findings", from_defects (diagnosis));
  json_object_set_string_member (object, "kernel_check", coverages[coverage]);
  json_object_set_int_member (object, "runs", diagnosis->runs);
  json_object_set_int_member (object, "runs_failed", diagnosis->failed_runs);
  set_sentences (object, "not_checked", diagnosis->unchecked);
  set_sentences (object, "next_steps", diagnosis->advice);
}
