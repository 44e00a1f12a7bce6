#include "fl-json.h"

#include "fl-cell.h"
#include "fl-json-parse.h"

#define LISTED_CELLS 16

JsonObject *
fl_json_from_device (const FlDeviceInfo *device)
{
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "id", device->id);
  json_object_set_string_member (object, "name", device->name);
  json_object_set_string_member (object, "platform", device->platform);
  json_object_set_string_member (object, "driver", device->driver);
  json_object_set_string_member (object, "type", fl_device_type_id (device->type));
  json_object_set_int_member (object, "memory_bytes", (gint64) device->memory_bytes);
  json_object_set_int_member (object, "compute_units", device->compute_units);
  json_object_set_string_member (object, "pci_address", device->pci_address);
  json_object_set_boolean_member (object, "remote", device->remote != NULL);
  return object;
}

JsonArray *
fl_json_from_devices (const FlDeviceList *list)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < list->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (list->devices, i);
    JsonObject *object = fl_json_from_device (device);

    json_object_set_int_member (object, "index", i);
    json_object_set_boolean_member (object, "default",
                                    device == fl_device_list_choose (list, NULL, NULL));
    json_array_add_object_element (array, object);
  }
  return array;
}

void
fl_json_take_string (JsonObject *object, const char *key, char *text)
{
  json_object_set_string_member (object, key, text);
  g_free (text);
}

static JsonObject *
from_parameter (const FlParameter *parameter)
{
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "key", parameter->key);
  json_object_set_string_member (object, "description", parameter->description);
  fl_json_take_string (object, "default", fl_parameter_format (parameter, parameter->initial));
  fl_json_take_string (object, "values", fl_parameter_describe_values (parameter));
  return object;
}

JsonArray *
fl_json_from_scenarios (void)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; fl_workloads[i] != NULL; i++) {
    const FlWorkload *workload = fl_workloads[i];
    JsonObject *object = json_object_new ();
    JsonArray *parameters = json_array_new ();

    json_object_set_string_member (object, "id", workload->id);
    json_object_set_string_member (object, "name", workload->title);
    json_object_set_string_member (object, "description", workload->summary);
    json_object_set_int_member (object, "width", workload->default_size.width);
    json_object_set_int_member (object, "height", workload->default_size.height);
    for (guint j = 0; j < workload->n_parameters; j++)
      json_array_add_object_element (parameters, from_parameter (&workload->parameters[j]));
    json_object_set_array_member (object, "parameters", parameters);
    json_array_add_object_element (array, object);
  }
  return array;
}

void
fl_json_set_outcome (JsonObject *object, FlStatus status, const char *message)
{
  json_object_set_string_member (object, "status", fl_status_id (status));
  fl_json_take_string (object, "message", g_utf8_make_valid (message, -1));
}

void
fl_json_set_members (JsonObject *object, GVariantBuilder *members)
{
  g_autoptr (GVariant) dictionary = g_variant_ref_sink (g_variant_builder_end (members));
  GVariantIter iter;
  const char *key;
  GVariant *value;

  g_variant_iter_init (&iter, dictionary);
  while (g_variant_iter_loop (&iter, "{&sv}", &key, &value))
    json_object_set_member (object, key, json_gvariant_serialize (value));
}

static void
set_taken_variant (JsonObject *object, const char *key, GVariant *floating)
{
  g_autoptr (GVariant) member = g_variant_ref_sink (floating);

  json_object_set_member (object, key, json_gvariant_serialize (member));
}

void
fl_json_set_sensors (JsonObject *object, const FlSensorSummary *sensors)
{
  set_taken_variant (object, "sensors", fl_sensor_summary_to_member (sensors));
}

void
fl_json_set_reading (JsonObject *object, const char *key, const FlSensorReading *reading)
{
  set_taken_variant (object, key, fl_sensor_reading_to_member (reading));
}

FlSensorSummary
fl_json_get_sensors (JsonObject *object)
{
  g_autoptr (GVariant) member = fl_json_dup_variant (object, "sensors");

  return fl_sensor_summary_from_variant (member);
}

FlSensorReading
fl_json_get_reading (JsonObject *object, const char *key)
{
  g_autoptr (GVariant) member = fl_json_dup_variant (object, key);

  return fl_sensor_reading_from_variant (member);
}

void
fl_json_set_run (JsonObject *object, const FlDeviceInfo *device, const FlConfig *config,
                 const FlTotals *totals)
{
  json_object_set_object_member (object, "device",
                                 device != NULL ? fl_json_from_device (device) : NULL);
  if (config != NULL) {
    GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

    /* A test that counts errors by compute unit replaces this. */
    if (config->workload->is_stress_test)
      json_object_set_null_member (object, "units");
    config->workload->funcs->add_run_members (config, totals, &members);
    fl_json_set_members (object, &members);
  }
  json_object_set_int_member (object, "frames_checked", (gint64) totals->frames_checked);
  json_object_set_int_member (object, "frames_wrong", (gint64) totals->frames_wrong);
  json_object_set_int_member (object, "cells_checked", (gint64) totals->cells_checked);
  json_object_set_int_member (object, "cells_wrong", (gint64) totals->cells_wrong);
  json_object_set_int_member (object, "cells_rounding", (gint64) totals->cells_rounding);
  json_object_set_double_member (object, "seconds", totals->seconds);
  fl_json_set_sensors (object, &totals->sensors);
  json_object_set_string_member (object, "deliberate_mistake", totals->mistake);
  if (totals->first_bad_frame > 0)
    json_object_set_int_member (object, "first_bad_frame", (gint64) totals->first_bad_frame);
  else
    json_object_set_null_member (object, "first_bad_frame");
  json_object_set_string_member (object, "planted",
                                 totals->plant != FL_PLANT_NONE ? fl_plant_choices[totals->plant].id
                                                                : NULL);
}

/* Values are text, since JSON has no NaN and its readers no 64-bit integers. */
static JsonObject *
from_cell (const FlCell *cell, const FlFrame *frame)
{
  FlPixel pixel = fl_cell_locate (cell, frame);
  const FlBuffer *buffer = cell->check->diff.buffer;
  g_autofree char *component = fl_buffer_name_component (buffer, cell->channel);
  guint64 actual = fl_cell_get_actual (cell), expected = fl_cell_get_expected (cell);
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "buffer", buffer->name);
  json_object_set_int_member (object, "x", (gint64) (cell->index % buffer->width));
  json_object_set_int_member (object, "y", (gint64) (cell->index / buffer->width));
  json_object_set_int_member (object, "index", (gint64) cell->index);
  json_object_set_int_member (object, "picture_x", pixel.x);
  json_object_set_int_member (object, "picture_y", pixel.y);
  json_object_set_int_member (object, "channel", cell->channel);
  json_object_set_string_member (object, "component", component);
  fl_json_take_string (object, "actual", fl_element_format (fl_cell_get_type (cell), actual));
  fl_json_take_string (object, "expected", fl_element_format (fl_cell_get_type (cell), expected));
  fl_json_take_string (object, "actual_hex",
                       fl_element_format_hex (fl_cell_get_type (cell), actual));
  fl_json_take_string (object, "expected_hex",
                       fl_element_format_hex (fl_cell_get_type (cell), expected));
  return object;
}

static void
set_wrong_cells (JsonObject *object, const FlFrame *frame)
{
  JsonArray *cells = json_array_new ();

  for (guint i = 0; frame != NULL && i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    FL_DIFF_FOREACH (index, &check->diff, FL_GRADE_WRONG) {
      FlCell cell = { check, index, fl_diff_worst_channel (&check->diff, index) };

      if (json_array_get_length (cells) == LISTED_CELLS)
        break;
      json_array_add_object_element (cells, from_cell (&cell, frame));
    }
  }
  json_object_set_array_member (object, "wrong_cells", cells);
}

void
fl_json_set_findings (JsonObject *object, const FlFrame *frame, const FlFindings *findings)
{
  JsonObject *pattern = NULL;

  if (findings != NULL && findings->description != NULL) {
    pattern = json_object_new ();
    json_object_set_string_member (pattern, "kind", fl_pattern_kinds[findings->kind].id);
    json_object_set_string_member (pattern, "description", findings->description);
  }
  json_object_set_object_member (object, "pattern", pattern);
  json_object_set_string_member (object, "explanation",
                                 findings != NULL ? findings->explanation : NULL);
  if (frame == NULL || fl_frame_has_values (frame))
    set_wrong_cells (object, frame);
  if (frame != NULL) {
    GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

    fl_frame_add_members (frame, &members);
    fl_json_set_members (object, &members);
  }
}

char *
fl_json_to_text (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  return json_to_string (node, TRUE);
}
