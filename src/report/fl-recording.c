#include "fl-recording.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-case-workload.h"
#include "fl-data-file.h"
#include "fl-error.h"
#include "fl-json-parse.h"
#include "fl-json.h"
#include "fl-realise.h"
#include "fl-text.h"
#include "fl-workloads.h"

#include <glib/gi18n.h>

#define MAX_CHECKS (8 * FL_MAX_BUFFERS)

static const char *const array_keys[] = { "actual", "expected", "permitted-1", "permitted-2" };

static const char *const allowance_ids[] = {
  [FL_ALLOWANCE_NONE] = "none",
  [FL_ALLOWANCE_BOUNDS] = "bounds",
  [FL_ALLOWANCE_ALTERNATIVES] = "alternatives",
  [FL_ALLOWANCE_TOLERANCE] = "tolerance",
};

static const char *
get_kind_id (const FlCheck *check)
{
  if (check->guard != FL_GUARD_NONE)
    return check->guard == FL_GUARD_BEFORE ? "before" : "after";
  if (check->is_input)
    return "input";
  return check->shown ? "shown" : "output";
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
  json_object_set_string_member (object, "kind", get_kind_id (check));
  json_object_set_int_member (object, "step", check->step);
  json_object_set_string_member (object, "allowance", allowance_ids[diff->allowance]);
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
  GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  JsonObject *object = json_object_new ();
  JsonArray *checks = json_array_new ();

  json_object_set_member (object, "device", json_gvariant_serialize (frame->device->properties));
  fl_config_add_members (config, &members);
  fl_members_add_count (&members, "frame", frame->number);
  fl_members_add_count (&members, "step", frame->shown_step);
  fl_basis_record (&frame->basis, &members);
  if (config->workload->funcs->record != NULL)
    config->workload->funcs->record (frame, &members);
  fl_json_set_members (object, &members);
  fl_json_set_sensors (object, &frame->totals.sensors);
  fl_json_set_reading (object, "frame_sensors", &frame->sensors);

  for (guint i = 0; i < frame->checks->len; i++)
    json_array_add_object_element (checks, write_check (frame, fl_frame_check (frame, i), files));
  json_object_set_array_member (object, "checks", checks);
  return object;
}

/* A floating a{sv} in which each member is a count or one line of text. */
static GVariant *
read_members (JsonObject *object)
{
  g_autoptr (GList) keys = object != NULL ? json_object_get_members (object) : NULL;
  GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  for (GList *link = keys; link != NULL; link = link->next) {
    const char *key = link->data;
    GVariant *value;

    if (!g_utf8_validate (key, -1, NULL))
      continue;
    if (json_node_get_value_type (json_object_get_member (object, key)) == G_TYPE_INT64)
      value = g_variant_new_uint64 (fl_json_get_number (object, key));
    else
      value = g_variant_new_take_string (fl_text_to_line (fl_json_get_text (object, key)));
    g_variant_builder_add (&members, "{sv}", key, value);
  }
  return g_variant_builder_end (&members);
}

static FlDeviceInfo *
read_device (JsonObject *properties)
{
  FlDeviceInfo *device = fl_device_info_new (read_members (properties));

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
set_up_workload (JsonObject *recording, const FlDraft *draft, const FlDeviceInfo *device)
{
  const FlWorkload *workload = fl_workload_find (fl_json_get_text (recording, "scenario"), NULL);
  guint64 width = fl_json_get_number (recording, "width");
  guint64 height = fl_json_get_number (recording, "height");
  g_autoptr (GError) error = NULL;
  FlSimulation *simulation;
  FlConfig config;

  if (workload == NULL || MAX (width, height) > workload->max_side)
    return NULL;
  if (width * height == 0 && workload->max_side > 0)
    return NULL;
  if (width * height > measure_files (draft->bundled))
    return NULL;
  fl_config_init (&config, workload);
  config.width = width;
  config.height = height;
  config.seed = fl_json_get_number (recording, "seed");
  for (guint i = 0; i < workload->n_parameters; i++)
    fl_parameter_parse (&workload->parameters[i],
                        fl_json_get_text (fl_json_get_object (recording, "parameters"),
                                          workload->parameters[i].key),
                        &config.values[i], NULL);
  simulation = fl_simulation_new (&config, device, &error);
  if (simulation == NULL)
    g_debug ("The recorded scenario cannot be set up: %s", error->message);
  return simulation;
}

static GBytes *
read_array (const FlDraft *draft, const char *name, const FlBuffer *like)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file = fl_beside_read (draft, name, G_MAXSIZE, &error);
  FlBuffer buffer = *like;
  GBytes *values = file != NULL ? fl_data_file_fit (file, name, &buffer, &error) : NULL;

  if (values == NULL)
    g_debug ("A recorded array of “%s” cannot be read: %s", like->name, error->message);
  return values;
}

/* The result has no buffer if the simulation has none of that name and kind. */
static FlCheck
read_place (const FlSimulation *simulation, JsonObject *object)
{
  const char *kind = fl_json_get_text (object, "kind");
  int index = fl_case_find_buffer (simulation->work, fl_json_get_text (object, "buffer"));
  FlCheck check = { .buffer = index,
                    .step = fl_json_get_number (object, "step"),
                    .shown = g_str_equal (kind, "shown") };

  check.is_input = !check.shown && !g_str_equal (kind, "output");
  if (g_str_equal (kind, "before"))
    check.guard = FL_GUARD_BEFORE;
  else if (g_str_equal (kind, "after"))
    check.guard = FL_GUARD_AFTER;

  if (index >= 0 && check.guard == FL_GUARD_NONE)
    check.diff.buffer = fl_case_buffer (simulation->work, index);
  else if (index >= 0)
    check.diff.buffer = fl_simulation_get_guard (simulation, index, check.guard == FL_GUARD_AFTER);
  return check;
}

static gboolean
read_check (FlFrame *frame, JsonObject *object, const FlDraft *draft, FlPool *pool)
{
  const char *allowance = fl_json_get_text (object, "allowance");
  FlCheck check = read_place (frame->simulation, object);
  FlDiff *diff = &check.diff;
  GBytes **arrays[] = { &diff->actual, &diff->expected, &diff->permitted[0], &diff->permitted[1] };
  FlBuffer keys = { 0 };

  if (diff->buffer == NULL)
    return FALSE;
  fl_buffer_set_key (&keys, "allowance", allowance, NULL);
  fl_buffer_set_key (&keys, "owner", fl_json_get_text (object, "owner"), NULL);
  for (guint i = 0; i < (keys.allowance != FL_ALLOWANCE_NONE ? 4 : 2); i++) {
    *arrays[i] = read_array (draft, fl_json_get_text (object, array_keys[i]), diff->buffer);
    if (*arrays[i] == NULL) {
      fl_diff_clear (diff);
      return FALSE;
    }
  }
  diff->allowance = g_str_equal (allowance, "tolerance") ? FL_ALLOWANCE_TOLERANCE : keys.allowance;
  check.owners = keys.owners;
  check.owners.group_size[0] = MIN (fl_json_get_number (object, "group_width"), G_MAXINT);
  check.owners.group_size[1] = MIN (fl_json_get_number (object, "group_height"), G_MAXINT);

  fl_diff_compute (diff, pool);
  fl_frame_add_check (frame, &check);
  return TRUE;
}

/* With @partly, only the shown step is read, and checks that do not fit are left out. */
static gboolean
read_checks (FlFrame *frame, JsonObject *recording, const FlDraft *draft, gboolean partly)
{
  g_autoptr (GPtrArray) checks = fl_json_list_objects (recording, "checks");
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (guint i = 0; i < MIN (checks->len, MAX_CHECKS); i++) {
    JsonObject *check = g_ptr_array_index (checks, i);

    if (partly && fl_json_get_number (check, "step") != frame->shown_step)
      continue;
    if (!read_check (frame, check, draft, pool) && !partly)
      return FALSE;
  }

  frame->cells_checked = 0;
  for (guint i = 0; i < frame->checks->len; i++)
    if (!fl_frame_check (frame, i)->is_input)
      frame->cells_checked += fl_buffer_cells (fl_frame_check (frame, i)->diff.buffer);
  return TRUE;
}

static void
count_totals (FlFrame *frame)
{
  frame->totals = (FlTotals){ .frames_checked = 1,
                              .frames_wrong = frame->cells_wrong > 0,
                              .cells_checked = frame->cells_checked,
                              .cells_wrong = frame->cells_wrong,
                              .cells_rounding = frame->cells_rounding,
                              .cells_slight = frame->cells_slight,
                              .first_bad_frame = frame->cells_wrong > 0 ? frame->number : 0,
                              .plant = fl_plant_of_case (frame->work),
                              .mistake = frame->simulation->mistake,
                              .basis = frame->basis,
                              .most_cells_wrong = frame->cells_wrong };
}

static FlFrame *
read_frame (JsonObject *recording, FlSimulation *simulation, FlDeviceInfo *device,
            const FlDraft *draft, FlTest *test)
{
  const FlWorkload *workload = simulation->config.workload;
  gboolean partly =
      g_ascii_strcasecmp (fl_json_get_text (recording, "scenario"), workload->id) != 0;
  g_autoptr (GVariant) members = g_variant_ref_sink (read_members (recording));
  g_autoptr (FlFrame) frame = fl_frame_new (simulation, device);

  frame->number = MAX (fl_json_get_number (recording, "frame"), 1);
  frame->shown_step = fl_json_get_number (recording, "step");
  frame->work = fl_case_ref (test->work);
  if (workload->funcs->restore != NULL && !workload->funcs->restore (simulation, members))
    return NULL;
  if (!read_checks (frame, recording, draft, partly) ||
      !workload->funcs->reopen (frame, members, test)) {
    g_debug ("The recording does not fit the workload “%s”", workload->id);
    return NULL;
  }
  count_totals (frame);
  frame->totals.sensors = fl_json_get_sensors (recording);
  frame->sensors = fl_json_get_reading (recording, "frame_sensors");
  return g_steal_pointer (&frame);
}

FlFrame *
fl_recording_read (JsonObject *recording, const FlDraft *draft, GError **error)
{
  g_autoptr (FlDeviceInfo) device = read_device (fl_json_get_object (recording, "device"));
  g_autoptr (FlSimulation) as_recorded = set_up_workload (recording, draft, device);
  g_autoptr (FlTest) test = fl_draft_realise (draft, error);
  g_autoptr (FlSimulation) as_case = NULL;
  FlFrame *frame = NULL;

  if (test == NULL)
    return NULL;
  as_case = fl_case_simulation_new (&fl_case_workload, test->work, error);
  if (as_case == NULL)
    return NULL;

  if (as_recorded != NULL)
    frame = read_frame (recording, as_recorded, device, draft, test);
  /* A scenario may have changed since; its buffers can still be shown as those of a plain case. */
  if (frame == NULL)
    frame = read_frame (recording, as_case, device, draft, test);
  if (frame == NULL)
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The recorded outputs are missing, or do not fit the case."));
  return frame;
}

void
fl_recording_note_failure (FlFrame *frame, const char *failure)
{
  g_autofree char *line = fl_text_to_line (failure);

  if (frame->cells_wrong > 0 || *line == '\0')
    return;
  frame->basis.quoted_doubt = g_intern_string (line);
  frame->totals.basis = frame->basis;
}
