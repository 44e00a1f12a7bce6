#include "fl-session-report.h"

void
fl_session_report_clear (FlSessionReport *report)
{
  g_clear_pointer (&report->frame, fl_frame_unref);
  fl_kernel_check_unref_later (g_steal_pointer (&report->kernel_check));
  g_clear_error (&report->error);
  g_clear_error (&report->recording_error);
  g_clear_pointer (&report->slow_request, g_free);
}
