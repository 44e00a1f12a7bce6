#include "fl-run-summary.h"

#include "fl-diagnosis-words.h"
#include "fl-findings.h"
#include "fl-notices.h"

#include <glib/gi18n.h>

const char *
fl_kernel_state_get_label (FlKernelState state)
{
  static const char *const labels[] = {
    [FL_KERNEL_NO_CHECK] = N_ ("Not checked"),
    [FL_KERNEL_CLEAN] = N_ ("Checked and clean"),
    [FL_KERNEL_PARTIAL] = N_ ("Only partly checked"),
    [FL_KERNEL_UNCHECKED] = N_ ("The kernel could not be checked"),
    [FL_KERNEL_PENDING] = N_ ("Checking the kernel…"),
    [FL_KERNEL_GUESSED] = N_ ("A finding rests on a guess"),
    [FL_KERNEL_FAULTY] = N_ ("The kernel is to blame"),
  };

  return _ (labels[state]);
}

const char *
fl_diagnosis_get_fault (const FlDiagnosis *diagnosis)
{
  for (guint i = 0; i < diagnosis->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (diagnosis->defects, i);

    if (fl_diagnosis_blames (diagnosis, defect))
      return _ (fl_cause_get_headline (defect->cause));
  }
  return NULL;
}

/* Takes over @remark. */
static void
set (FlRunSummary *self, FlLook look, const char *headline, char *remark)
{
  *self = (FlRunSummary){ .look = look, .headline = g_strdup (headline), .remark = remark };
}

static const char *
name_result (const FlKernelCheck *check, FlKernelState state)
{
  if (state == FL_KERNEL_FAULTY && check != NULL)
    return _ (check->summary.fault);
  return fl_kernel_state_get_label (state);
}

/* "Line 7", of the first finding, or NULL. */
static char *
name_first_line (FlFindingList *findings)
{
  GPtrArray *notes = fl_finding_list_get_notes (findings);
  const FlFindingNote *first = notes->len > 0 ? g_ptr_array_index (notes, 0) : NULL;

  if (first == NULL || first->quotes[0].line == 0)
    return NULL;
  return g_strdup_printf (_ ("Line %u"), first->quotes[0].line);
}

/* Takes over both, of which either may be NULL. */
static char *
join (char *first, char *second)
{
  char *both;

  if (first == NULL || second == NULL)
    return first != NULL ? first : second;
  both = g_strconcat (first, " · ", second, NULL);
  g_free (first);
  g_free (second);
  return both;
}

static void
summarise_edits (FlRunSummary *self, FlFindingList *findings, const FlEditState *edits)
{
  gboolean has_notes = fl_finding_list_get_notes (findings)->len > 0;
  FlKernelState state;

  if (edits->is_pending) {
    set (self, FL_LOOK_PENDING, _ ("Checking your edits…"), NULL);
  } else if (edits->error != NULL) {
    set (self, FL_LOOK_TROUBLE,
         has_notes ? _ ("Your edits do not compile") : _ ("Your edits cannot run"),
         name_first_line (findings));
  } else if (edits->check->summary.state == FL_KERNEL_CLEAN) {
    set (self, FL_LOOK_NOT_RUN, _ ("No fault found in your edits"), NULL);
  } else {
    state = edits->check->summary.state;
    set (self, fl_look_for_kernel (state), name_result (edits->check, state),
         name_first_line (findings));
  }
}

/* What the run itself came to, if that is a fault. Otherwise NULL. */
static char *
describe_symptom (FlRunState *run)
{
  const GError *error = fl_run_state_get_report (run)->error;
  const FlFrame *frame = fl_run_state_get_frame (run);

  if (error != NULL)
    return g_strdup (fl_failure_title (error));
  if (frame != NULL && frame->totals.cells_wrong > 0)
    return fl_frame_describe (frame);
  return NULL;
}

static void
summarise_verdict (FlRunSummary *self, FlWorkspace *workspace, const FlDiagnosis *diagnosis)
{
  static const char *const headlines[] = {
    [FL_VERDICT_NONE] = N_ ("No fault found"),
    [FL_VERDICT_ROUNDING] = N_ ("Within permitted rounding"),
    [FL_VERDICT_KERNEL] = N_ ("The kernel is to blame"),
    [FL_VERDICT_COMPILER] = N_ ("The compiler is to blame"),
    [FL_VERDICT_HARDWARE] = N_ ("The hardware is to blame"),
    [FL_VERDICT_HOST] = N_ ("The host program"),
    [FL_VERDICT_INCONCLUSIVE] = N_ ("The diagnosis is inconclusive"),
  };
  FlFindingList *findings = fl_workspace_get_findings (workspace);
  FlVerdictKind kind = diagnosis->verdict.kind;
  FlLook look = fl_look_for_diagnosis (diagnosis);
  char *symptom = describe_symptom (fl_workspace_get_run (workspace));
  const char *headline = _ (headlines[kind]);

  if (look == FL_LOOK_PARTIAL)
    headline = fl_kernel_state_get_label (FL_KERNEL_PARTIAL);
  if (look == FL_LOOK_GUESSED)
    headline = fl_kernel_state_get_label (FL_KERNEL_GUESSED);
  if (fl_diagnosis_get_fault (diagnosis) != NULL) {
    headline = fl_diagnosis_get_fault (diagnosis);
    symptom = join (name_first_line (findings), symptom);
  }
  set (self, look, headline, symptom);
}

/* The check has nothing against the kernel, so the comparison leads. */
static void
summarise_frame (FlRunSummary *self, FlRunState *run, FlKernelState state)
{
  const GError *error = fl_run_state_get_report (run)->error;
  FlStatus status = fl_totals_get_status (fl_run_state_get_totals (run), error);
  g_autofree char *result = fl_frame_describe (fl_run_state_get_frame (run));
  gboolean is_pass = status == FL_STATUS_MATCH || status == FL_STATUS_ROUNDING;
  gboolean is_open = state == FL_KERNEL_PARTIAL || state == FL_KERNEL_UNCHECKED;
  const char *label = fl_kernel_state_get_label (state);

  if (error != NULL)
    set (self, FL_LOOK_TROUBLE, fl_failure_title (error), NULL);
  else if (is_pass && is_open)
    set (self, fl_look_for_kernel (state), label, g_steal_pointer (&result));
  else if (is_pass && state == FL_KERNEL_CLEAN)
    set (self, fl_look_for_status (status), result, g_strdup (label));
  else if (status == FL_STATUS_UNVERIFIED && state == FL_KERNEL_PENDING)
    set (self, FL_LOOK_PENDING, label, NULL);
  else if (status == FL_STATUS_UNVERIFIED)
    set (self, FL_LOOK_TROUBLE, result, NULL);
  else
    set (self, fl_look_for_status (status), result, NULL);
}

/* The page says why nothing runs. */
static void
summarise_page (FlRunSummary *self, FlPage *page)
{
  g_autofree char *name = NULL;
  gboolean is_notice;
  char *reason;

  g_object_get (page, "name", &name, NULL);
  is_notice = g_strcmp0 (name, "notice") == 0;
  g_object_get (page, is_notice ? "title" : "busy-text", &reason, NULL);
  set (self, is_notice ? FL_LOOK_UNCHECKED : FL_LOOK_PENDING, _ ("Nothing checked yet"), reason);
}

static void
summarise_run (FlRunSummary *self, FlWorkspace *workspace)
{
  FlRunState *run = fl_workspace_get_run (workspace);
  FlFindingList *findings = fl_workspace_get_findings (workspace);
  FlKernelState state = fl_finding_list_get_kernel_state (findings);
  const FlSessionReport *report = fl_run_state_get_report (run);

  if (state == FL_KERNEL_FAULTY || state == FL_KERNEL_GUESSED)
    set (self, fl_look_for_kernel (state),
         name_result (fl_finding_list_get_check (findings), state),
         join (name_first_line (findings), describe_symptom (run)));
  else if (fl_run_state_get_frame (run) != NULL)
    summarise_frame (self, run, state);
  else if (report->error != NULL)
    set (self, FL_LOOK_TROUBLE, fl_failure_title (report->error),
         g_strdup (_ ("Nothing checked yet")));
  else
    summarise_page (self, fl_workspace_get_page (workspace));
}

/* The cells of a report may be right by luck, and must not then make it look like a pass. */
static void
heed_sender (FlRunSummary *self, const FlOpenedReport *report)
{
  FlStatus status = fl_verdict_get_look (report->evidence->kind);

  if (self->look == FL_LOOK_WRONG || status <= FL_STATUS_ROUNDING)
    return;
  fl_run_summary_clear (self);
  if (status == FL_STATUS_MISMATCH)
    set (self, FL_LOOK_WRONG, _ ("The sender found a fault"), NULL);
  else
    set (self, FL_LOOK_TROUBLE, _ ("The sender’s diagnosis is inconclusive"), NULL);
}

void
fl_run_summary_init (FlRunSummary *self, FlWorkspace *workspace)
{
  FlFindingList *findings = fl_workspace_get_findings (workspace);
  const FlEditState *edits = fl_finding_list_get_edits (findings);
  const FlDiagnosisProgress *progress =
      fl_diagnosis_job_get_progress (fl_workspace_get_diagnosis (workspace));
  const FlOpenedReport *report = fl_workspace_get_opened_report (workspace);
  /* A planted fault says nothing about the device, so its verdict stays in the panel. */
  gboolean has_verdict = progress->diagnosis != NULL && progress->diagnosis->plant == FL_PLANT_NONE;

  if (edits != NULL)
    summarise_edits (self, findings, edits);
  else if (has_verdict)
    summarise_verdict (self, workspace, progress->diagnosis);
  else
    summarise_run (self, workspace);
  if (edits == NULL && report != NULL && report->evidence != NULL)
    heed_sender (self, report);
}

void
fl_run_summary_clear (FlRunSummary *self)
{
  g_free (self->headline);
  g_free (self->remark);
}
