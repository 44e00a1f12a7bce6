/* Runs a diagnosis, and shows its experiments as they end and then the verdict. Closing it cancels.
 *
 * Signal: "finished" (FlDiagnosis). */
#pragma once

#include "fl-diagnosis.h"

#include <adwaita.h>

#define FL_TYPE_DIAGNOSIS_WINDOW (fl_diagnosis_window_get_type ())
G_DECLARE_FINAL_TYPE (FlDiagnosisWindow, fl_diagnosis_window, FL, DIAGNOSIS_WINDOW, AdwWindow)

/* Takes over @record. Main thread only. */
FlDiagnosisWindow *fl_diagnosis_window_new (GtkWindow *parent, FlRunRecord *record);
