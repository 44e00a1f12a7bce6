/* Composes a bug report, shows its verdict, picture, files and text, and saves it. */
#pragma once

#include "fl-trace-diagnosis.h"

#include <adwaita.h>

#define FL_TYPE_REPORT_WINDOW (fl_report_window_get_type ())
G_DECLARE_FINAL_TYPE (FlReportWindow, fl_report_window, FL, REPORT_WINDOW, AdwWindow)

/* Takes over @record. The report words @diagnosis, or makes one if that is NULL. @host is the
 * diagnosis of a program that blames its host for this launch, or NULL. Main thread only. */
void fl_report_window_present (GtkWindow *parent, FlRunRecord *record, FlDiagnosis *diagnosis,
                               FlTraceDiagnosis *host);
