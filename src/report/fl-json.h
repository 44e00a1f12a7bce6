/* Results as JSON. Programs rely on these keys: add to them, but never rename or remove one. Any
 * thread may call these, and the caller owns the results. */
#pragma once

#include "fl-device-list.h"
#include "fl-diagnosis.h"
#include "fl-findings.h"
#include "fl-run.h"

#include <json-glib/json-glib.h>

JsonObject *fl_json_from_device (const FlDeviceInfo *device);
JsonArray *fl_json_from_devices (const FlDeviceList *list);
JsonArray *fl_json_from_scenarios (void);

/* Sets a string and frees it. For NULL it sets null. */
void fl_json_take_string (JsonObject *object, const char *key, char *text);

/* Ends @members, an a{sv}, and sets each of them. */
void fl_json_set_members (JsonObject *object, GVariantBuilder *members);

/* Sets `status` and `message`. */
void fl_json_set_outcome (JsonObject *object, FlStatus status, const char *message);

/* Sets `sensors`, which is null for an empty summary. */
void fl_json_set_sensors (JsonObject *object, const FlSensorSummary *sensors);
void fl_json_set_reading (JsonObject *object, const char *key, const FlSensorReading *reading);

/* These read them again, from anybody's file. @object may be NULL. */
FlSensorSummary fl_json_get_sensors (JsonObject *object);
FlSensorReading fl_json_get_reading (JsonObject *object, const char *key);

/* @device and @config may be NULL, when the run failed before they were known. */
void fl_json_set_run (JsonObject *object, const FlDeviceInfo *device, const FlConfig *config,
                      const FlTotals *totals);

/* Sets what a frame shows: its pattern, and its first wrong cells or memory errors. Both arguments
 * may be NULL. */
void fl_json_set_findings (JsonObject *object, const FlFrame *frame, const FlFindings *findings);

/* Sets `verdict` and what goes with it, and makes the headline the `message`. */
void fl_json_set_diagnosis (JsonObject *object, const FlDiagnosis *diagnosis);

/* Of that, only `findings`, `kernel_check` and `not_checked`. */
void fl_json_set_kernel_findings (JsonObject *object, const FlDiagnosis *diagnosis);

JsonObject *fl_json_from_defect (const FlDefect *defect, gboolean is_cause,
                                 const char *description);

/* Sets an array of strings. */
void fl_json_set_sentences (JsonObject *object, const char *key, GPtrArray *sentences);

char *fl_json_to_text (JsonObject *object);
