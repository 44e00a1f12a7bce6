#include "fl-burn.h"

#include <glib/gi18n.h>

#define VECTOR_BYTES 16

/* Of local memory: the kernel's four rows of vectors, and a counter. */
#define LOCAL_BYTES_PER_ITEM (4 * VECTOR_BYTES + 4)

/* The stream is far larger than any cache, yet leaves most of the memory to the desktop. */
#define MAX_STREAM_BYTES ((guint64) 2 << 30)
#define MAX_SHARED_STREAM_BYTES ((guint64) 256 << 20)
#define MEMORY_DIVISOR 8

/* CL_FP_FMA */
#define FLOAT_CONFIG_FMA (1 << 5)

typedef struct {
  guint group_size;
  guint slots;
  guint groups_per_unit;
  guint least_groups;
} Shape;

/* A GPU's unit holds about eight work-groups at once. With four such waves, little of a launch is
 * spent waiting for the last. */
static Shape
choose_shape (const FlConfig *config, const FlDeviceInfo *device)
{
  if (device->type == FL_DEVICE_SIMULATOR || config->values[FL_BURN_IS_SMALL])
    return (Shape){ .group_size = 8, .slots = 2, .least_groups = 8 };
  if (device->type == FL_DEVICE_CPU)
    return (Shape){ .group_size = 64, .slots = 8, .groups_per_unit = 8, .least_groups = 48 };
  return (Shape){
    .group_size = FL_BURN_MAX_GROUP_SIZE, .slots = 64, .groups_per_unit = 32, .least_groups = 48
  };
}

static guint
choose_groups (const FlBurn *self, const FlDeviceInfo *device, const Shape *shape)
{
  guint64 room_bytes = device->shares_host_memory ? MAX_SHARED_STREAM_BYTES : MAX_STREAM_BYTES;
  guint64 groups = (guint64) device->compute_units * shape->groups_per_unit;

  room_bytes = MIN (room_bytes, device->memory_bytes / MEMORY_DIVISOR);
  room_bytes = MIN (room_bytes, device->max_buffer_bytes);
  groups = CLAMP (groups, shape->least_groups, FL_BURN_MAX_GROUPS);
  groups = MIN (groups, room_bytes / fl_burn_get_group_bytes (self));
  return MAX (groups, FL_BURN_PROBLEMS);
}

/* Without the hardware for it, fma() is a slow library function. */
static guint
list_possible_works (const FlDeviceInfo *device)
{
  guint works = (1u << FL_BURN_N_WORKS) - 1;
  guint64 float_config = 0;

  g_variant_lookup (device->properties, "float-config", "t", &float_config);
  if ((float_config & FLOAT_CONFIG_FMA) == 0)
    works &= ~(1u << FL_BURN_FMA);
  if (!device->has_double)
    works &= ~(1u << FL_BURN_DOUBLE);
  return works;
}

gboolean
fl_burn_prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  FlBurn *self = (FlBurn *) simulation;
  FlBurnWork chosen = simulation->config.values[FL_BURN_WORK];
  Shape shape = choose_shape (&simulation->config, device);

  self->works = list_possible_works (device);
  if (chosen != FL_BURN_ALL_WORKS)
    self->works &= 1u << chosen;
  if (self->works == 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("This device has no hardware for “%s”."),
                    _ (fl_burn_works[chosen].label));

  self->group_size = fl_simulation_fit_group (simulation, device, shape.group_size);
  while (self->group_size > 1 &&
         (guint64) self->group_size * LOCAL_BYTES_PER_ITEM > device->local_memory_bytes)
    self->group_size /= 2;
  self->slots = shape.slots;
  self->n_groups = choose_groups (self, device, &shape);

  fl_case_add_option (simulation->work, "-DGROUP=%u -DSLOTS=%u", self->group_size, self->slots);
  if (fl_burn_has_work (self, FL_BURN_FMA))
    fl_case_add_option (simulation->work, "-DHAS_FMA");
  if (fl_burn_has_work (self, FL_BURN_DOUBLE))
    fl_case_add_option (simulation->work, "-DHAS_DOUBLE");
  return TRUE;
}

gsize
fl_burn_get_group_bytes (const FlBurn *self)
{
  return (gsize) self->group_size * self->slots * VECTOR_BYTES;
}

FlBurnProblem
fl_burn_get_problem (const FlBurn *self, const FlBurnLaunch *plan, guint index)
{
  return (FlBurnProblem){ .work = plan->work,
                          .index = index,
                          .sweeps = plan->sweeps,
                          .group_size = self->group_size,
                          .slots = self->slots,
                          .seed = self->simulation.config.seed };
}

void
fl_burn_plan_launch (const FlBurn *self, const FlBurnLaunch *plan, guint results, guint stream,
                     FlLaunch *launch)
{
  g_autofree char *kernel = g_strconcat ("burn_", fl_burn_works[plan->work].id, NULL);
  guint32 planted[2] = { plan->planted_period, plan->planted_remainder };

  fl_launch_reset (launch, kernel, (guint64) plan->n_groups * self->group_size, self->group_size);
  fl_launch_add_output (launch, results);
  fl_launch_add_output (launch, stream);
  fl_launch_add_uint (launch, self->simulation.config.seed);
  fl_launch_add_uint (launch, plan->first_problem);
  fl_launch_add_uint (launch, plan->n_problems);
  fl_launch_add_uint (launch, plan->sweeps);
  fl_launch_add_uint (launch, plan->shift);
  fl_launch_add_uint (launch, plan->stamp);
  fl_launch_add_value (launch, planted, sizeof planted);
}
