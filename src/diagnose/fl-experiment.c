#include "fl-experiment.h"

#include "fl-defect.h"

#include "fl-text.h"

/* Of two causes that both matter, one whose effect is this much smaller is not named. */
#define MINOR_FACTOR 16

const char *const fl_answer_ids[] = {
  [FL_ANSWER_UNKNOWN] = "skipped",
  [FL_ANSWER_YES] = "clean",
  [FL_ANSWER_NO] = "faulty",
};

FlExperimentResult *
fl_experiment_result_new (const FlExperiment *experiment)
{
  FlExperimentResult *self = g_atomic_rc_box_new0 (FlExperimentResult);

  self->experiment = experiment;
  return self;
}

FlExperimentResult *
fl_experiment_result_ref (FlExperimentResult *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
result_clear (gpointer data)
{
  FlExperimentResult *self = data;

  g_clear_pointer (&self->defects, g_ptr_array_unref);
  g_clear_pointer (&self->error, fl_error_record_free);
  g_clear_pointer (&self->obstacle, fl_error_record_free);
  if (self->clear_values != NULL)
    self->clear_values (self->values);
  g_free (self->values);
}

void
fl_experiment_result_unref (FlExperimentResult *self)
{
  g_atomic_rc_box_release_full (self, result_clear);
}

gpointer
fl_experiment_result_new_values (FlExperimentResult *self, gsize size_bytes, GDestroyNotify clear)
{
  g_assert (self->values == NULL);

  self->values = g_malloc0 (size_bytes);
  self->clear_values = clear;
  return self->values;
}

FlAnswer
fl_experiment_result_give_up (FlExperimentResult *self, const GError *error)
{
  g_assert (self->error == NULL);

  self->error = fl_error_record_new (error);
  return FL_ANSWER_UNKNOWN;
}

gboolean
fl_experiment_result_is_shown (const FlExperimentResult *self)
{
  return self->experiment->title != NULL;
}

char *
fl_experiment_result_describe (const FlExperimentResult *self)
{
  g_autofree char *text = NULL;

  if (self->error != NULL)
    return fl_error_record_describe (self->error);
  text = self->experiment->describe (self);
  return fl_text_to_line (text);
}

/* Each cause that makes a difference on its own counts. If none does, it takes them all. */
static FlCauses
choose_tried_causes (GPtrArray *results)
{
  guint64 greatest = 0;
  FlCauses causes = 0;

  for (guint i = 0; i < results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (results, i);

    greatest = MAX (greatest, result->effect_ulp);
  }
  for (guint i = 0; i < results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (results, i);
    gboolean matters = result->effect_ulp > 0 && result->effect_ulp >= greatest / MINOR_FACTOR;

    if (matters || greatest == 0)
      causes |= result->tried_cause;
  }
  return causes;
}

FlEvidence
fl_evidence_gather (GPtrArray *results)
{
  FlEvidence evidence = { .rounding = choose_tried_causes (results) };

  for (guint i = 0; i < results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (results, i);

    fl_evidence_add (&evidence, &result->evidence);
    evidence.could_not_run |= result->obstacle != NULL;
    /* A later experiment may have found that a defect does no harm. */
    if (result->defects != NULL)
      evidence.defects |= fl_defects_list_causes (result->defects);
  }
  return evidence;
}
