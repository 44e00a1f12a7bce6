#include "fl-trace-summary.h"

#include "fl-diagnosis-words.h"
#include "fl-remark.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-trace-words.h"
#include "fl-verdict-look.h"

#include <glib/gi18n.h>

/* A shorter recording is quicker to repeat than to be asked about. */
#define LONG_RECORDING_SECONDS 20

/* @format takes the count as a string. */
static void
append_count (GString *text, const char *format, guint count)
{
  g_autofree char *number = fl_format_count (count);

  if (text->len > 0)
    g_string_append (text, " · ");
  g_string_append_printf (text, format, number);
}

static char *
describe_tally (const FlTraceProgress *progress, const FlLaunchTally *tally)
{
  guint n_unverified = tally->n_checked - tally->n_right - tally->n_bad;
  guint n_unchecked = tally->n_launches - tally->n_checked;
  g_autofree char *gap = fl_trace_explain_gap (progress->trace);
  GString *text = g_string_new (progress->name);

  /* Translators: these are separate items, as in "ffmpeg · 12 launches · 1 is bad · 11 match". */
  append_count (text, ngettext ("%s launch", "%s launches", tally->n_launches), tally->n_launches);
  if (tally->n_bad > 0)
    append_count (text, ngettext ("%s is bad", "%s are bad", tally->n_bad), tally->n_bad);
  if (tally->n_right > 0)
    append_count (text, ngettext ("%s matches", "%s match", tally->n_right), tally->n_right);
  if (n_unverified > 0)
    append_count (text, ngettext ("%s cannot be checked", "%s cannot be checked", n_unverified),
                  n_unverified);
  if (n_unchecked > 0 && tally->n_checked > 0)
    append_count (text, ngettext ("%s is not checked yet", "%s are not checked yet", n_unchecked),
                  n_unchecked);
  if (progress->exit_status != 0)
    append_count (text, _ ("exit status %s"), progress->exit_status);
  if (gap != NULL)
    g_string_append_printf (text, " · %s", gap);
  return g_string_free (text, FALSE);
}

static FlTraceSummary
summarise_recording (const FlTraceProgress *progress)
{
  const char *format = progress->was_stopped ? _ ("Stopping “%s”…") : _ ("Recording “%s”…");
  GString *details = g_string_new (NULL);

  append_count (details, ngettext ("%s launch so far", "%s launches so far", progress->n_recorded),
                progress->n_recorded);
  return (FlTraceSummary){ .look = FL_STATUS_UNVERIFIED,
                           .headline = g_strdup_printf (format, progress->name),
                           .details = g_string_free (details, FALSE) };
}

/* The whole trace's, unless that of one launch has found a fault that it has not. May be NULL. */
static const FlTraceDiagnosis *
choose_verdict (const FlTraceProgress *progress)
{
  const FlTraceDiagnosis *whole = progress->diagnosis;
  const FlTraceDiagnosis *single = progress->launch_diagnosis;
  gboolean whole_has_fault = whole != NULL && fl_trace_diagnosis_found_fault (whole);

  if (single != NULL && !whole_has_fault && fl_trace_diagnosis_found_fault (single))
    return single;
  return whole;
}

static char *
write_verdict (const FlTraceDiagnosis *diagnosis)
{
  const FlTraceLaunch *first_bad = diagnosis->check->first_bad;
  const FlTraceLaunch *culprit = fl_trace_diagnosis_find_culprit (diagnosis);

  if (diagnosis->verdict == FL_VERDICT_HOST)
    return g_strdup (_ ("The host program makes a mistake"));
  if (diagnosis->verdict == FL_VERDICT_NONE)
    return g_strdup (_ ("No fault found"));
  if (diagnosis->verdict == FL_VERDICT_ROUNDING)
    return g_strdup (_ ("Within permitted rounding"));
  if (first_bad != NULL && diagnosis->check->is_whole)
    return g_strdup_printf (_ ("Launch %u is the first that goes wrong"), first_bad->index);
  if (diagnosis->verdict != FL_VERDICT_INCONCLUSIVE && culprit != NULL)
    return g_strdup_printf (_ ("Launch %u has a fault"), culprit->index);
  if (fl_trace_cases_get_trace (diagnosis->check->cases)->launches->len == 0)
    return g_strdup (_ ("No launch was recorded"));
  return g_strdup (_ ("Inconclusive"));
}

static char *
write_headline (const FlTraceProgress *progress, const FlLaunchTally *tally)
{
  gboolean is_busy = progress->stage != FL_STAGE_IDLE;

  if (is_busy && progress->single_launch > 0)
    return g_strdup_printf (_ ("Diagnosing launch %u…"), progress->single_launch);
  if (choose_verdict (progress) != NULL)
    return write_verdict (choose_verdict (progress));
  if (tally->first_bad != NULL && fl_launch_item_get_status (tally->first_bad) != FL_STATUS_DIFFERS)
    return g_strdup_printf (_ ("Launch %u goes wrong"),
                            fl_launch_item_get_launch (tally->first_bad)->index);
  if (progress->stage == FL_STAGE_CHECKING)
    return g_strdup (_ ("Comparing the launches with the CPU…"));
  if (progress->stage == FL_STAGE_DIAGNOSING)
    return g_strdup (_ ("Looking for hidden faults…"));
  return g_strdup (tally->n_checked > 0 ? _ ("No verdict") : _ ("Nothing checked yet"));
}

/* A launch may be known to be wrong though nobody is known to be to blame. */
static FlStatus
choose_look (const FlTraceProgress *progress, const FlLaunchTally *tally)
{
  const FlTraceDiagnosis *diagnosis = choose_verdict (progress);

  if (diagnosis != NULL && diagnosis->verdict != FL_VERDICT_INCONCLUSIVE)
    return fl_verdict_get_look (diagnosis->verdict);
  if (tally->first_bad == NULL)
    return diagnosis != NULL ? FL_STATUS_ERROR : FL_STATUS_UNVERIFIED;
  if (fl_launch_item_get_status (tally->first_bad) == FL_STATUS_MISMATCH)
    return FL_STATUS_MISMATCH;
  return FL_STATUS_ERROR;
}

FlTraceSummary
fl_trace_summarise (const FlTraceProgress *progress, const FlLaunchTally *tally)
{
  if (progress->trace == NULL)
    return summarise_recording (progress);
  return (FlTraceSummary){ .look = choose_look (progress, tally),
                           .headline = write_headline (progress, tally),
                           .details = describe_tally (progress, tally) };
}

void
fl_trace_summary_clear (FlTraceSummary *self)
{
  g_clear_pointer (&self->headline, g_free);
  g_clear_pointer (&self->details, g_free);
}

static const char *
explain_stage (const FlTraceProgress *progress)
{
  if (progress->stage == FL_STAGE_RECORDING)
    return _ ("The launches are checked once the program has ended.");
  if (progress->stage == FL_STAGE_CHECKING)
    return _ ("Each launch is computed again on the CPU, from its recorded inputs.");
  if (progress->stage == FL_STAGE_DIAGNOSING)
    return progress->doing;
  if (!progress->may_run)
    return _ ("Nothing in this trace has been run. A check runs its kernels on this computer, so "
              "check it only if you trust its source.");
  return _ ("The work was stopped before there was a verdict.");
}

char *
fl_trace_progress_explain_wait (const FlTraceProgress *progress)
{
  g_autofree char *lack = NULL;

  if (progress->trace != NULL && progress->trace->launches->len == 0)
    lack = fl_trace_explain_emptiness (progress->trace);
  else if (progress->trace != NULL)
    lack = fl_trace_explain_gap (progress->trace);
  return g_strjoin ("\n\n", explain_stage (progress), lack, NULL);
}

char *
fl_trace_progress_describe_recording (const FlTraceProgress *progress)
{
  GString *text = g_string_new (progress->notes);

  if (progress->is_recorded && progress->trace != NULL)
    g_string_append_printf (text, _ ("The program ended with the status %d."),
                            progress->exit_status);
  return g_strchomp (g_string_free (text, FALSE));
}

gboolean
fl_trace_progress_is_worth_saving (const FlTraceProgress *progress, const FlLaunchTally *tally)
{
  const FlTraceDiagnosis *verdicts[] = { progress->diagnosis, progress->launch_diagnosis };

  if (!progress->is_recorded || progress->is_saved || progress->trace == NULL)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (verdicts); i++)
    if (verdicts[i] != NULL && fl_trace_diagnosis_found_fault (verdicts[i]))
      return TRUE;
  if (tally->n_bad > 0)
    return TRUE;
  return tally->n_launches > 0 && progress->recording_seconds >= LONG_RECORDING_SECONDS;
}

const FlTraceLaunch *
fl_trace_diagnosis_find_culprit (const FlTraceDiagnosis *diagnosis)
{
  for (guint i = 0; i < diagnosis->mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (diagnosis->mistakes, i);

    if (fl_trace_diagnosis_blames (diagnosis, mistake) && fl_mistake_get_launch (mistake) != NULL)
      return fl_mistake_get_launch (mistake);
  }
  return diagnosis->subject != NULL ? diagnosis->subject->launch : diagnosis->check->first_bad;
}

const FlLaunchDiagnosis *
fl_trace_progress_find_subject (const FlTraceProgress *progress, const FlTraceLaunch *launch)
{
  const FlTraceDiagnosis *verdicts[] = { progress->launch_diagnosis, progress->diagnosis };

  for (guint i = 0; i < G_N_ELEMENTS (verdicts); i++)
    if (verdicts[i] != NULL && verdicts[i]->subject != NULL &&
        verdicts[i]->subject->launch == launch)
      return verdicts[i]->subject;
  return NULL;
}

FlTraceDiagnosis *
fl_trace_progress_find_host_verdict (const FlTraceProgress *progress, const FlTraceLaunch *launch)
{
  FlTraceDiagnosis *verdicts[] = { progress->diagnosis, progress->launch_diagnosis };

  for (guint i = 0; i < G_N_ELEMENTS (verdicts); i++)
    if (verdicts[i] != NULL && verdicts[i]->verdict == FL_VERDICT_HOST &&
        fl_trace_diagnosis_find_culprit (verdicts[i]) == launch)
      return verdicts[i];
  return NULL;
}

/* @verdict may be NULL, like the result. */
static const FlDiagnosis *
find_defects (const FlTraceDiagnosis *verdict, const FlTraceKernel *kernel)
{
  g_autoptr (GArray) findings = verdict != NULL ? fl_trace_diagnosis_list_findings (verdict) : NULL;

  for (guint i = 0; findings != NULL && i < findings->len; i++) {
    const FlTraceFinding *finding = &g_array_index (findings, FlTraceFinding, i);

    if (finding->defect != NULL && finding->launch->kernel == kernel)
      return finding->diagnosis;
  }
  return NULL;
}

GArray *
fl_trace_progress_list_remarks (const FlTraceProgress *progress, const char *source,
                                const FlTraceKernel *kernel)
{
  const FlDiagnosis *found = find_defects (progress->launch_diagnosis, kernel);

  if (found == NULL)
    found = find_defects (progress->diagnosis, kernel);
  return found != NULL ? fl_diagnosis_list_remarks (found, source) : fl_remarks_new ();
}
