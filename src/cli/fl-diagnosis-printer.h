/* A diagnosis on the command line. Call these on the main thread. */
#pragma once

#include "fl-command.h"
#include "fl-diagnosis.h"

/* Prints each experiment as it ends. Ctrl+C cancels it. The caller owns the result. */
FlDiagnosis *fl_command_diagnose (FlCommand *command, const FlRunRecord *record, GError **error);
/* Returns the exit status. */
int fl_command_conclude_diagnosis (FlCommand *command, const FlDiagnosis *diagnosis);
