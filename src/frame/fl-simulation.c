#include "fl-simulation.h"

#include "fl-host.h"
#include "fl-kernels.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* Steps in flight, the CPU's values and frames on show each hold a copy of the device's buffers. */
#define HOST_COPIES 6

#define MAX_UNWRAPPED_CELLS 16
#define MAX_PICTURE_SIDE 16384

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
      (guint64) config->width * config->height * config->workload->device_bytes_per_pixel;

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
fl_simulation_new_for_case (const FlConfig *config, FlCase *work)
{
  FlSimulation *self = g_atomic_rc_box_alloc0 (config->workload->instance_size);

  *self = (FlSimulation){ .config = *config,
                          .work = fl_case_ref (work),
                          .picture_width = config->width,
                          .picture_height = config->height };
  return self;
}

FlSimulation *
fl_simulation_new (const FlConfig *config, const FlDeviceInfo *device, GError **error)
{
  g_autofree char *source = fl_kernel_source (config->workload->id);
  g_autoptr (FlCase) work = fl_case_new (source);
  g_autoptr (FlSimulation) self = fl_simulation_new_for_case (config, work);

  self->settings = fl_config_describe (config);
  if (!check_device (config, device, error) || !config->workload->prepare (self, device, error) ||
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

  if (self->config.workload->clear != NULL)
    self->config.workload->clear (self);
  fl_case_unref (self->work);
  g_clear_pointer (&self->guards, g_ptr_array_unref);
  g_free (self->settings);
  g_free (self->build_log);
}

void
fl_simulation_unref (FlSimulation *self)
{
  g_atomic_rc_box_release_full (self, simulation_clear);
}

void
fl_simulation_add_label (FlSimulation *self, FlPixel pixel, const char *text)
{
  g_return_if_fail (self->n_labels < FL_MAX_LABELS);

  self->labels[self->n_labels++] = (FlLabel){ pixel, text };
}

guint
fl_simulation_fit_group (FlSimulation *self, const FlDeviceInfo *device, guint wanted)
{
  guint group_size = fl_device_info_fit_group (device, wanted);

  self->largest_group = MAX (self->largest_group, group_size);
  return group_size;
}

gboolean
fl_simulation_check_room (const FlCase *work, const FlDeviceInfo *device, GError **error)
{
  return check_buffers (work, device, error) && check_host (fl_case_get_size (work), device, error);
}

FlSize
fl_simulation_get_grid (const FlSimulation *self, const FlBuffer *buffer)
{
  guint longest_side = buffer->height > 1 ? MAX_PICTURE_SIDE : MAX_UNWRAPPED_CELLS;
  gboolean fits = MAX (buffer->width, buffer->height) <= longest_side;
  gsize cells = fl_buffer_cells (buffer), width = 1;

  if (buffer->height == 1 && buffer->row_cells > 0 &&
      MAX (buffer->row_cells, cells / buffer->row_cells) < MAX_PICTURE_SIDE)
    return (FlSize){ buffer->row_cells, (cells + buffer->row_cells - 1) / buffer->row_cells };
  if (fits || self->config.workload->paint != NULL)
    return (FlSize){ buffer->width, buffer->height };
  /* A power of two, so that whatever repeats with the work-groups lines up. */
  while (width * width < cells && width < MAX_PICTURE_SIDE)
    width *= 2;
  return (FlSize){ width, (cells + width - 1) / width };
}

const FlBuffer *
fl_simulation_get_guard (const FlSimulation *self, guint buffer, gboolean after)
{
  return self->guards != NULL ? g_ptr_array_index (self->guards, 2 * buffer + after) : NULL;
}
