#include "fl-scenario.h"

#include "fl-host.h"
#include "fl-kernel-resources.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* Steps in flight, the CPU's values and frames on show each hold a copy of the device's buffers. */
#define HOST_COPIES 6

#define MAX_UNWRAPPED_CELLS 16
#define MAX_PICTURE_SIDE 16384

/* The rows come from meson.build. */
#define FL_ROW(id) extern const FlScenario fl_##id##_scenario;
FL_SCENARIO_ROWS
#undef FL_ROW

#define FL_ROW(id) &fl_##id##_scenario,
const FlScenario *const fl_scenarios[] = { FL_SCENARIO_ROWS NULL };

guint
fl_scenarios_count (void)
{
  return G_N_ELEMENTS (fl_scenarios) - 1;
}

const FlScenario *
fl_scenario_find (const char *id, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);
  g_autofree char *printable = fl_text_to_line (id);

  for (guint i = 0; fl_scenarios[i] != NULL; i++) {
    if (g_ascii_strcasecmp (fl_scenarios[i]->id, printable) == 0)
      return fl_scenarios[i];
    g_string_append_printf (ids, "%s%s", i > 0 ? ", " : "", fl_scenarios[i]->id);
  }
  fl_fail (error, FL_ERROR_INPUT, _ ("There is no scenario “%s”. The scenarios are: %s."),
           printable, ids->str);
  return NULL;
}

char *
fl_kernel_source (const char *name)
{
  g_autofree char *path = g_strdup_printf ("/org/faultline/Faultline/kernels/%s.cl", name);
  g_autoptr (GBytes) text = g_resource_lookup_data (fl_kernels_get_resource (), path, 0, NULL);

  g_assert (text != NULL);
  return g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
}

void
fl_config_init (FlConfig *self, const FlScenario *scenario)
{
  *self = (FlConfig){ scenario, scenario->default_size.width, scenario->default_size.height, 1 };
  for (guint i = 0; i < scenario->n_parameters; i++)
    self->values[i] = scenario->parameters[i].initial;
}

gboolean
fl_config_set_size (FlConfig *self, const char *text, GError **error)
{
  const FlScenario *scenario = self->scenario;
  guint width, height;

  if (scenario->max_side == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("%s has no size; set its amount instead."),
                    scenario->id);
  if (!fl_size_parse (text, &width, &height, error))
    return FALSE;
  if (MAX (width, height) > scenario->max_side)
    return fl_fail (error, FL_ERROR_INPUT, _ ("%u×%u is too large: %s takes up to %u a side."),
                    width, height, scenario->id, scenario->max_side);
  self->width = width;
  self->height = height;
  return TRUE;
}

gboolean
fl_config_set (FlConfig *self, const char *setting, GError **error)
{
  const FlScenario *scenario = self->scenario;
  g_autofree char *printable = fl_text_to_line (setting);
  g_auto (GStrv) parts = g_strsplit (printable, "=", 2);
  g_autoptr (GString) keys = g_string_new (scenario->max_side > 0 ? "size" : "");

  if (g_strv_length (parts) != 2)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a setting of the form KEY=VALUE."),
                    printable);
  if (g_ascii_strcasecmp (g_strstrip (parts[0]), "size") == 0)
    return fl_config_set_size (self, parts[1], error);
  for (guint i = 0; i < scenario->n_parameters; i++) {
    if (g_ascii_strcasecmp (scenario->parameters[i].key, parts[0]) == 0)
      return fl_parameter_parse (&scenario->parameters[i], parts[1], &self->values[i], error);
    g_string_append_printf (keys, "%s%s", keys->len > 0 ? ", " : "", scenario->parameters[i].key);
  }
  return fl_fail (error, FL_ERROR_INPUT, _ ("%s has no parameter “%s”. It has: %s."), scenario->id,
                  parts[0], keys->str);
}

gboolean
fl_config_parse (FlConfig *self, const char *id, const char *size, GStrv settings, GError **error)
{
  const FlScenario *scenario = fl_scenario_find (id, error);

  if (scenario == NULL)
    return FALSE;
  fl_config_init (self, scenario);
  if (size != NULL && !fl_config_set_size (self, size, error))
    return FALSE;
  for (; settings != NULL && *settings != NULL; settings++)
    if (!fl_config_set (self, *settings, error))
      return FALSE;
  return TRUE;
}

char *
fl_config_describe (const FlConfig *self)
{
  GString *text = g_string_new (NULL);

  if (self->width > 0)
    g_string_printf (text, "%u×%u", self->width, self->height);
  for (guint i = 0; i < self->scenario->n_parameters; i++) {
    const FlParameter *parameter = &self->scenario->parameters[i];
    g_autofree char *value = fl_parameter_format (parameter, self->values[i]);

    if (self->values[i] != parameter->initial || text->len == 0)
      g_string_append_printf (text, "%s%s=%s", text->len > 0 ? ", " : "", parameter->key, value);
  }
  return g_string_free (text, FALSE);
}

static gboolean
check_fits (guint64 needed_bytes, guint64 limit_bytes, const char *format, GError **error)
{
  g_autofree char *needed = fl_format_bytes (needed_bytes);
  g_autofree char *limit = fl_format_bytes (limit_bytes);

  return needed_bytes <= limit_bytes ||
         fl_fail (error, FL_ERROR_UNSUPPORTED, format, needed, limit);
}

static gboolean
check_host (guint64 size_bytes, const FlDeviceInfo *device, GError **error)
{
  return check_fits (
      size_bytes * (HOST_COPIES + device->shares_host_memory), fl_host_available_bytes (),
      _ ("Checking this size takes about %s of the computer’s memory, and %s is free."), error);
}

static gboolean
check_device (const FlConfig *config, const FlDeviceInfo *device, GError **error)
{
  guint64 size_bytes =
      (guint64) config->width * config->height * config->scenario->device_bytes_per_pixel;

  if (!device->rounds_to_nearest)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("This device does not round to nearest, so it cannot match the CPU."));
  if (!device->little_endian || G_BYTE_ORDER != G_LITTLE_ENDIAN)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("Only little-endian devices and computers are supported."));
  return check_host (size_bytes, device, error);
}

static gboolean
check_buffers (const FlCase *work, const FlDeviceInfo *device, GError **error)
{
  guint64 total_bytes = 0, largest_bytes = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    total_bytes += fl_buffer_size (fl_case_buffer (work, i));
    largest_bytes = MAX (largest_bytes, fl_buffer_size (fl_case_buffer (work, i)));
  }
  return check_fits (largest_bytes, device->max_buffer_bytes,
                     _ ("This size needs a buffer of %s, and the device allows %s."), error) &&
         check_fits (total_bytes, device->memory_bytes,
                     _ ("This size needs %s on the device, which has %s."), error);
}

FlSimulation *
fl_simulation_new (const FlConfig *config, const FlDeviceInfo *device, GError **error)
{
  g_autofree char *source = fl_kernel_source (config->scenario->id);
  g_autoptr (FlSimulation) self = g_atomic_rc_box_alloc0 (config->scenario->instance_size);

  *self = (FlSimulation){ *config, fl_case_new (source), config->width, config->height };
  if (!check_device (config, device, error) || !config->scenario->prepare (self, device, error) ||
      !check_buffers (self->work, device, error))
    return NULL;
  return g_steal_pointer (&self);
}

FlSimulation *
fl_simulation_ref (FlSimulation *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
simulation_clear (gpointer data)
{
  FlSimulation *self = data;

  if (self->config.scenario->clear != NULL)
    self->config.scenario->clear (self);
  fl_case_unref (self->work);
  g_free (self->build_log);
}

void
fl_simulation_unref (FlSimulation *self)
{
  g_atomic_rc_box_release_full (self, simulation_clear);
}

/* Odd, and so neither zero nor, with its top bit clear, poison. */
guint32
fl_step_stamp (const FlStep *step)
{
  return ((guint32) step->frame << 3 | step->index << 1 | 1) & G_MAXINT32;
}

void
fl_expect_stamps (const FlSimulation *self, const FlStep *step, const FlReferenceBuffer *buffers,
                  guint buffer)
{
  guint32 *stamps = buffers[buffer].expected;

  for (gsize i = fl_buffer_cells (fl_case_buffer (self->work, buffer)); i-- > 0;)
    stamps[i] = fl_step_stamp (step);
}

void
fl_simulation_add_label (FlSimulation *self, FlPixel pixel, const char *text)
{
  g_return_if_fail (self->n_labels < FL_MAX_LABELS);

  self->labels[self->n_labels++] = (FlLabel){ pixel, text };
}

gboolean
fl_simulation_check_room (const FlCase *work, const FlDeviceInfo *device, GError **error)
{
  return check_buffers (work, device, error) && check_host (fl_case_get_size (work), device, error);
}

FlSize
fl_simulation_get_grid (const FlSimulation *self, const FlBuffer *buffer)
{
  gsize cells = fl_buffer_cells (buffer), width = 1;

  if (self->config.scenario->paint_buffer == NULL ||
      (MAX (buffer->width, buffer->height) <=
       (buffer->height > 1 ? MAX_PICTURE_SIDE : MAX_UNWRAPPED_CELLS)))
    return (FlSize){ buffer->width, buffer->height };
  /* A power of two, so that whatever repeats with the work-groups lines up. */
  while (width * width < cells && width < MAX_PICTURE_SIDE)
    width *= 2;
  return (FlSize){ width, (cells + width - 1) / width };
}
