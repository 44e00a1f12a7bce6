/* Whether a diagnosis still holds for what is on show. Main thread only. */
#pragma once

#include "fl-devices.h"
#include "fl-diagnosis-job.h"
#include "fl-document.h"
#include "fl-run-state.h"
#include "fl-scenario-list.h"

/* A text that changes with the device, the selected case, its settings and the planted fault. The
 * caller frees it. */
char *fl_case_identify (FlDevices *devices, FlScenarioList *scenarios, FlDocument *document);

/* Whether the run has gone wrong since a diagnosis that cleared it. @progress has a record. */
gboolean fl_verdict_is_overtaken (const FlDiagnosisProgress *progress, FlRunState *run);
