#include "fl-checkup-reader.h"

#include "fl-checkup-format.h"
#include "fl-code.h"
#include "fl-json-parse.h"
#include "fl-text-file.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define MAX_ITEMS 64
#define MAX_TEXT_CHARACTERS 2000
#define MAX_SECONDS 1e9
#define MAX_COUNT 0x1p62
#define MAX_CELSIUS 1000

/* A member that is missing could turn a failure into a pass, so each is required. Reading goes on
 * with a harmless value after a bad one, and the first is reported. */
typedef struct {
  const char *bad_key;
} Reader;

static void
reject (Reader *self, const char *key)
{
  if (self->bad_key == NULL)
    self->bad_key = key;
}

/* NULL if it is missing or null. @object may be NULL. */
static JsonNode *
find (JsonObject *object, const char *key)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

static JsonNode *
require (Reader *self, JsonNode *node, const char *key, GType type)
{
  if (node != NULL && json_node_get_value_type (node) == type)
    return node;
  reject (self, key);
  return NULL;
}

/* Tools that rewrite JSON make no difference between 3 and 3.0. */
static double
to_number (Reader *self, JsonNode *node, const char *key, double maximum)
{
  GType type = node != NULL ? json_node_get_value_type (node) : G_TYPE_INVALID;
  double number = type == G_TYPE_INT64 || type == G_TYPE_DOUBLE ? json_node_get_double (node) : -1;

  if (number >= 0 && number <= maximum)
    return number;
  reject (self, key);
  return 0;
}

static double
read_number (Reader *self, JsonObject *object, const char *key, double maximum)
{
  return to_number (self, find (object, key), key, maximum);
}

static guint64
read_count (Reader *self, JsonObject *object, const char *key)
{
  JsonNode *node = find (object, key);

  if (to_number (self, node, key, MAX_COUNT) == 0)
    return 0;
  return json_node_get_int (node);
}

static gboolean
read_boolean (Reader *self, JsonObject *object, const char *key)
{
  JsonNode *node = require (self, find (object, key), key, G_TYPE_BOOLEAN);

  return node != NULL && json_node_get_boolean (node);
}

/* It is shown in windows and terminals, so it is one line without control characters. */
static char *
read_text (Reader *self, JsonObject *object, const char *key)
{
  JsonNode *node = require (self, find (object, key), key, G_TYPE_STRING);
  char *line = fl_text_to_line (node != NULL ? json_node_get_string (node) : "");

  if (g_utf8_strlen (line, -1) > MAX_TEXT_CHARACTERS)
    *g_utf8_offset_to_pointer (line, MAX_TEXT_CHARACTERS) = '\0';
  return line;
}

static guint
read_choice (Reader *self, JsonObject *object, const char *key, const char *const *ids)
{
  g_autofree char *id = read_text (self, object, key);

  for (guint i = 0; ids[i] != NULL; i++)
    if (g_str_equal (ids[i], id))
      return i;
  reject (self, key);
  return 0;
}

static FlStatus
read_status (Reader *self, JsonObject *object)
{
  const char *ids[FL_STATUS_ERROR + 2] = { NULL };

  for (FlStatus status = 0; status <= FL_STATUS_ERROR; status++)
    ids[status] = fl_status_id (status);
  return read_choice (self, object, "status", ids);
}

/* Sets @count, which is 0 for a bad list. */
static JsonArray *
read_list (Reader *self, JsonObject *object, const char *key, guint most, guint *count)
{
  JsonNode *node = require (self, find (object, key), key, JSON_TYPE_ARRAY);
  JsonArray *array = node != NULL ? json_node_get_array (node) : NULL;

  *count = array != NULL ? json_array_get_length (array) : 0;
  if (*count > most) {
    reject (self, key);
    *count = 0;
  }
  return array;
}

static JsonObject *
to_object (Reader *self, JsonNode *node, const char *key)
{
  return require (self, node, key, JSON_TYPE_OBJECT) != NULL ? json_node_get_object (node) : NULL;
}

/* NULL for null. */
static GVariant *
read_variant (Reader *self, JsonObject *object, const char *key)
{
  GVariant *value;

  if (find (object, key) == NULL)
    return NULL;
  value = fl_json_dup_variant (object, key);
  if (value == NULL)
    reject (self, key);
  return value;
}

static void
read_errors (Reader *self, JsonObject *object, FlCheckupTest *test)
{
  g_autoptr (GVariant) sensors = read_variant (self, object, "first_error_sensors");

  test->pattern = read_text (self, object, "errors");
  test->suspect = read_choice (self, object, "suspect", fl_checkup_suspect_ids);
  test->fault_seconds = read_number (self, object, "first_error_seconds", MAX_SECONDS);
  test->fault_sensors = fl_sensor_reading_from_variant (sensors);
}

static void
read_test (Reader *self, JsonObject *object, FlCheckupTest *test)
{
  gboolean says_wrong;

  test->id = read_text (self, object, "scenario");
  test->title = read_text (self, object, "name");
  test->kind = read_choice (self, object, "kind", fl_checkup_kind_ids);
  test->status = read_status (self, object);
  test->message = read_text (self, object, "message");
  test->driver_failed = read_boolean (self, object, "driver_failed");
  test->runs = (guint) read_number (self, object, "runs", G_MAXINT);
  test->seconds = read_number (self, object, "seconds", MAX_SECONDS);
  test->cells_checked = read_count (self, object, "cells_checked");
  test->cells_wrong = read_count (self, object, "cells_wrong");
  test->bytes_tested = read_count (self, object, "bytes_tested");
  test->units = read_variant (self, object, "units");
  if (test->cells_wrong > 0)
    read_errors (self, object, test);
  else
    test->pattern = g_strdup ("");

  /* The id names a file, and an empty title would be translated as the catalogue's header. */
  if (!fl_code_matches (test->id, "^[a-z0-9-]{1,32}$"))
    reject (self, "scenario");
  if (*test->title == '\0')
    reject (self, "name");
  says_wrong = test->status == FL_STATUS_MISMATCH || test->status == FL_STATUS_DIFFERS;
  if (says_wrong && test->cells_wrong == 0)
    reject (self, "cells_wrong");
}

static void
read_sensors (Reader *self, JsonObject *object, FlCheckupDevice *device)
{
  g_autoptr (GVariant) sensors = read_variant (self, object, "sensors");
  JsonArray *temperatures =
      read_list (self, object, "temperatures", FL_CHECKUP_TEMPERATURES, &device->n_temperatures);

  device->sensors = fl_sensor_summary_from_variant (sensors);
  device->seconds_per_temperature =
      read_number (self, object, "seconds_per_temperature", MAX_SECONDS);
  for (guint i = 0; i < device->n_temperatures; i++) {
    JsonNode *node = json_array_get_element (temperatures, i);

    if (!JSON_NODE_HOLDS_NULL (node))
      device->temperatures[i] = (int) to_number (self, node, "temperatures", MAX_CELSIUS);
  }
}

static void
read_device (Reader *self, JsonObject *object, FlCheckupDevice *device)
{
  JsonArray *tests = read_list (self, object, "tests", MAX_ITEMS, &device->n_tests);

  device->id = read_text (self, object, "id");
  device->name = read_text (self, object, "name");
  device->driver = read_text (self, object, "driver");
  device->is_card = read_boolean (self, object, "is_card");
  device->memory_bytes = read_count (self, object, "memory_bytes");
  device->is_complete = read_boolean (self, object, "complete");
  device->too_hot = read_boolean (self, object, "too_hot");
  device->seconds = read_number (self, object, "seconds", MAX_SECONDS);
  read_sensors (self, object, device);

  if (device->n_tests == 0)
    reject (self, "tests");
  device->tests = g_new0 (FlCheckupTest, device->n_tests);
  for (guint i = 0; i < device->n_tests; i++)
    read_test (self, to_object (self, json_array_get_element (tests, i), "tests"),
               &device->tests[i]);
}

static void
read_devices (Reader *self, JsonObject *object, FlCheckupRecord *record)
{
  JsonArray *devices = read_list (self, object, "devices", MAX_ITEMS, &record->n_devices);

  if (record->n_devices == 0)
    reject (self, "devices");
  record->devices = g_new0 (FlCheckupDevice, record->n_devices);
  for (guint i = 0; i < record->n_devices; i++)
    read_device (self, to_object (self, json_array_get_element (devices, i), "devices"),
                 &record->devices[i]);
}

static void
read_missing_cards (Reader *self, JsonObject *object, FlCheckupRecord *record)
{
  const char *key = "missing_cards";
  JsonArray *cards = read_list (self, object, key, MAX_ITEMS, &record->n_missing_cards);

  record->missing_cards = g_new0 (FlCheckupMissingCard, record->n_missing_cards);
  for (guint i = 0; i < record->n_missing_cards; i++) {
    JsonObject *card = to_object (self, json_array_get_element (cards, i), key);

    record->missing_cards[i].name = read_text (self, card, "name");
    record->missing_cards[i].advice = read_text (self, card, "advice");
  }
}

/* After the devices. */
static void
read_last_step (Reader *self, JsonObject *object, FlCheckupRecord *record)
{
  JsonObject *step = to_object (self, find (object, "last_step"), "last_step");
  g_autofree char *id = read_text (self, step, "scenario");
  guint index = (guint) read_number (self, step, "device", MAX_ITEMS);

  record->step_seconds = read_number (self, step, "seconds", MAX_SECONDS);
  for (guint i = 0; index < record->n_devices && i < record->devices[index].n_tests; i++) {
    if (g_str_equal (record->devices[index].tests[i].id, id)) {
      record->current_device = index;
      record->current_test = i;
      return;
    }
  }
  reject (self, "last_step");
}

/* Years far from now could leave the calendar in another time zone. */
static gint64
read_start (Reader *self, JsonObject *object)
{
  g_autofree char *text = read_text (self, object, "started");
  g_autoptr (GDateTime) start = g_date_time_new_from_iso8601 (text, NULL);

  if (start != NULL && g_date_time_get_year (start) >= 1900 && g_date_time_get_year (start) < 9000)
    return g_date_time_to_unix (start) * G_USEC_PER_SEC + g_date_time_get_microsecond (start);
  reject (self, "started");
  return 0;
}

static FlPlant
read_plant (Reader *self, JsonObject *object)
{
  g_autofree char *id = NULL;
  int plant;

  if (json_object_has_member (object, "planted") && find (object, "planted") == NULL)
    return FL_PLANT_NONE;
  id = read_text (self, object, "planted");
  plant = fl_choices_find (fl_plant_choices, id);
  if (plant < 0)
    reject (self, "planted");
  return MAX (plant, 0);
}

static FlCheckupRecord *
read_record (Reader *self, JsonObject *object)
{
  FlCheckupRecord *record = g_new0 (FlCheckupRecord, 1);

  record->faultline_version = read_text (self, object, "faultline_version");
  record->started_us = read_start (self, object);
  record->state = read_choice (self, object, "state", fl_checkup_state_ids);
  record->seconds_planned = read_number (self, object, "seconds_planned", MAX_SECONDS);
  record->seconds = read_number (self, object, "seconds", MAX_SECONDS);
  record->limit_celsius = (int) read_number (self, object, "limit_celsius", MAX_CELSIUS);
  record->plant = read_plant (self, object);
  if (find (object, "boot_id") != NULL)
    record->boot_id = read_text (self, object, "boot_id");
  if (record->state == FL_CHECKUP_CUT_SHORT)
    record->restart = read_choice (self, object, "restarted", fl_checkup_restart_ids);
  read_missing_cards (self, object, record);
  read_devices (self, object, record);
  read_last_step (self, object, record);
  return record;
}

static gboolean
check_version (JsonObject *object, GError **error)
{
  double version = read_number (&(Reader){ 0 }, object, "checkup_version", G_MAXINT);

  if (object == NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The record is damaged or cut off: it is not a JSON object."));
  if (version < 1)
    return fl_fail (error, FL_ERROR_INPUT, _ ("This is not the record of a check-up."));
  if (version > FL_CHECKUP_VERSION)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("This record has format version %d, and this Faultline reads up to %d. "
                       "Install a newer one."),
                    (int) version, FL_CHECKUP_VERSION);
  return TRUE;
}

FlCheckupRecord *
fl_checkup_parse (GBytes *json, const char *path, GError **error)
{
  g_autofree char *text = NULL;
  g_autoptr (JsonObject) object = NULL;
  g_autoptr (FlCheckupRecord) record = NULL;
  Reader reader = { 0 };

  if (g_bytes_get_size (json) > FL_MAX_CHECKUP_BYTES) {
    fl_fail_at (error, path, 0, _ ("The record is larger than any check-up’s."));
    return NULL;
  }
  text = fl_text_decode (json, path, NULL, error);
  if (text == NULL)
    return NULL;
  object = fl_json_parse_object (text);
  if (!check_version (object, error)) {
    fl_error_add_place (error, path, 0);
    return NULL;
  }
  record = read_record (&reader, object);
  if (reader.bad_key == NULL)
    return g_steal_pointer (&record);
  fl_fail_at (error, path, 0, _ ("The record is damaged: “%s” is missing or wrong."),
              reader.bad_key);
  return NULL;
}
