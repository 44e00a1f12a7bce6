/* Past check-ups on the command line. For the main thread. Those that return an int give the
 * command's exit status. */
#pragma once

#include "fl-checkup-record.h"
#include "fl-command.h"

/* Says which of @entries, from fl_checkup_store_list(), have newly been found cut short. */
void fl_checkup_tell_news (FlCommand *command, GPtrArray *entries);

int fl_checkup_list (FlCommand *command, GPtrArray *entries);

/* @name is an id among @entries, the start of one, "last", or the path of an exported check-up.
 * @entries and @report_path may be NULL. */
int fl_checkup_show (FlCommand *command, GPtrArray *entries, const char *name,
                     const char *report_path);

/* Sets the outcome and the answers in the command's result, and exports @record to @report_path
 * unless that is NULL. */
int fl_checkup_conclude (FlCommand *command, const FlCheckupRecord *record,
                         const char *report_path);
