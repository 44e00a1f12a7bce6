/* A diagnosis on the command line. Call these on the main thread. */
#pragma once

#include "fl-command.h"
#include "fl-trace-diagnosis.h"

/* Prints each experiment as it ends. Ctrl+C cancels it. The caller owns the result. */
FlDiagnosis *fl_command_diagnose (FlCommand *command, const FlRunRecord *record, GError **error);
/* Returns the exit status. */
int fl_command_conclude_diagnosis (FlCommand *command, const FlDiagnosis *diagnosis);

/* An FlExperimentFunc, whose data is the command. */
void fl_command_print_experiment (const FlExperiment *experiment, FlExperimentResult *result,
                                  FlFrame *frame, gpointer command);

/* The arrays are of sentences. */
void fl_command_print_verdict (FlCommand *command, const char *verdict, const char *headline,
                               GPtrArray *findings, GPtrArray *unchecked, GPtrArray *advice);
int fl_exit_status_of_verdict (FlVerdictKind verdict, gboolean found_fault);

/* @diagnosis and @program are as for fl_report_compose(), and may be NULL. */
gboolean fl_command_save_report (FlCommand *command, const FlRunRecord *record,
                                 FlDiagnosis *diagnosis, const FlTraceDiagnosis *program,
                                 const char *path, GError **error);
