#include "fl-diagnosis-words.h"

#include "fl-defect-words.h"
#include "fl-remark.h"

#include <glib/gi18n.h>

static gboolean
has_cause (const FlDiagnosis *self, FlCause cause)
{
  return (self->verdict.causes & FL_CAUSES (cause)) != 0;
}

static char *
write_defect_headline (const FlDefect *defect)
{
  g_autofree char *text = fl_defect_describe (defect);

  /* Translators: a heading, such as “Your kernel has a race”, and a whole sentence. */
  return g_strdup_printf (_ ("%s: %s"), _ (fl_cause_get_headline (defect->cause)), text);
}

static char *
write_finding (const FlDiagnosis *self, const FlDefect *defect)
{
  const char *kind = fl_cause_get_label (defect->cause);
  g_autofree char *text = fl_defect_describe (defect);
  const char *format;

  if (defect->guesses != NULL && defect->weight != FL_DEFECT_HARMLESS) {
    g_autofree char *names = g_strjoinv (", ", defect->guesses);

    /* Translators: a heading, such as “Race”; names of arguments; and a whole sentence. */
    return g_strdup_printf (_ ("%s (with guessed values: %s): %s"), kind, names, text);
  }
  if (fl_diagnosis_blames (self, defect))
    format = _ ("%s: %s");
  else if (defect->weight == FL_DEFECT_HARMLESS)
    /* Translators: here and in similar lines, a heading, such as “Race”, and a whole sentence. */
    format = _ ("%s (changes no output): %s");
  else if (defect->weight == FL_DEFECT_DORMANT)
    format = _ ("%s (does no harm here, but may elsewhere): %s");
  else if (self->verdict.kind == FL_VERDICT_KERNEL)
    format = _ ("%s (probably a side effect): %s");
  else if (defect->weight == FL_DEFECT_COUNTS)
    format = _ ("%s (does not explain all the wrong cells): %s");
  else
    format = _ ("%s (may or may not matter): %s");
  return g_strdup_printf (format, kind, text);
}

static char *
write_obstacle_headline (const FlDiagnosis *self)
{
  g_autofree char *obstacle = NULL;

  for (guint i = 0; i < self->results->len && obstacle == NULL; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);

    if (result->obstacle != NULL)
      obstacle = fl_error_record_describe (result->obstacle);
  }
  return g_strjoin (" ", fl_doubt_describe (FL_DOUBT_COULD_NOT_RUN), obstacle, NULL);
}

static char *
write_guess_headline (const FlDiagnosis *self)
{
  g_autofree char *names = g_strjoinv (", ", self->guessed);

  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);
    g_autofree char *finding = NULL;

    if (defect->guesses == NULL)
      continue;
    finding = write_finding (self, defect);
    return g_strdup_printf (_ ("Inconclusive until the guesses are confirmed. %s"), finding);
  }
  return g_strdup_printf (fl_doubt_describe (FL_DOUBT_GUESS), names);
}

static char *
write_doubt_headline (const FlDiagnosis *self)
{
  FlDoubt doubt = self->verdict.doubt;

  if (doubt == FL_DOUBT_COULD_NOT_RUN)
    return write_obstacle_headline (self);
  if (doubt == FL_DOUBT_GUESS)
    return write_guess_headline (self);
  if (doubt == FL_DOUBT_UNKNOWN_CALL)
    return g_strdup_printf (fl_doubt_describe (doubt), self->evidence.unknown_call);
  return g_strdup (fl_doubt_describe (doubt));
}

/* With the operation behind it, if an experiment has found that. */
static char *
write_cause_headline (const FlDiagnosis *self)
{
  FlCause cause = fl_causes_first (self->verdict.causes);

  for (guint i = 0; i < self->results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);
    g_autofree char *detail = NULL;

    if (result->operation_of != FL_CAUSES (cause))
      continue;
    detail = fl_experiment_result_describe (result);
    return g_strjoin (" ", fl_cause_describe (cause), detail, NULL);
  }
  return g_strdup (fl_cause_describe (cause));
}

static char *
write_verdict (const FlDiagnosis *self)
{
  for (guint i = 0; i < self->defects->len; i++)
    if (fl_diagnosis_blames (self, g_ptr_array_index (self->defects, i)))
      return write_defect_headline (g_ptr_array_index (self->defects, i));
  if (self->verdict.kind == FL_VERDICT_INCONCLUSIVE)
    return write_doubt_headline (self);
  if (self->verdict.causes != 0)
    return write_cause_headline (self);
  if (self->verdict.kind == FL_VERDICT_ROUNDING)
    return g_strdup (_ ("It is rounding: every difference is within what OpenCL permits."));
  if (fl_evidence_get_coverage (&self->evidence) == FL_COVERED_PART)
    return g_strdup (_ ("No fault found, but only part of the kernel’s work could be checked."));
  if (self->defects->len > 0)
    return g_strdup (
        _ ("No fault found in the result, though the kernel does something undefined."));
  return g_strdup (
      _ ("No fault found: the kernel is clean, and the device gives the right result."));
}

char *
fl_diagnosis_write_headline (const FlDiagnosis *self)
{
  g_autofree char *verdict = write_verdict (self);

  if (self->plant == FL_PLANT_NONE)
    return g_steal_pointer (&verdict);
  return g_strdup_printf (_ ("Planted fault (%s), judged as if it were real. %s"),
                          fl_plant_choices[self->plant].id, verdict);
}

char *
fl_diagnosis_name_verdict (const FlDiagnosis *self)
{
  GString *text = g_string_new (fl_verdict_kinds[self->verdict.kind].id);
  const char *separator = " (";

  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (has_cause (self, cause)) {
      g_string_append_printf (text, "%s%s", separator, fl_cause_ids[cause]);
      separator = ", ";
    }
  if (self->verdict.causes != 0)
    g_string_append_c (text, ')');
  return g_string_free (text, FALSE);
}

GPtrArray *
fl_diagnosis_list_findings (const FlDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->defects->len; i++)
    g_ptr_array_add (sentences, write_finding (self, g_ptr_array_index (self->defects, i)));
  return sentences;
}

GPtrArray *
fl_diagnosis_list_unchecked (const FlDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);

    if (result->experiment->list_unchecked != NULL)
      result->experiment->list_unchecked (result, sentences);
  }
  if (self->guessed[0] != NULL) {
    g_autofree char *names = g_strjoinv (", ", self->guessed);

    g_ptr_array_add (
        sentences,
        g_strdup_printf (_ ("The kernel with your own sizes and values. These were guessed: %s."),
                         names));
  }
  if (self->evidence.coverage == FL_COVERED_NOTHING)
    g_ptr_array_add (
        sentences,
        g_strdup (_ ("Races and missed barriers, which no run on the device can rule out.")));
  if (fl_evidence_is_settled_by_defects (&self->evidence))
    g_ptr_array_add (sentences,
                     g_strdup (_ ("The compiler, the hardware and rounding: a kernel with such a "
                                  "fault has no right result to compare with.")));
  return sentences;
}

static void
add_once (GPtrArray *sentences, const char *sentence)
{
  if (!g_ptr_array_find_with_equal_func (sentences, sentence, g_str_equal, NULL))
    g_ptr_array_add (sentences, g_strdup (sentence));
}

static void
advise_on_doubt (const FlDiagnosis *self, GPtrArray *advice)
{
  const FlEvidence *evidence = &self->evidence;
  gboolean lacks_second_opinion = self->verdict.doubt == FL_DOUBT_UNCHECKED ||
                                  self->verdict.doubt == FL_DOUBT_NO_REFERENCE ||
                                  self->verdict.doubt == FL_DOUBT_ONE_REFERENCE;
  gboolean device_fails =
      evidence->broken_hardware != 0 || fl_evidence_get_health (evidence) == FL_HEALTH_ODD;

  add_once (advice, fl_doubt_advise (self->verdict.doubt));
  if (evidence->lacks_simulator && lacks_second_opinion)
    add_once (advice, _ ("Install oclgrind."));
  if (device_fails && self->verdict.doubt != FL_DOUBT_OTHER_FAILURES)
    add_once (advice, _ ("Built-in tests fail on this device too; run a check-up."));
}

GPtrArray *
fl_diagnosis_list_advice (const FlDiagnosis *self)
{
  GPtrArray *advice = g_ptr_array_new_with_free_func (g_free);

  if (self->plant != FL_PLANT_NONE) {
    add_once (
        advice,
        _ ("Nothing: this says nothing about your device. Diagnose again with no fault planted."));
    return advice;
  }
  if (self->verdict.kind == FL_VERDICT_INCONCLUSIVE)
    advise_on_doubt (self, advice);
  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (has_cause (self, cause) && !(self->evidence.defects & FL_CAUSES (cause)))
      add_once (advice, fl_cause_advise (cause));
  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);
    g_autofree char *sentence = fl_defect_advise (defect);

    if (defect->guesses != NULL)
      continue;
    if (fl_diagnosis_blames (self, defect) || self->verdict.kind != FL_VERDICT_KERNEL)
      add_once (advice, sentence);
  }
  return advice;
}

/* A line has room for one kind of mark. */
static gboolean
has_error_at (GArray *remarks, guint line)
{
  for (guint i = 0; i < remarks->len; i++) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);

    if (remark->is_error && remark->line == line)
      return TRUE;
  }
  return FALSE;
}

GArray *
fl_diagnosis_list_remarks (const FlDiagnosis *self, const char *source)
{
  GArray *remarks = fl_remarks_new ();

  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);

    for (guint side = 0; side < G_N_ELEMENTS (defect->accesses); side++) {
      FlRemark remark = { .line = fl_access_find_text_line (&defect->accesses[side], source),
                          .is_error = fl_diagnosis_blames (self, defect) };
      gboolean is_repeat =
          side > 0 && fl_access_find_text_line (&defect->accesses[0], source) == remark.line;

      if (remark.line == 0 || is_repeat ||
          (!remark.is_error && has_error_at (remarks, remark.line)))
        continue;
      remark.text = remark.is_error ? write_defect_headline (defect) : write_finding (self, defect);
      g_array_append_val (remarks, remark);
    }
  }
  return remarks;
}
