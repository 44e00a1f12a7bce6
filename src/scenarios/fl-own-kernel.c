#include "fl-own-kernel.h"

#include "fl-buffer-paint.h"

#include <glib/gi18n.h>

typedef struct {
  FlSimulation simulation;
  GPtrArray *guards; /* Two for each buffer. */
} Own;

static void
add_guards (Own *self, const FlBuffer *buffer)
{
  gsize count = fl_guard_size (buffer) / fl_element_size (buffer->element);

  for (int after = FALSE; after <= TRUE; after++) {
    g_autofree char *name = g_strconcat (after ? "after-" : "before-", buffer->name, NULL);
    FlBuffer *guard = fl_buffer_new (name, buffer->element, 1, count, 1);
    void *poison = fl_buffer_define (guard);

    for (gsize i = 0; i < count; i++)
      fl_element_store (buffer->element, poison, i, fl_element_poison (buffer->element));
    g_ptr_array_add (self->guards, guard);
  }
}

const FlBuffer *
fl_own_simulation_get_guard (const FlSimulation *self, guint buffer, gboolean after)
{
  return g_ptr_array_index (((const Own *) self)->guards, 2 * buffer + after);
}

static const FlBuffer *
find_first_output (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      return fl_case_buffer (work, i);
  return NULL;
}

FlSimulation *
fl_own_simulation_new (FlCase *work, const FlDeviceInfo *device, GError **error)
{
  const FlBuffer *shown = find_first_output (work);
  g_autoptr (FlSimulation) simulation = NULL;
  Own *self;

  if (shown == NULL) {
    fl_fail_at (error, work->origin, 0,
                _ ("No buffer is an output, so there is nothing to compare."));
    return NULL;
  }
  self = g_atomic_rc_box_new0 (Own);
  simulation = &self->simulation;
  *simulation =
      (FlSimulation){ { &fl_own_scenario, shown->width, shown->height }, fl_case_ref (work) };
  simulation->picture_width = fl_simulation_get_grid (simulation, shown).width;
  simulation->picture_height = fl_simulation_get_grid (simulation, shown).height;
  self->guards = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_buffer_free);
  for (guint i = 0; i < work->buffers->len; i++)
    add_guards (self, fl_case_buffer (work, i));
  return device == NULL || fl_simulation_check_room (work, device, error)
             ? g_steal_pointer (&simulation)
             : NULL;
}

static void
clear (FlSimulation *simulation)
{
  g_ptr_array_unref (((Own *) simulation)->guards);
}

static void
paint_buffer (const FlSimulation *simulation, const FlBuffer *buffer, const void *values,
              const void *expected, guint32 *pixels)
{
  FlSize grid = fl_simulation_get_grid (simulation, buffer);
  FlBufferPainting painting = { .buffer = buffer,
                                .values = values,
                                .expected = expected,
                                .columns = grid.width,
                                .rows = grid.height,
                                .picture_width = simulation->picture_width,
                                .picture_height = simulation->picture_height };

  fl_buffer_paint (&painting, pixels);
}

const FlScenario fl_own_scenario = {
  .id = "case",
  .title = N_ ("Your kernel"),
  .summary = N_ ("Any OpenCL C kernel, checked against the CPU with no host code"),
  .short_run_frames = 10,
  .clear = clear,
  .paint_buffer = paint_buffer,
};
