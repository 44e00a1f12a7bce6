/* A trace's or a launch's verdict, with its findings, advice and what was not checked. Main thread
 * only. */
#pragma once

#include "fl-trace-diagnosis.h"

#include <adwaita.h>

#define FL_TYPE_VERDICT_PANEL (fl_verdict_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlVerdictPanel, fl_verdict_panel, FL, VERDICT_PANEL, AdwBin)

/* Neither is kept. */
void fl_verdict_panel_show (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis);
/* @text says why there is no verdict. */
void fl_verdict_panel_show_wait (FlVerdictPanel *self, const char *text);
