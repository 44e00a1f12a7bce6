#include "fl-undefined-values.h"

#include "fl-finding-defects.h"
#include "fl-substitution.h"

#include <glib/gi18n.h>

/* Each takes some runs of the whole case. */
#define MOST_WEIGHED_ALONE 8
#define MOST_VARIABLES_NAMED 3

#define VALUE_FAULTS                                                                               \
  (FL_VARIATIONS (FL_FAULT_UNWRITTEN) | FL_VARIATIONS (FL_FAULT_DIVISION_BY_ZERO) |                \
   FL_VARIATIONS (FL_FAULT_CONVERSION) | FL_VARIATIONS (FL_FAULT_UNSPECIFIED) |                    \
   FL_VARIATIONS (FL_FAULT_BEYOND_24_BITS))

/* The stand-ins, from the least to the most likely to keep a loop from ending. The last is spared
 * for variables, nearly all of which are set in time. */
static const guint turns[] = { 2, 1, 3 };

typedef struct {
  FlDiagnosisState *state;
  FlSubstitution *substitution;
  GPtrArray *defects;
  GError *error; /* After it, nothing more is run. */
} Weighing;

static GPtrArray *
list_findings (const FlCheckReport *report)
{
  GPtrArray *findings = g_ptr_array_new ();

  for (guint i = 0; i < report->findings->len; i++) {
    FlFinding *finding = &g_array_index (report->findings, FlFinding, i);

    if (FL_VARIATIONS (finding->fault) & VALUE_FAULTS)
      g_ptr_array_add (findings, finding);
  }
  return findings;
}

/* The numbers of their sites. */
static GArray *
list_variables (const FlCheckedCase *checked)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < checked->n_sites; i++)
    if (fl_checked_case_get_site (checked, i)->kind == FL_SITE_VARIABLE)
      g_array_append_val (numbers, i);
  return numbers;
}

gboolean
fl_has_undefined_values (const FlDiagnosisState *state)
{
  g_autoptr (GPtrArray) findings = list_findings (state->report);
  g_autoptr (GArray) variables = list_variables (state->report->checked);

  return findings->len > 0 || variables->len > 0;
}

static gboolean
changes_output (Weighing *self, FlTurn turn)
{
  guint n_turns = G_N_ELEMENTS (turns) - (turn.varied == FL_VARIATIONS (FL_FAULT_UNSET));
  gboolean changes = FALSE;

  for (guint i = 0; i < n_turns && !changes && self->error == NULL; i++) {
    turn.turn = turns[i];
    fl_substitution_test (self->substitution, &turn, &changes, &self->error);
  }
  return changes;
}

static gboolean
has_wrong_cell_in (const FlFrame *frame, const FlTaint *taint)
{
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->is_input)
      continue;
    FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG)
      if (fl_taint_has_cell (taint, check->buffer, cell))
        return TRUE;
  }
  return FALSE;
}

/* Each device defines mul24() for any operands, and most simply multiply. */
static gboolean
is_dormant (const FlDiagnosisState *state, const FlFinding *finding)
{
  const FlFrame *frame = state->record->frame;
  FlTaint taint = { .report = state->report, .marks = FL_MARK_ARITHMETIC };

  if (finding->fault != FL_FAULT_BEYOND_24_BITS || state->record->error != NULL)
    return FALSE;
  if (frame == NULL || frame->cells_wrong == 0)
    return TRUE;
  return fl_taint_can_be_followed (state->report) && !has_wrong_cell_in (frame, &taint);
}

static void
add_finding (Weighing *self, const FlFinding *finding, FlDefectWeight weight)
{
  FlDefect *defect = fl_defect_from_finding (finding, self->state->report);

  /* An atomic function reads the real memory, for which nothing stands in. */
  if (finding->site->kind == FL_SITE_ATOMIC)
    defect->weight = FL_DEFECT_COUNTS;
  else if (weight == FL_DEFECT_COUNTS && is_dormant (self->state, finding))
    defect->weight = FL_DEFECT_DORMANT;
  else
    defect->weight = weight;
  fl_defects_add (self->defects, defect);
}

/* Where no finding changes an output alone, they do so together. */
static void
weigh_findings (Weighing *self, GPtrArray *findings)
{
  gboolean matter = findings->len > 0 && changes_output (self, (FlTurn){ .varied = VALUE_FAULTS });
  gboolean can_tell_apart = matter && findings->len > 1 && findings->len <= MOST_WEIGHED_ALONE;
  gboolean matters_alone[MOST_WEIGHED_ALONE] = { FALSE };
  gboolean any_alone = FALSE;

  for (guint i = 0; can_tell_apart && i < findings->len; i++) {
    const FlFinding *finding = g_ptr_array_index (findings, i);

    matters_alone[i] = changes_output (self, (FlTurn){ .varied = FL_VARIATIONS (finding->fault),
                                                       .first_site = finding->site_number,
                                                       .n_sites = 1 });
    any_alone |= matters_alone[i];
  }
  for (guint i = 0; i < findings->len; i++) {
    gboolean counts = any_alone ? matters_alone[i] : matter;
    FlDefectWeight otherwise = self->error != NULL ? FL_DEFECT_UNWEIGHED : FL_DEFECT_HARMLESS;

    add_finding (self, g_ptr_array_index (findings, i), counts ? FL_DEFECT_COUNTS : otherwise);
  }
}

/* Where several matter only together, one that clang warns of has most likely left the others
 * unset. */
static const FlSite *
choose_variable (const FlCheckedCase *checked, const guint *begin, const guint *end)
{
  for (const guint *number = begin; number < end; number++)
    if (fl_checked_case_get_site (checked, *number)->warned_line > 0)
      return fl_checked_case_get_site (checked, *number);
  return fl_checked_case_get_site (checked, *begin);
}

/* Halves the sites from @begin to before @end until single variables are left. */
static void
find_variables (Weighing *self, const guint *begin, const guint *end, GPtrArray *found)
{
  FlTurn turn = { .varied = FL_VARIATIONS (FL_FAULT_UNSET),
                  .first_site = *begin,
                  .n_sites = end[-1] - *begin + 1 };
  const guint *middle = begin + (end - begin) / 2;
  guint n_before = found->len;

  if (found->len == MOST_VARIABLES_NAMED || !changes_output (self, turn))
    return;
  if (middle > begin) {
    find_variables (self, begin, middle, found);
    find_variables (self, middle, end, found);
  }
  if (found->len == n_before)
    g_ptr_array_add (found, (gpointer) choose_variable (self->state->report->checked, begin, end));
}

static void
weigh_variables (Weighing *self, GArray *numbers)
{
  const guint *begin = (const guint *) numbers->data;
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  if (numbers->len > 0)
    find_variables (self, begin, begin + numbers->len, found);
  for (guint i = 0; i < numbers->len; i++) {
    const FlSite *site = fl_checked_case_get_site (self->state->report->checked, begin[i]);
    gboolean counts = g_ptr_array_find (found, site, NULL);
    gboolean is_cleared = self->error == NULL && found->len < MOST_VARIABLES_NAMED;
    FlDefect *defect;

    if (!counts && site->warned_line == 0)
      continue;
    defect = fl_defect_from_variable (site);
    if (!counts)
      defect->weight = is_cleared ? FL_DEFECT_HARMLESS : FL_DEFECT_UNWEIGHED;
    fl_defects_add (self->defects, defect);
  }
}

FlAnswer
fl_vary_undefined_values (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlSubstitution) substitution =
      fl_substitution_new (state->report, state->cpu_work, &state->checking.wait);
  g_autoptr (GPtrArray) findings = list_findings (state->report);
  g_autoptr (GArray) variables = list_variables (state->report->checked);
  Weighing weighing = { .state = state,
                        .substitution = substitution,
                        .defects = fl_defects_new () };
  g_autoptr (GError) error = NULL;

  result->defects = weighing.defects;
  weigh_findings (&weighing, findings);
  weigh_variables (&weighing, variables);
  error = weighing.error;

  if (fl_defects_list_causes (result->defects) != 0) {
    fl_diagnosis_state_show_frame (state, state->record->frame);
    return FL_ANSWER_NO;
  }
  if (error == NULL)
    return FL_ANSWER_YES;
  fl_diagnosis_state_note_obstacle (state, error);
  return fl_experiment_result_give_up (result, error);
}

char *
fl_describe_undefined_values (const FlExperimentResult *result)
{
  if (result->answer == FL_ANSWER_NO)
    return g_strdup (_ ("The result depends on a value that OpenCL leaves undefined."));
  for (guint i = 0; i < result->defects->len; i++)
    if (((FlDefect *) g_ptr_array_index (result->defects, i))->weight == FL_DEFECT_DORMANT)
      return g_strdup (_ ("The result could change, but this device gives the usual one."));
  return g_strdup (_ ("The result stays the same."));
}
