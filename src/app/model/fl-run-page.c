#include "fl-run-page.h"

#include "fl-notices.h"

#include <glib/gi18n.h>

static void
show_run (FlPage *page, FlRunState *run, const FlWorkload *workload)
{
  const GError *error = fl_run_state_get_report (run)->error;
  g_autofree char *failure = NULL;
  FlRunNote note = { 0 };

  if (error != NULL) {
    failure = fl_totals_describe (fl_run_state_get_totals (run), error);
    note = (FlRunNote){ .title = _ ("What Happened"), .text = failure, .is_outcome = TRUE };
  } else if (fl_run_state_shows_result (run) && workload->is_stress_test) {
    note = (FlRunNote){ .title = _ ("Before You Start Again"), .text = _ (workload->warning) };
  }
  fl_page_show_run (page, &note);
}

static char *
describe_start (const FlWorkload *workload, const char *slow_request)
{
  if (slow_request != NULL)
    return g_strdup (slow_request);
  /* This can take far longer than the start of a scenario, so say what it is for. */
  if (workload->takes_draft)
    return g_strdup (_ ("Building the kernel and finding its expected values…"));
  return g_strdup_printf (_ ("Starting %s…"), _ (workload->title));
}

void
fl_run_page_update (FlPage *page, FlRunState *run, const FlWorkload *selected)
{
  const FlSessionReport *report = fl_run_state_get_report (run);
  const FlFrame *frame = fl_run_state_get_frame (run);

  if (frame != NULL) {
    show_run (page, run, frame->simulation->config.workload);
  } else if (report->error != NULL) {
    fl_notice_failure (page, report->error);
  } else if (report->state == FL_SESSION_STARTING) {
    g_autofree char *text = describe_start (selected, report->slow_request);

    fl_page_show_busy (page, text);
  }
}
