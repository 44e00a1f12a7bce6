#include "fl-checkup-format.h"

#include "fl-checkup-answer.h"
#include "fl-checkup-sections.h"
#include "fl-json.h"

#include <math.h>

const char *const fl_checkup_state_ids[] = { "running", "finished", "stopped", "cut-short", NULL };
const char *const fl_checkup_kind_ids[] = { "scenario", "burn", "memory", NULL };
const char *const fl_checkup_restart_ids[] = { "unknown", "no", "yes", NULL };
const char *const fl_checkup_suspect_ids[] = { "unknown", "unit",       "memory", "unstable",
                                               "driver",  "repeatable", NULL };

/* Takes a floating @value, or another, or NULL. */
static void
set_variant (JsonObject *object, const char *key, GVariant *value)
{
  g_autoptr (GVariant) held = value != NULL ? g_variant_ref_sink (value) : NULL;

  if (held != NULL)
    json_object_set_member (object, key, json_gvariant_serialize (held));
  else
    json_object_set_null_member (object, key);
}

/* A driver's message may hold any bytes. */
static void
set_text (JsonObject *object, const char *key, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  json_object_set_string_member (object, key, valid);
}

/* Sixteenths are exact in binary, and so are written with few digits. */
static void
set_seconds (JsonObject *object, const char *key, double seconds)
{
  json_object_set_double_member (object, key, ceil (seconds * 16) / 16);
}

static JsonObject *
from_test (const FlCheckupTest *test)
{
  JsonObject *object = json_object_new ();

  set_text (object, "scenario", test->id);
  set_text (object, "name", test->title);
  set_text (object, "kind", fl_checkup_kind_ids[test->kind]);
  set_text (object, "status", fl_status_id (test->status));
  set_text (object, "message", test->message);
  json_object_set_boolean_member (object, "driver_failed", test->driver_failed);
  json_object_set_int_member (object, "runs", test->runs);
  set_seconds (object, "seconds", test->seconds);
  json_object_set_int_member (object, "cells_checked", (gint64) test->cells_checked);
  json_object_set_int_member (object, "cells_wrong", (gint64) test->cells_wrong);
  json_object_set_int_member (object, "bytes_tested", (gint64) test->bytes_tested);
  set_variant (object, "units", test->units);
  if (test->cells_wrong > 0) {
    set_text (object, "errors", test->pattern);
    set_text (object, "suspect", fl_checkup_suspect_ids[test->suspect]);
    set_seconds (object, "first_error_seconds", test->fault_seconds);
    set_variant (object, "first_error_sensors", fl_sensor_reading_to_member (&test->fault_sensors));
  }
  return object;
}

static JsonArray *
from_temperatures (const FlCheckupDevice *device)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < device->n_temperatures; i++) {
    if (device->temperatures[i] != 0)
      json_array_add_int_element (array, device->temperatures[i]);
    else
      json_array_add_null_element (array);
  }
  return array;
}

static JsonObject *
from_device (const FlCheckupDevice *device)
{
  JsonObject *object = json_object_new ();
  JsonArray *tests = json_array_new ();

  set_text (object, "id", device->id);
  set_text (object, "name", device->name);
  set_text (object, "driver", device->driver);
  json_object_set_boolean_member (object, "is_card", device->is_card);
  json_object_set_int_member (object, "memory_bytes", (gint64) device->memory_bytes);
  json_object_set_boolean_member (object, "complete", device->is_complete);
  json_object_set_boolean_member (object, "too_hot", device->too_hot);
  set_seconds (object, "seconds", device->seconds);
  set_variant (object, "sensors", fl_sensor_summary_to_member (&device->sensors));
  json_object_set_array_member (object, "temperatures", from_temperatures (device));
  set_seconds (object, "seconds_per_temperature", device->seconds_per_temperature);
  for (guint i = 0; i < device->n_tests; i++)
    json_array_add_object_element (tests, from_test (&device->tests[i]));
  json_object_set_array_member (object, "tests", tests);
  return object;
}

static JsonArray *
from_missing_cards (const FlCheckupRecord *record)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < record->n_missing_cards; i++) {
    JsonObject *object = json_object_new ();

    set_text (object, "name", record->missing_cards[i].name);
    set_text (object, "advice", record->missing_cards[i].advice);
    json_array_add_object_element (array, object);
  }
  return array;
}

static JsonObject *
from_last_step (const FlCheckupRecord *record)
{
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "device", record->current_device);
  set_text (object, "scenario", fl_checkup_record_get_current_test (record)->id);
  set_seconds (object, "seconds", record->step_seconds);
  return object;
}

JsonObject *
fl_checkup_to_json (const FlCheckupRecord *record)
{
  g_autoptr (GDateTime) start = fl_checkup_record_get_start (record);
  g_autofree char *started = g_date_time_format_iso8601 (start);
  gboolean is_planted = record->plant != FL_PLANT_NONE;
  JsonObject *object = json_object_new ();
  JsonArray *devices = json_array_new ();

  json_object_set_int_member (object, "checkup_version", FL_CHECKUP_VERSION);
  set_text (object, "faultline_version", record->faultline_version);
  set_text (object, "started", started);
  set_text (object, "state", fl_checkup_state_ids[record->state]);
  set_text (object, "status", fl_status_id (fl_checkup_record_get_status (record)));
  set_seconds (object, "seconds_planned", record->seconds_planned);
  set_seconds (object, "seconds", record->seconds);
  json_object_set_int_member (object, "limit_celsius", record->limit_celsius);
  json_object_set_string_member (object, "planted",
                                 is_planted ? fl_plant_choices[record->plant].id : NULL);
  json_object_set_object_member (object, "last_step", from_last_step (record));
  if (record->boot_id != NULL)
    set_text (object, "boot_id", record->boot_id);
  if (record->state == FL_CHECKUP_CUT_SHORT)
    set_text (object, "restarted", fl_checkup_restart_ids[record->restart]);
  json_object_set_array_member (object, "missing_cards", from_missing_cards (record));
  for (guint i = 0; i < record->n_devices; i++)
    json_array_add_object_element (devices, from_device (&record->devices[i]));
  json_object_set_array_member (object, "devices", devices);
  return object;
}

GBytes *
fl_checkup_format (const FlCheckupRecord *record)
{
  g_autoptr (JsonObject) object = fl_checkup_to_json (record);
  g_autofree char *text = fl_json_to_text (object);
  char *lines = g_strconcat (text, "\n", NULL);

  return g_bytes_new_take (lines, strlen (lines));
}

static GVariant *
find_units (const FlCheckupDevice *device)
{
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].kind == FL_CHECKUP_BURN)
      return device->tests[i].units;
  return NULL;
}

static void
set_measurements (JsonObject *object, const FlCheckupDevice *device)
{
  set_variant (object, "units", find_units (device));
  set_variant (object, "sensors", fl_sensor_summary_to_member (&device->sensors));
}

static JsonObject *
from_answer (const FlCheckupRecord *record, guint device)
{
  g_autofree char *summary = fl_checkup_summarise (record, device);
  JsonObject *object = json_object_new ();

  set_text (object, "device", record->devices[device].id);
  set_text (object, "outcome", fl_checkup_outcome_id (fl_checkup_get_outcome (record, device)));
  set_text (object, "headline", fl_checkup_get_headline (record, device));
  set_text (object, "summary", summary);
  for (FlCheckupSection section = 0; section < FL_N_SECTIONS; section++) {
    g_autoptr (GPtrArray) paragraphs = fl_checkup_section_write (section, record, device);

    fl_json_set_sentences (object, fl_checkup_section_id (section), paragraphs);
  }
  set_measurements (object, &record->devices[device]);
  return object;
}

void
fl_json_set_checkup_answers (JsonObject *object, const FlCheckupRecord *record)
{
  guint leading = fl_checkup_find_leading_device (record);
  const FlCheckupDevice *measured = &record->devices[leading];
  JsonArray *answers = json_array_new ();

  for (guint i = 0; i < record->n_devices; i++) {
    json_array_add_object_element (answers, from_answer (record, i));
    if (record->devices[i].is_card && !measured->is_card)
      measured = &record->devices[i];
  }
  json_object_set_object_member (object, "answer", from_answer (record, leading));
  json_object_set_array_member (object, "answers", answers);
  set_measurements (object, measured);
}
