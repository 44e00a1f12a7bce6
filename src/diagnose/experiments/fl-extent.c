#include "fl-extent.h"

#include "fl-outputs.h"
#include "fl-substitution.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define N_STAND_INS 3

typedef struct {
  guint64 n_beyond;
} Values;

/* What is known of the faults that count. */
typedef struct {
  FlTaint taint;
  FlVariations faults;
  gboolean only_reads;   /* All are stray reads, which may well be harmless. */
  gboolean is_unbounded; /* One may reach any cell. */
} Reach;

gboolean
fl_has_fault_and_wrong_cells (const FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;

  return state->report != NULL && state->evidence.defects != 0 && state->record->error == NULL &&
         frame != NULL && frame->cells_wrong > 0;
}

gboolean
fl_defect_may_reach_any_cell (const FlDefect *defect)
{
  gboolean is_stray = defect->fault == FL_FAULT_OUTSIDE || defect->fault == FL_FAULT_MISALIGNED;

  if (is_stray && defect->accesses[0].writes && !fl_defect_stays_in_guards (defect))
    return TRUE;
  /* Oclgrind marks no work-items, and neither does a variable that was never set. */
  return defect->heading != NULL || defect->fault == FL_FAULT_UNSET ||
         defect->fault == FL_FAULT_RACE_OF_GROUPS || defect->fault == FL_FAULT_DIVERGENCE;
}

static Reach
find_reach (const FlDiagnosisState *state)
{
  Reach reach = { .taint.report = state->report, .only_reads = TRUE };

  for (guint i = 0; i < state->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (state->defects, i);

    if (defect->weight != FL_DEFECT_COUNTS)
      continue;
    reach.faults |= FL_VARIATIONS (defect->fault);
    reach.taint.marks |= fl_fault_get_mark (defect->fault);
    reach.only_reads &= defect->fault == FL_FAULT_OUTSIDE && !defect->accesses[0].writes;
    reach.is_unbounded |= fl_defect_may_reach_any_cell (defect);
  }
  return reach;
}

/* A large run at fault is not given its allowance for rounding, so slight differences pass. */
static guint64
count_beyond (const FlFrame *frame, const FlTaint *taint)
{
  guint64 count = 0;

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->is_input)
      continue;
    FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG)
      count += !fl_taint_has_cell (taint, check->buffer, cell);
  }
  return fl_case_is_large (frame->work) ? count - MIN (frame->cells_slight, count) : count;
}

/* An undefined value that is used as an index reaches other work-items' cells. Returns whether
 * any output changes, and takes a run that fails for one that changes all. */
static gboolean
vary (FlDiagnosisState *state, Reach *reach)
{
  g_autoptr (FlSubstitution) substitution =
      fl_substitution_new (state->report, state->cpu_work, &state->checking.wait);
  gboolean changes = FALSE;

  for (guint turn = 1; turn <= N_STAND_INS && !reach->is_unbounded; turn++) {
    g_autoptr (FlReadback) varied = fl_substitution_run (
        substitution, &(FlTurn){ .varied = reach->faults, .turn = turn }, NULL);
    const FlReadback *plain = fl_substitution_get_plain (substitution);

    reach->is_unbounded = varied == NULL || !fl_taint_covers (&reach->taint, state->work,
                                                              varied->values, plain->values, FALSE);
    changes |= varied == NULL ||
               fl_outputs_compare (state->work, varied->values, plain->values) != FL_AGREE_EXACTLY;
  }
  return changes;
}

/* Work-items that only read something that they then ignore are still suspect, unless that is true
 * of most, when it would excuse any damage. */
static guint64
count_unexplained (FlDiagnosisState *state, Reach *reach)
{
  const FlFrame *frame = state->record->frame;
  gboolean is_followed = fl_taint_can_be_followed (state->report);
  gboolean is_narrow = is_followed && !fl_taint_is_widespread (&reach->taint);
  gboolean changes;

  if (reach->is_unbounded || (!is_followed && !reach->only_reads))
    return 0;
  if ((is_narrow || !reach->only_reads) && count_beyond (frame, &reach->taint) == 0)
    return 0;
  changes = vary (state, reach);
  if (reach->is_unbounded || (changes && !is_followed))
    return 0;
  if (reach->only_reads && !changes && !is_narrow)
    reach->taint.marks = 0;
  return count_beyond (frame, &reach->taint);
}

FlAnswer
fl_weigh_extent (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  Reach reach = find_reach (state);

  values->n_beyond = count_unexplained (state, &reach);
  if (values->n_beyond == 0)
    return FL_ANSWER_YES;
  result->evidence.has_rest = TRUE;
  state->taint = reach.taint;
  if (state->expected != NULL)
    fl_diagnosis_state_expect (state, state->expected);
  return FL_ANSWER_NO;
}

char *
fl_describe_extent (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *count = fl_format_count (values->n_beyond);

  if (values->n_beyond == 0)
    return g_strdup (_ ("The fault can explain all of them."));
  return g_strdup_printf (
      ngettext ("The fault cannot explain %s wrong cell, which is examined further.",
                "The fault cannot explain %s wrong cells, which are examined further.",
                fl_plural (values->n_beyond)),
      count);
}
