/* A check-up's record as JSON. docs/check-up.md lists the keys. Any thread may call these, and the
 * caller owns the results. */
#pragma once

#include "fl-checkup-record.h"

#include <json-glib/json-glib.h>

#define FL_CHECKUP_VERSION 1
#define FL_CHECKUP_JSON_NAME "checkup.json"
#define FL_MAX_CHECKUP_BYTES (4 << 20)

/* The words for the values of each enumeration, in order; each list ends with NULL. */
extern const char *const fl_checkup_state_ids[];
extern const char *const fl_checkup_kind_ids[];
extern const char *const fl_checkup_restart_ids[];
extern const char *const fl_checkup_suspect_ids[];

JsonObject *fl_checkup_to_json (const FlCheckupRecord *record);
GBytes *fl_checkup_format (const FlCheckupRecord *record);

/* Sets `answer`, `answers`, `units` and `sensors`, which are for readers other than Faultline. */
void fl_json_set_checkup_answers (JsonObject *object, const FlCheckupRecord *record);
