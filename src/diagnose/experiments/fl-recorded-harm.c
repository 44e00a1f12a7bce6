#include "fl-recorded-harm.h"

#include "fl-defect.h"
#include "fl-freeze.h"
#include "fl-outputs.h"
#include "fl-rewrite.h"
#include "fl-substitution.h"

#include <glib/gi18n.h>

#define N_STAND_INS 3
#define MOST_RUNS 32
#define LARGE_CASE_RUNS 4

typedef struct {
  gboolean reads_are_harmless;
  gboolean lacks_only_fences;
} HarmValues;

gboolean
fl_has_recorded_fault (const FlDiagnosisState *state)
{
  return (state->record->is_recorded || state->record->has_failed_before) &&
         state->report != NULL && state->evidence.defects != 0;
}

static gboolean
is_stray_read (const FlDefect *defect)
{
  return defect->fault == FL_FAULT_OUTSIDE && !defect->accesses[0].writes &&
         defect->heading == NULL;
}

static gboolean
is_race_in_group (const FlDefect *defect)
{
  return defect->fault == FL_FAULT_RACE && defect->space == FL_SPACE_GLOBAL &&
         defect->heading == NULL;
}

/* The defects that count, and are of that kind. */
static GPtrArray *
list_defects (const FlDiagnosisState *state, gboolean (*is_of_kind) (const FlDefect *defect))
{
  GPtrArray *defects = g_ptr_array_new ();

  for (guint i = 0; i < state->defects->len; i++) {
    FlDefect *defect = g_ptr_array_index (state->defects, i);

    if (defect->weight == FL_DEFECT_COUNTS && is_of_kind (defect))
      g_ptr_array_add (defects, defect);
  }
  return defects;
}

static void
set_weights (GPtrArray *defects, FlDefectWeight weight)
{
  for (guint i = 0; i < defects->len; i++)
    ((FlDefect *) g_ptr_array_index (defects, i))->weight = weight;
}

static gboolean
stray_values_are_ignored (FlDiagnosisState *state)
{
  g_autoptr (FlSubstitution) substitution =
      fl_substitution_new (state->report, state->cpu_work, &state->checking.wait);

  for (guint turn = 1; turn <= N_STAND_INS; turn++) {
    gboolean changes = FALSE;

    if (!fl_substitution_test (
            substitution, &(FlTurn){ .varied = FL_VARIATIONS (FL_FAULT_OUTSIDE), .turn = turn },
            &changes, NULL) ||
        changes)
      return FALSE;
  }
  return TRUE;
}

/* A stand-in replaces all of a vector, though only its last lane may lie outside. Guards do not. */
static gboolean
guards_are_ignored (FlDiagnosisState *state, GPtrArray *reads)
{
  const FlDeviceInfo *device = state->report->device;
  g_autoptr (FlReadback) usual = NULL;
  g_autoptr (FlReadback) other = NULL;

  for (guint i = 0; i < reads->len; i++)
    if (!fl_defect_stays_in_guards (g_ptr_array_index (reads, i)) ||
        device->type == FL_DEVICE_SIMULATOR)
      return FALSE;
  usual = fl_diagnosis_state_run (state, device, state->work, FL_EXECUTOR_SUSPECT, NULL);
  other = fl_diagnosis_state_run (state, device, state->work, FL_EXECUTOR_REFERENCE, NULL);
  return usual != NULL && other != NULL &&
         fl_outputs_compare (state->work, usual->values, other->values) == FL_AGREE_EXACTLY;
}

/* Whether the device has given a right result in all of many runs. */
static gboolean
is_always_right (FlDiagnosisState *state, const FlCase *work, guint *n_runs)
{
  g_autoptr (FlExecutor) executor =
      fl_executor_new (state->device, work, FL_EXECUTOR_SUSPECT, &state->wait, NULL);
  g_autoptr (FlTest) expected = fl_frame_freeze (state->record->frame);
  guint most_runs = fl_case_is_large (work) ? LARGE_CASE_RUNS : MOST_RUNS;

  for (*n_runs = 0; executor != NULL && *n_runs < most_runs; ++*n_runs) {
    g_autoptr (FlReadback) readback = fl_executor_run (executor, work, NULL);
    GBytes *values[FL_MAX_BUFFERS];

    fl_test_list_expected (expected, values);
    if (readback == NULL || (fl_outputs_are_wrong (expected, readback->values) &&
                             fl_outputs_compare (work, readback->values, values) == FL_DISAGREE))
      return FALSE;
  }
  return executor != NULL;
}

static char *
add_global_fence (const FlTokens *tokens, guint index)
{
  if (!fl_tokens_is (tokens, index, "CLK_LOCAL_MEM_FENCE"))
    return NULL;
  return g_strdup ("(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
}

static FlCase *
add_fences (const FlCase *work)
{
  FlCase *fenced = fl_case_copy (work);
  g_autoptr (GPtrArray) sources = fl_case_list_sources (fenced);

  for (guint i = 0; i < sources->len; i++)
    fl_source_replace_tokens (g_ptr_array_index (sources, i), add_global_fence);
  return fenced;
}

/* A barrier with the wrong flags still holds the group, and most devices then order all memory. */
static gboolean
lacks_only_fences (FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;
  g_autoptr (FlCase) checked = add_fences (state->cpu_work);
  g_autoptr (FlCase) fenced = add_fences (state->work);
  g_autoptr (FlCheckReport) report = fl_check_report_make (checked, &state->checking, NULL);
  guint n_runs;

  for (guint i = 0; report != NULL && i < report->findings->len; i++)
    if (fl_check_report_finding (report, i)->fault == FL_FAULT_RACE)
      return FALSE;
  if (report == NULL || frame == NULL || frame->cells_wrong == 0)
    return report != NULL;
  /* Where the fences cure the device, their lack is to blame. */
  return !state->device->is_absent && (is_always_right (state, state->work, &n_runs) ||
                                       !is_always_right (state, fenced, &n_runs));
}

FlAnswer
fl_weigh_harm (FlDiagnosisState *state, FlExperimentResult *result)
{
  HarmValues *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  g_autoptr (GPtrArray) reads = list_defects (state, is_stray_read);
  g_autoptr (GPtrArray) races = list_defects (state, is_race_in_group);

  /* Whatever comes of its value, a stray read may be what crashed the program. */
  if (reads->len > 0 && state->record->is_recorded)
    values->reads_are_harmless =
        stray_values_are_ignored (state) || guards_are_ignored (state, reads);
  if (values->reads_are_harmless)
    set_weights (reads, FL_DEFECT_HARMLESS);
  values->lacks_only_fences =
      races->len > 0 && state->facts.has_barriers && lacks_only_fences (state);
  if (values->lacks_only_fences)
    set_weights (races, FL_DEFECT_DORMANT);
  return fl_defects_list_causes (state->defects) == 0 ? FL_ANSWER_YES : FL_ANSWER_NO;
}

char *
fl_describe_harm (const FlExperimentResult *result)
{
  const HarmValues *values = result->values;

  if (result->answer == FL_ANSWER_NO)
    return g_strdup (_ ("The fault can change the result."));
  if (values->lacks_only_fences)
    return g_strdup (
        _ ("The kernel’s barriers lack only a fence, which makes no difference on this device."));
  return g_strdup (_ ("What the kernel reads out of bounds changes no output."));
}

gboolean
fl_blames_recorded_cells (const FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;

  return fl_has_recorded_fault (state) && state->record->is_recorded && !state->evidence.has_rest &&
         !state->device->is_absent && frame != NULL && frame->cells_wrong > 0 &&
         !fl_basis_is_doubted (&frame->basis);
}

/* A fault that may reach any cell would otherwise explain any damage. */
FlAnswer
fl_provoke_fault (FlDiagnosisState *state, FlExperimentResult *result)
{
  guint *n_runs = fl_experiment_result_new_values (result, sizeof *n_runs, NULL);

  result->evidence.has_rest = is_always_right (state, state->work, n_runs);
  return result->evidence.has_rest ? FL_ANSWER_UNKNOWN : FL_ANSWER_NO;
}

char *
fl_describe_provocation (const FlExperimentResult *result)
{
  const guint *n_runs = result->values;

  if (result->answer == FL_ANSWER_NO)
    return g_strdup (_ ("The device goes wrong again."));
  return g_strdup_printf (ngettext ("The fault changes nothing in %u run, nor on the CPU, so the "
                                    "wrong cells are examined further.",
                                    "The fault changes nothing in %u runs, nor on the CPU, so the "
                                    "wrong cells are examined further.",
                                    *n_runs),
                          *n_runs);
}
