/* Keeps the names of folders and machines out of a bug report. It changes only paths that Faultline
 * knows to be paths, and sentences from Faultline or a driver: never a program or its data.
 * Any thread may call these. */
#pragma once

#include "fl-diagnosis.h"

#include <json-glib/json-glib.h>

/* Takes the folders out of the title, the sources' names and the include options of @work, whose
 * includes have been expanded. */
void fl_anonymise_case (FlCase *work, const FlRunRecord *record);

/* Takes folders and the remote machine out of the messages and logs in @report. Lines that a log
 * quotes from the sources of @work stay as they are. */
void fl_anonymise_json (JsonObject *report, const FlRunRecord *record, const FlCase *work);

/* Likewise for one message about built-in work on @device. The caller owns the result. */
char *fl_anonymise_message (const char *message, FlDeviceInfo *device);
