#include "fl-diagnosis-words.h"
#include "fl-json-guesses.h"
#include "fl-json.h"

#include <glib/gi18n.h>

void
fl_json_set_sentences (JsonObject *object, const char *key, GPtrArray *sentences)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < sentences->len; i++)
    json_array_add_string_element (array, g_ptr_array_index (sentences, i));
  json_object_set_array_member (object, key, array);
}

static JsonArray *
from_results (GPtrArray *results)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (results, i);
    g_autofree char *detail = NULL;
    JsonObject *object;

    if (!fl_experiment_result_is_shown (result))
      continue;
    detail = fl_experiment_result_describe (result);
    object = json_object_new ();
    json_object_set_string_member (object, "id", result->experiment->id);
    json_object_set_string_member (object, "name", _ (result->experiment->title));
    json_object_set_string_member (object, "outcome", fl_answer_ids[result->answer]);
    json_object_set_string_member (object, "detail", detail);
    json_array_add_object_element (array, object);
  }
  return array;
}

/* What is not known is empty, null or 0. */
static void
set_place (JsonObject *object, const FlDefect *defect)
{
  const FlTarget *target = &defect->target;
  JsonArray *item = json_array_new ();
  JsonArray *index = json_array_new ();

  for (guint axis = 0; axis < defect->dimensions && !defect->accesses[0].lacks_item; axis++)
    json_array_add_int_element (item, (gint64) defect->accesses[0].item[axis]);
  for (guint axis = 0; axis < target->dimensions && target->kind != FL_TARGET_IMAGE &&
                       target->kind != FL_TARGET_VARIABLE;
       axis++)
    json_array_add_int_element (index, target->index[axis]);
  json_object_set_array_member (object, "work_item", item);
  json_object_set_string_member (object, "variable", target->name);
  json_object_set_array_member (object, "index", index);
  json_object_set_int_member (object, "bytes", defect->size_bytes);
}

JsonObject *
fl_json_from_defect (const FlDefect *defect, gboolean is_cause, const char *description)
{
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "cause", fl_cause_ids[defect->cause]);
  json_object_set_string_member (object, "file", defect->accesses[0].file);
  json_object_set_int_member (object, "line", defect->accesses[0].line);
  set_place (object, defect);
  json_object_set_int_member (object, "count", defect->count);
  json_object_set_boolean_member (object, "is_cause", is_cause);
  fl_json_set_guessed_names (object, defect->guesses);
  json_object_set_string_member (object, "description", description);
  return object;
}

static JsonArray *
from_defects (const FlDiagnosis *diagnosis)
{
  g_autoptr (GPtrArray) sentences = fl_diagnosis_list_findings (diagnosis);
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < diagnosis->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (diagnosis->defects, i);

    json_array_add_object_element (
        array, fl_json_from_defect (defect, fl_diagnosis_blames (diagnosis, defect),
                                    g_ptr_array_index (sentences, i)));
  }
  return array;
}

void
fl_json_set_kernel_findings (JsonObject *object, const FlDiagnosis *diagnosis)
{
  static const char *const coverages[] = { [FL_COVERED_NOTHING] = "none",
                                           [FL_COVERED_PART] = "partial",
                                           [FL_COVERED_ENOUGH] = "partial",
                                           [FL_COVERED_ALL] = "full" };
  FlCoverage coverage = fl_evidence_get_coverage (&diagnosis->evidence);
  g_autoptr (GPtrArray) unchecked = fl_diagnosis_list_unchecked (diagnosis);

  json_object_set_array_member (object, "findings", from_defects (diagnosis));
  json_object_set_string_member (object, "kernel_check", coverages[coverage]);
  fl_json_set_sentences (object, "not_checked", unchecked);
}

void
fl_json_set_diagnosis (JsonObject *object, const FlDiagnosis *diagnosis)
{
  g_autofree char *headline = fl_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) advice = fl_diagnosis_list_advice (diagnosis);
  JsonArray *causes = json_array_new ();

  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (diagnosis->verdict.causes & FL_CAUSES (cause))
      json_array_add_string_element (causes, fl_cause_ids[cause]);
  json_object_set_string_member (object, "message", headline);
  json_object_set_string_member (object, "verdict", fl_verdict_kinds[diagnosis->verdict.kind].id);
  json_object_set_array_member (object, "causes", causes);
  json_object_set_array_member (object, "experiments", from_results (diagnosis->results));
  fl_json_set_kernel_findings (object, diagnosis);
  fl_json_set_guessed_names (object, diagnosis->guessed);
  json_object_set_int_member (object, "runs", diagnosis->runs);
  json_object_set_int_member (object, "runs_failed", diagnosis->failed_runs);
  fl_json_set_sentences (object, "next_steps", advice);
}
