/* The actions that begin a diagnosis or a bug report of what is on show. Main thread only. */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlDiagnosisActions FlDiagnosisActions;

FlDiagnosisActions *fl_diagnosis_actions_new (FlActionScope *scope);
/* Remove the actions from the window first. */
void fl_diagnosis_actions_free (FlDiagnosisActions *self);
