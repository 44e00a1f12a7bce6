/* Results as JSON. Programs rely on these keys: add to them, but never rename or remove one. */
#pragma once

#include "fl-device-list.h"
#include "fl-run.h"

#include <json-glib/json-glib.h>

JsonObject *fl_json_from_device (const FlDeviceInfo *device);
JsonArray *fl_json_from_devices (const FlDeviceList *list);
JsonArray *fl_json_from_scenarios (void);

/* Sets `status` and `message`. */
void fl_json_set_outcome (JsonObject *object, FlStatus status, const char *message);

/* @device and @config may be NULL, when the run failed before they were known. */
void fl_json_set_run (JsonObject *object, const FlDeviceInfo *device, const FlConfig *config,
                      const FlTally *tally);

/* Sets `wrong_cells`, the first few of a bad frame. @frame may be NULL. */
void fl_json_set_findings (JsonObject *object, const FlFrame *frame);

/* Sets what the memory test has found up to @frame. */
void fl_json_set_soak (JsonObject *object, const FlFrame *frame);

char *fl_json_to_text (JsonObject *object);
