#include "fl-launch-checks.h"

#include "fl-finding-defects.h"
#include "fl-needs.h"
#include "fl-part.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* Beyond so many operations, findings are confirmed on a part of so many work-items. */
#define QUICK_OPERATIONS 1e8
#define PART_ITEMS 4096

/* In the check of a run, up to so many findings are confirmed in their own work-groups first. */
#define FEW_FINDINGS 8

#define CAUSES_OF_DISORDER (FL_CAUSES (FL_CAUSE_RACE) | FL_CAUSES (FL_CAUSE_BARRIER_DIVERGENCE))

typedef struct {
  guint64 n_items;
  guint unchecked_line;
  gboolean is_disputed;      /* Another driver did not find what the first found. */
  gboolean may_miss_barrier; /* No driver could tell. */
  const char *unknown_call;
} Values;

gboolean
fl_can_be_rewritten (const FlDiagnosisState *state)
{
  return state->work != NULL && fl_is_foreign_kernel (state) && !state->evidence.lacks_source;
}

gboolean
fl_has_orderly_check (const FlDiagnosisState *state)
{
  return state->report != NULL && !(state->evidence.defects & CAUSES_OF_DISORDER);
}

static FlVariations
list_faults (const FlCheckReport *report)
{
  FlVariations faults = 0;

  for (guint i = 0; i < report->findings->len; i++)
    faults |= FL_VARIATIONS (fl_check_report_finding (report, i)->fault);
  return faults;
}

static FlCheckReport *
check_elsewhere (FlDiagnosisState *state, const FlCase *work)
{
  FlCheckerOptions options = state->checking;
  g_autoptr (GError) error = NULL;
  FlCheckReport *report;

  /* The first report can stand, so this gets no more time than any run. */
  options.wait = state->wait;
  options.avoided = state->report->device;
  report = fl_check_report_make (work, &options, &error);
  if (report == NULL)
    g_debug ("No other driver repeats the check: %s", error->message);
  return report;
}

static gboolean
can_take_parts (const FlDiagnosisState *state)
{
  return fl_case_has_one_launch (state->work) && fl_part_is_possible (state->cpu_work);
}

static FlCheckReport *
check_parts_elsewhere (FlDiagnosisState *state, const FlPart *parts, guint count)
{
  g_autoptr (FlCase) work = fl_case_take_parts (state->cpu_work, parts, count);

  /* Only the findings are wanted. */
  for (guint i = 0; i < work->buffers->len; i++)
    fl_case_buffer (work, i)->use = FL_USE_INPUT;
  return check_elsewhere (state, work);
}

static gboolean
is_confirmed_by_part (FlDiagnosisState *state)
{
  const FlFinding *finding = fl_check_report_finding (state->report, 0);
  g_autoptr (FlCheckReport) report = NULL;
  FlPart part;

  if (!can_take_parts (state))
    return FALSE;
  part = fl_part_around (state->work, fl_part_find_group (state->work, &finding->item), PART_ITEMS);
  report = check_parts_elsewhere (state, &part, 1);
  return report != NULL && (list_faults (report) & FL_VARIATIONS (finding->fault));
}

static gboolean
has_same_finding (const FlCheckReport *report, const FlFinding *finding)
{
  for (guint i = 0; i < report->findings->len; i++)
    if (fl_check_report_finding (report, i)->fault == finding->fault &&
        fl_check_report_finding (report, i)->site->line == finding->site->line)
      return TRUE;
  return FALSE;
}

/* The work-groups that met the findings. Returns their number, or 0 if one group is not enough for
 * some finding. */
static guint
list_parts (const FlDiagnosisState *state, FlPart parts[FEW_FINDINGS])
{
  guint count = 0;

  for (guint i = 0; i < state->report->findings->len; i++) {
    const FlFinding *finding = fl_check_report_finding (state->report, i);
    gboolean is_listed = FALSE;

    if (finding->fault == FL_FAULT_RACE_OF_GROUPS)
      return 0;
    parts[count] =
        fl_part_around (state->work, fl_part_find_group (state->work, &finding->item), 1);
    for (guint j = 0; j < count; j++)
      is_listed |= memcmp (&parts[j], &parts[count], sizeof *parts) == 0;
    count += !is_listed;
  }
  return count;
}

/* Oclgrind runs a few work-groups long before another compiler has built the kernel. */
static gboolean
is_confirmed_by_own_groups (FlDiagnosisState *state)
{
  guint n_findings = state->report->findings->len;
  g_autoptr (FlCheckReport) report = NULL;
  FlPart parts[FEW_FINDINGS];
  guint n_parts = 0;

  if (n_findings <= FEW_FINDINGS && can_take_parts (state))
    n_parts = list_parts (state, parts);
  if (n_parts > 0)
    report = check_parts_elsewhere (state, parts, n_parts);
  for (guint i = 0; i < n_findings && report != NULL; i++)
    if (!has_same_finding (report, fl_check_report_finding (state->report, i)))
      return FALSE;
  return report != NULL;
}

/* What the suspect's own driver finds or misses may be that driver's fault. */
static gboolean
needs_other_driver (FlDiagnosisState *state)
{
  const FlCheckReport *report = state->report;

  if (report->parted_group != 0)
    return TRUE;
  if (!g_str_equal (report->device->platform, state->device->platform))
    return FALSE;
  if (state->record->is_routine && is_confirmed_by_own_groups (state))
    return FALSE;
  if (state->facts.operations <= QUICK_OPERATIONS)
    return report->findings->len > 0 || state->evidence.was_wrong;
  return report->findings->len > 0 && !is_confirmed_by_part (state);
}

static void
confirm (FlDiagnosisState *state, Values *values)
{
  FlCheckReport *other =
      needs_other_driver (state) ? check_elsewhere (state, state->cpu_work) : NULL;

  values->may_miss_barrier = other == NULL && state->report->parted_group != 0;
  if (other == NULL)
    return;
  values->is_disputed = state->report->findings->len > 0 && other->findings->len == 0;
  fl_check_report_unref (state->report);
  state->report = other;
}

/* A kernel may order its accesses by fences and the results of atomic functions, which the checks
 * do not follow. */
static gboolean
may_be_ordered (const FlFinding *finding)
{
  const FlKernelFacts *facts = &finding->item.launch->kernel->facts;

  return finding->other_site != NULL && facts->has_fences && facts->uses_atomic_results;
}

static gboolean
is_of_access (const FlDefect *defect)
{
  return (FL_CAUSES (defect->cause) & FL_CAUSES_OF_ACCESS) != 0;
}

static void
list_defects (const FlCheckReport *report, FlExperimentResult *result, gboolean of_access)
{
  for (guint i = 0; i < report->findings->len; i++) {
    FlDefect *defect = fl_defect_from_finding (fl_check_report_finding (report, i), report);

    if (is_of_access (defect) != of_access) {
      fl_defect_free (defect);
      continue;
    }
    if (may_be_ordered (fl_check_report_finding (report, i)))
      result->evidence.freedom = FL_DOUBT_ATOMICS;
    if (!of_access || may_be_ordered (fl_check_report_finding (report, i)))
      defect->weight = FL_DEFECT_UNWEIGHED;
    fl_defects_add (result->defects, defect);
  }
}

static FlCoverage
find_coverage (const FlCheckedCase *checked, Values *values)
{
  for (guint i = 0; i < checked->launches->len && values->unchecked_line == 0; i++)
    values->unchecked_line = fl_checked_case_launch (checked, i)->kernel->unchecked_line;
  if (values->unchecked_line > 0 || values->is_disputed || values->may_miss_barrier)
    return FL_COVERED_PART;
  return FL_COVERED_ALL;
}

FlAnswer
fl_check_launches (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  FlFrame *frame = state->record->frame;
  g_autoptr (GError) error = NULL;
  FlCauses causes;

  if (state->record->report != NULL)
    state->report = fl_check_report_ref (state->record->report);
  else if (frame != NULL && frame->report != NULL)
    state->report = fl_check_report_ref (frame->report);
  else
    state->report = fl_check_report_make (state->cpu_work, &state->checking, &error);
  if (state->report == NULL) {
    fl_diagnosis_state_note_full_disk (state, error);
    result->evidence.freedom = FL_DOUBT_UNCHECKED;
    return fl_experiment_result_give_up (result, error);
  }
  confirm (state, values);

  values->n_items = state->report->checked->n_items;
  values->unknown_call = state->facts.unknown_call;
  result->evidence.coverage = find_coverage (state->report->checked, values);
  result->defects = fl_defects_new ();
  list_defects (state->report, result, TRUE);
  causes = fl_defects_list_causes (result->defects);
  if (causes & CAUSES_OF_DISORDER)
    list_defects (state->report, result, FALSE);

  if (causes == 0 && (result->defects->len > 0 || values->is_disputed))
    return FL_ANSWER_UNKNOWN;
  if (causes == 0)
    return FL_ANSWER_YES;
  fl_diagnosis_state_show_frame (state, frame);
  return FL_ANSWER_NO;
}

char *
fl_describe_defect_count (const FlExperimentResult *result)
{
  guint count = result->defects->len;

  return g_strdup_printf (ngettext ("%u fault was found.", "%u faults were found.", count), count);
}

char *
fl_describe_launch_checks (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *count = fl_format_count (values->n_items);

  if (values->is_disputed)
    return g_strdup (_ ("Two drivers for the CPU disagree on whether the kernel has a fault."));
  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (
        _ ("The kernel has a race, unless its fences and atomic functions prevent that."));
  if (result->answer == FL_ANSWER_NO)
    return fl_describe_defect_count (result);
  return g_strdup_printf (
      ngettext ("No race, missed barrier or out-of-bounds access in %s work-item.",
                "No race, missed barrier or out-of-bounds access in %s work-items.",
                fl_plural (values->n_items)),
      count);
}

void
fl_list_unchecked_launches (const FlExperimentResult *result, GPtrArray *sentences)
{
  const Values *values = result->values;
  g_autofree char *cause = result->error != NULL ? fl_error_record_describe (result->error) : NULL;

  if (cause != NULL)
    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("Uninitialised values and undefined arithmetic, since the "
                                         "kernel could not be run with checks. %s"),
                                      cause));
  if (values->unchecked_line > 0)
    g_ptr_array_add (
        sentences,
        g_strdup_printf (_ ("The access at line %u, whose target the checks cannot tell."),
                         values->unchecked_line));
  if (values->may_miss_barrier)
    g_ptr_array_add (sentences, g_strdup (_ ("Whether work-items that take different branches all "
                                             "reach the same barriers.")));
  if (values->unknown_call != NULL)
    g_ptr_array_add (sentences, g_strdup_printf (_ ("Whether “%s” is used as OpenCL defines."),
                                                 values->unknown_call));
}
