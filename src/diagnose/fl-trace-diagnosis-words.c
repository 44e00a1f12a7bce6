#include "fl-trace-diagnosis-words.h"

#include "fl-diagnosis-words.h"
#include "fl-mistake-words.h"
#include "fl-trace-words.h"

#include <glib/gi18n.h>

#define MOST_UNCHECKED_LISTED 10

static void
add_once (GPtrArray *sentences, char *taken)
{
  if (g_ptr_array_find_with_equal_func (sentences, taken, g_str_equal, NULL))
    g_free (taken);
  else
    g_ptr_array_add (sentences, taken);
}

static char *
write_of_launch (const FlTraceLaunch *launch, const char *sentences)
{
  return g_strdup_printf (_ ("Launch %1$u, “%2$s”: %3$s"), launch->index, launch->kernel->title,
                          sentences);
}

static char *
write_host_headline (const FlTraceDiagnosis *self)
{
  const FlMistake *mistake = fl_mistakes_get (self->mistakes, 0);
  g_autofree char *text = NULL;

  while (!fl_trace_diagnosis_blames (self, mistake))
    mistake++;
  text = fl_mistake_describe (mistake);
  return g_strdup_printf (_ ("The host program makes a mistake. %s"), text);
}

static char *
write_subject_headline (const FlTraceDiagnosis *self)
{
  const FlTraceLaunch *launch = self->subject->launch;
  g_autofree char *own = fl_diagnosis_write_headline (self->subject->diagnosis);

  if (launch == self->check->first_bad && self->check->is_whole)
    return g_strdup_printf (_ ("Launch %1$u, “%2$s”, is the first that goes wrong. %3$s"),
                            launch->index, launch->kernel->title, own);
  return write_of_launch (launch, own);
}

static gboolean
has_findings (const FlTraceDiagnosis *self)
{
  g_autoptr (GArray) findings = fl_trace_diagnosis_list_findings (self);

  return findings->len > 0;
}

char *
fl_trace_diagnosis_write_headline (const FlTraceDiagnosis *self)
{
  g_autofree char *outcome = fl_trace_check_describe (self->check);

  if (self->verdict == FL_VERDICT_HOST)
    return write_host_headline (self);
  if (self->subject != NULL)
    return write_subject_headline (self);
  if (self->subject_error != NULL)
    return g_strdup_printf (_ ("Inconclusive. %1$s It could not be diagnosed. %2$s"), outcome,
                            self->subject_error->message);
  if (self->verdict == FL_VERDICT_INCONCLUSIVE && self->check->status <= FL_STATUS_ROUNDING)
    return g_strdup_printf (
        _ ("Inconclusive. %s But not every kernel could be checked for faults of its own."),
        outcome);
  if (self->verdict == FL_VERDICT_INCONCLUSIVE)
    return g_strdup_printf (_ ("Inconclusive. %s"), outcome);
  if (has_findings (self))
    return g_strdup_printf (_ ("No fault found in the results, though there are findings. %s"),
                            outcome);
  return g_strdup_printf (_ ("No fault found in the host program or its kernels. %s"), outcome);
}

GPtrArray *
fl_trace_diagnosis_list_causes (const FlTraceDiagnosis *self)
{
  FlCauses causes =
      fl_trace_diagnosis_is_of_subject (self) ? self->subject->diagnosis->verdict.causes : 0;
  GPtrArray *ids = g_ptr_array_new ();

  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (causes & FL_CAUSES (cause))
      g_ptr_array_add (ids, (gpointer) fl_cause_ids[cause]);
  for (guint i = 0; i < self->mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (self->mistakes, i);
    const char *id = fl_mistake_get_id (mistake->kind);

    if (fl_trace_diagnosis_blames (self, mistake) && !g_ptr_array_find (ids, id, NULL))
      g_ptr_array_add (ids, (gpointer) id);
  }
  return ids;
}

static void
finding_clear (gpointer data)
{
  g_free (((FlTraceFinding *) data)->text);
}

/* A kernel is surveyed in several shapes, and has the same defect in each. */
static gboolean
is_listed (GArray *findings, const FlTraceFinding *wanted)
{
  for (guint i = 0; i < findings->len; i++) {
    const FlTraceFinding *known = &g_array_index (findings, FlTraceFinding, i);

    if (known->defect != NULL && known->diagnosis != wanted->diagnosis &&
        known->launch->kernel == wanted->launch->kernel &&
        known->defect->fault == wanted->defect->fault &&
        known->defect->accesses[0].line == wanted->defect->accesses[0].line)
      return TRUE;
  }
  return FALSE;
}

static void
add_defects (GArray *findings, const FlTraceLaunch *launch, const FlDiagnosis *diagnosis,
             gboolean gives_verdict)
{
  g_autoptr (GPtrArray) sentences = fl_diagnosis_list_findings (diagnosis);

  for (guint i = 0; i < sentences->len; i++) {
    FlTraceFinding finding = { .diagnosis = diagnosis,
                               .defect = g_ptr_array_index (diagnosis->defects, i),
                               .launch = launch };

    if (is_listed (findings, &finding))
      continue;
    finding.is_cause = gives_verdict && fl_diagnosis_blames (diagnosis, finding.defect);
    finding.text = write_of_launch (launch, g_ptr_array_index (sentences, i));
    g_array_append_val (findings, finding);
  }
}

GArray *
fl_trace_diagnosis_list_findings (const FlTraceDiagnosis *self)
{
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (FlTraceFinding));

  g_array_set_clear_func (findings, finding_clear);
  for (guint i = 0; i < self->mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (self->mistakes, i);
    FlTraceFinding finding = { .mistake = mistake,
                               .launch = fl_mistake_get_launch (mistake),
                               .is_cause = fl_trace_diagnosis_blames (self, mistake),
                               .text = fl_mistake_describe (mistake) };

    g_array_append_val (findings, finding);
  }
  if (self->subject != NULL)
    add_defects (findings, self->subject->launch, self->subject->diagnosis,
                 fl_trace_diagnosis_is_of_subject (self));
  for (guint i = 0; i < self->kernels->len; i++) {
    const FlSurveyedKernel *kernel = &g_array_index (self->kernels, FlSurveyedKernel, i);

    if (kernel->diagnosis != NULL)
      add_defects (findings, kernel->launch, kernel->diagnosis, FALSE);
  }
  return findings;
}

static void
list_unverified (const FlTraceCheck *check, GPtrArray *sentences)
{
  g_autoptr (GHashTable) kernels = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < check->launches->len && g_hash_table_size (kernels) < MOST_UNCHECKED_LISTED;
       i++) {
    const FlTraceLaunch *launch = g_ptr_array_index (check->launches, i);

    if (check->results[i].status == FL_STATUS_UNVERIFIED &&
        g_hash_table_add (kernels, (gpointer) launch->kernel))
      g_ptr_array_add (sentences, write_of_launch (launch, check->results[i].message));
  }
}

GPtrArray *
fl_trace_diagnosis_list_unchecked (const FlTraceDiagnosis *self)
{
  GPtrArray *sentences = self->subject != NULL
                             ? fl_diagnosis_list_unchecked (self->subject->diagnosis)
                             : g_ptr_array_new_with_free_func (g_free);
  char *gap = fl_trace_explain_gap (fl_trace_cases_get_trace (self->check->cases));

  list_unverified (self->check, sentences);
  for (guint i = 0; i < self->kernels->len; i++) {
    const FlSurveyedKernel *kernel = &g_array_index (self->kernels, FlSurveyedKernel, i);

    if (kernel->diagnosis == NULL ||
        fl_evidence_get_coverage (&kernel->diagnosis->evidence) < FL_COVERED_ALL)
      add_once (
          sentences,
          g_strdup_printf (
              _ ("Whether every work-item of “%s” is free of races and out-of-bounds accesses."),
              kernel->launch->kernel->title));
  }
  if (self->verdict == FL_VERDICT_HOST && self->subject == NULL)
    add_once (
        sentences,
        g_strdup (
            _ ("The kernels’ own faults, which are looked for once the host program is right.")));
  if (gap != NULL)
    g_ptr_array_add (sentences, gap);
  return sentences;
}

GPtrArray *
fl_trace_diagnosis_list_advice (const FlTraceDiagnosis *self)
{
  GPtrArray *advice = fl_trace_diagnosis_is_of_subject (self)
                          ? fl_diagnosis_list_advice (self->subject->diagnosis)
                          : g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (self->mistakes, i);

    /* Programs try what may fail, and go on. */
    if (mistake->kind != FL_MISTAKE_CALL_FAILED || mistake->weight == FL_MISTAKE_COUNTS)
      add_once (advice, fl_mistake_advise (mistake));
  }
  return advice;
}
