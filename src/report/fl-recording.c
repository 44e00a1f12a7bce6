#include "fl-recording.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-data-file.h"
#include "fl-error.h"
#include "fl-own-kernel.h"
#include "fl-realise.h"
#include "fl-text.h"
#include "fl-vram.h"

#include <glib/gi18n.h>

#define MAX_CHECKS (8 * FL_MAX_BUFFERS)

static const char *const array_keys[] = { "actual", "expected", "permitted-1", "permitted-2" };

static JsonNode *
find_member (JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

JsonObject *
fl_json_get_object (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

const char *
fl_json_get_text (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, G_TYPE_STRING);

  return node != NULL && g_utf8_validate (json_node_get_string (node), -1, NULL)
             ? json_node_get_string (node)
             : "";
}

gint64
fl_json_get_number (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, G_TYPE_INT64);

  return node != NULL ? MAX (json_node_get_int (node), 0) : 0;
}

static JsonObject *
write_check (const FlFrame *frame, const FlCheck *check, GHashTable *files)
{
  const FlDiff *diff = &check->diff;
  GBytes *const arrays[] = { diff->actual, diff->expected, diff->permitted[0], diff->permitted[1] };
  g_autofree char *owner = fl_buffer_get_key (&(FlBuffer){ .owners = check->owners }, "owner");
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "buffer",
                                 fl_case_buffer (frame->simulation->work, check->buffer)->name);
  json_object_set_string_member (object, "kind",
                                 check->guard == FL_GUARD_BEFORE  ? "before"
                                 : check->guard == FL_GUARD_AFTER ? "after"
                                 : check->is_input                ? "input"
                                 : check->shown                   ? "shown"
                                                                  : "output");
  json_object_set_int_member (object, "step", check->step);
  json_object_set_string_member (object, "allowance",
                                 diff->allowance == FL_ALLOWANCE_BOUNDS         ? "bounds"
                                 : diff->allowance == FL_ALLOWANCE_ALTERNATIVES ? "alternatives"
                                 : diff->allowance == FL_ALLOWANCE_TOLERANCE    ? "tolerance"
                                                                                : "none");
  json_object_set_string_member (object, "owner", owner);
  json_object_set_int_member (object, "group_width", check->owners.group_size[0]);
  json_object_set_int_member (object, "group_height", check->owners.group_size[1]);
  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    if (arrays[i] != NULL)
      json_object_set_string_member (
          object, array_keys[i], fl_files_add_array (files, FL_DATA_STEM, diff->buffer, arrays[i]));
  return object;
}

JsonObject *
fl_recording_write (const FlFrame *frame, GHashTable *files)
{
  const FlConfig *config = &frame->simulation->config;
  JsonObject *object = json_object_new (), *parameters = json_object_new ();
  JsonArray *checks = json_array_new ();
  FlMapNotes map;

  json_object_set_member (object, "device", json_gvariant_serialize (frame->device->properties));
  json_object_set_string_member (object, "scenario", config->scenario->id);
  json_object_set_int_member (object, "width", config->width);
  json_object_set_int_member (object, "height", config->height);
  json_object_set_int_member (object, "seed", config->seed);
  for (guint i = 0; i < config->scenario->n_parameters; i++) {
    g_autofree char *value =
        fl_parameter_format (&config->scenario->parameters[i], config->values[i]);

    json_object_set_string_member (parameters, config->scenario->parameters[i].key, value);
  }
  json_object_set_object_member (object, "parameters", parameters);
  json_object_set_int_member (object, "frame", (gint64) frame->number);
  json_object_set_int_member (object, "step", frame->shown_step);
  json_object_set_string_member (object, "reference", frame->basis.source);
  json_object_set_string_member (object, "doubt", frame->basis.doubt);
  memcpy (&map, frame->notes, sizeof map);
  if (config->scenario == &fl_vram_scenario)
    json_object_set_int_member (object, "tiles", map.tiles_used);
  for (guint i = 0; i < frame->checks->len; i++)
    json_array_add_object_element (checks, write_check (frame, fl_frame_check (frame, i), files));
  json_object_set_array_member (object, "checks", checks);
  return object;
}

static FlDeviceInfo *
read_device (JsonObject *properties)
{
  g_autoptr (GList) keys = properties != NULL ? json_object_get_members (properties) : NULL;
  GVariantBuilder builder;
  FlDeviceInfo *device;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_VARDICT);
  for (GList *key = keys; key != NULL; key = key->next)
    if (g_utf8_validate (key->data, -1, NULL))
      g_variant_builder_add (&builder, "{sv}", key->data,
                             find_member (properties, key->data, G_TYPE_INT64) != NULL
                                 ? g_variant_new_uint64 (fl_json_get_number (properties, key->data))
                                 : g_variant_new_take_string (
                                       fl_text_to_line (fl_json_get_text (properties, key->data))));
  device = fl_device_info_new (g_variant_builder_end (&builder));
  device->id = g_strdup ("recorded");
  return device;
}

static guint64
measure_files (GHashTable *files)
{
  guint64 total_bytes = 0;
  GHashTableIter iter;
  gpointer contents;

  for (g_hash_table_iter_init (&iter, files); g_hash_table_iter_next (&iter, NULL, &contents);)
    total_bytes += g_bytes_get_size (contents);
  return total_bytes;
}

/* A size that the arrays cannot bear out would only be a way to use up memory. */
static FlSimulation *
set_up_scenario (JsonObject *recording, const FlDraft *draft, const FlDeviceInfo *device)
{
  const FlScenario *scenario = fl_scenario_find (fl_json_get_text (recording, "scenario"), NULL);
  guint64 width = fl_json_get_number (recording, "width"),
          height = fl_json_get_number (recording, "height");
  FlConfig config;

  if (scenario == NULL || MAX (width, height) > scenario->max_side ||
      (width * height == 0 && scenario->max_side > 0) ||
      width * height > measure_files (draft->bundled))
    return NULL;
  fl_config_init (&config, scenario);
  config.width = width;
  config.height = height;
  config.seed = fl_json_get_number (recording, "seed");
  for (guint i = 0; i < scenario->n_parameters; i++)
    fl_parameter_parse (&scenario->parameters[i],
                        fl_json_get_text (fl_json_get_object (recording, "parameters"),
                                          scenario->parameters[i].key),
                        &config.values[i], NULL);
  return fl_simulation_new (&config, device, NULL);
}

static GBytes *
read_array (const FlDraft *draft, const char *name, const FlBuffer *like)
{
  g_autoptr (GBytes) file = fl_beside_read (draft, name, G_MAXSIZE, NULL);
  FlBuffer buffer = *like;

  return file != NULL ? fl_data_file_fit (file, name, &buffer, NULL) : NULL;
}

static gboolean
read_check (FlFrame *frame, JsonObject *object, const FlDraft *draft, FlPool *pool)
{
  const char *kind = fl_json_get_text (object, "kind");
  int index = fl_case_find_buffer (frame->simulation->work, fl_json_get_text (object, "buffer"));
  gboolean is_own = frame->simulation->config.scenario == &fl_own_scenario;
  g_auto (FlDiff) diff = { 0 };
  GBytes **arrays[] = { &diff.actual, &diff.expected, &diff.permitted[0], &diff.permitted[1] };
  FlCheck check = { .buffer = index,
                    .step = fl_json_get_number (object, "step"),
                    .shown = g_str_equal (kind, "shown") };
  FlBuffer keys = { 0 };

  check.guard = g_str_equal (kind, "before")  ? FL_GUARD_BEFORE
                : g_str_equal (kind, "after") ? FL_GUARD_AFTER
                                              : FL_GUARD_NONE;
  check.is_input = !check.shown && !g_str_equal (kind, "output");
  if (index < 0 || (check.guard != FL_GUARD_NONE && !is_own))
    return FALSE;
  diff.buffer =
      check.guard != FL_GUARD_NONE
          ? fl_own_simulation_get_guard (frame->simulation, index, check.guard == FL_GUARD_AFTER)
          : fl_case_buffer (frame->simulation->work, index);

  fl_buffer_set_key (&keys, "allowance", fl_json_get_text (object, "allowance"), NULL);
  fl_buffer_set_key (&keys, "owner", fl_json_get_text (object, "owner"), NULL);
  for (guint i = 0; i < (keys.allowance != FL_ALLOWANCE_NONE ? 4 : 2); i++)
    if ((*arrays[i] = read_array (draft, fl_json_get_text (object, array_keys[i]), diff.buffer)) ==
        NULL)
      return FALSE;
  diff.allowance = g_str_equal (fl_json_get_text (object, "allowance"), "tolerance")
                       ? FL_ALLOWANCE_TOLERANCE
                       : keys.allowance;
  check.owners = keys.owners;
  check.owners.group_size[0] = MIN (fl_json_get_number (object, "group_width"), G_MAXINT);
  check.owners.group_size[1] = MIN (fl_json_get_number (object, "group_height"), G_MAXINT);

  fl_diff_compute (&diff, pool);
  check.diff = diff;
  diff = (FlDiff){ 0 };
  fl_frame_add_check (frame, &check);
  return TRUE;
}

/* A scenario's painter trusts that it gets the buffers which its own steps show. */
static gboolean
can_be_painted (const FlFrame *frame)
{
  const FlScenario *scenario = frame->simulation->config.scenario;
  g_autoptr (GPtrArray) roles = g_ptr_array_new ();
  g_autoptr (FlStep) step = fl_step_new ();
  guint count = 0;

  if (scenario->plan != NULL) {
    fl_step_reset (step, 1, 0);
    scenario->plan (frame->simulation, step);
  }
  for (guint i = 0; i < step->outputs->len; i++)
    if (g_array_index (step->outputs, FlOutput, i).shown)
      g_ptr_array_add (roles, fl_case_buffer (frame->simulation->work,
                                              g_array_index (step->outputs, FlOutput, i).buffer));
  if (scenario == &fl_vram_scenario)
    g_ptr_array_extend (roles, frame->simulation->work->buffers, NULL, NULL);

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);
    const FlBuffer *like = count < roles->len ? g_ptr_array_index (roles, count) : NULL;

    if (!check->shown || check->step != frame->shown_step)
      continue;
    if (like != NULL &&
        (like->element != check->diff.buffer->element || like->width != check->diff.buffer->width ||
         fl_buffer_size (like) != fl_buffer_size (check->diff.buffer)))
      return FALSE;
    count++;
  }
  return count >= MAX (roles->len, 1);
}

/* With @partly, checks that do not fit the simulation are left out. */
static FlFrame *
read_frame (JsonObject *recording, FlSimulation *simulation, FlDeviceInfo *device,
            const FlDraft *draft, FlCase *work, gboolean partly)
{
  JsonNode *node = find_member (recording, "checks", JSON_TYPE_ARRAY);
  g_autoptr (FlFrame) frame = fl_frame_new (simulation, device);
  g_autoptr (FlPool) pool = fl_pool_new ();
  FlMapNotes map = { MIN (fl_json_get_number (recording, "tiles"), (gint64) FL_MAP_TILES),
                     -(float) FL_MAP_TILES };

  frame->number = MAX (fl_json_get_number (recording, "frame"), 1);
  frame->shown_step = fl_json_get_number (recording, "step");
  frame->work = fl_case_ref (work);
  memcpy (frame->notes, &map, sizeof map);
  for (guint i = 0;
       node != NULL && i < MIN (json_array_get_length (json_node_get_array (node)), MAX_CHECKS);
       i++) {
    JsonNode *element = json_array_get_element (json_node_get_array (node), i);
    JsonObject *check = JSON_NODE_HOLDS_OBJECT (element) ? json_node_get_object (element) : NULL;

    if ((!partly || fl_json_get_number (check, "step") == frame->shown_step) &&
        !read_check (frame, check, draft, pool) && !partly)
      return NULL;
  }
  return can_be_painted (frame) ? g_steal_pointer (&frame) : NULL;
}

static void
count_frame (FlFrame *frame, JsonObject *recording, FlTest *test)
{
  const char *doubt = fl_json_get_text (recording, "doubt");

  frame->cells_checked = 0;
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    frame->cells_checked += check->is_input ? 0 : fl_buffer_cells (check->diff.buffer);
    if (frame->simulation->config.scenario == &fl_own_scenario && !check->is_input &&
        check->diff.allowance == FL_ALLOWANCE_NONE)
      frame->cells_slight += fl_diff_count_slight (&check->diff);
  }
  if (frame->simulation->config.scenario == &fl_own_scenario) {
    frame->given = fl_test_ref (test);
    frame->basis = (FlBasis){ g_intern_string (fl_json_get_text (recording, "reference")),
                              *doubt != '\0' ? g_intern_string (doubt) : NULL };
  }
  frame->totals = (FlTotals){ 1,
                              frame->cells_wrong > 0,
                              frame->cells_checked,
                              frame->cells_wrong,
                              frame->cells_rounding,
                              frame->cells_slight,
                              frame->cells_wrong > 0 ? frame->number : 0,
                              .plant = fl_plant_of_case (test->work),
                              .mistake = frame->simulation->mistake,
                              .basis = frame->basis,
                              .most_cells_wrong = frame->cells_wrong };
}

FlFrame *
fl_recording_read (JsonObject *recording, const FlDraft *draft, GError **error)
{
  g_autoptr (FlDeviceInfo) device = read_device (fl_json_get_object (recording, "device"));
  g_autoptr (FlSimulation) scenario = set_up_scenario (recording, draft, device);
  g_autoptr (FlTest) test = fl_draft_realise (draft, error);
  g_autoptr (FlSimulation) own =
      test != NULL ? fl_own_simulation_new (test->work, NULL, error) : NULL;
  FlFrame *frame = scenario != NULL && own != NULL
                       ? read_frame (recording, scenario, device, draft, test->work, FALSE)
                       : NULL;

  /* A scenario may have changed since; its buffers can still be shown as they are. */
  if (frame == NULL && own != NULL &&
      (frame = read_frame (
           recording, own, device, draft, test->work,
           !g_str_equal (fl_json_get_text (recording, "scenario"), fl_own_scenario.id))) == NULL)
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The recorded outputs are missing, or do not fit the case."));
  if (frame != NULL)
    count_frame (frame, recording, test);
  return frame;
}
