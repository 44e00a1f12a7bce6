#include "fl-cl-device.h"

#include "fl-cl-query.h"
#include "fl-device-info.h"

FlClDevice fl_cl_device;

void
fl_cl_device_open (GVariant *body, FlPending *pending)
{
  FlClDevice *self = &fl_cl_device;
  FlOutcome *outcome = &pending->outcome;
  g_autoptr (FlDeviceInfo) info = NULL;
  guint platform_index, device_index;
  const char *name;

  g_variant_get (body, "(uu&s)", &platform_index, &device_index, &name);
  self->id = fl_cl_find_device (platform_index, device_index, name, outcome);
  if (self->id == NULL)
    return;
  info = fl_device_info_new (fl_cl_describe_device (self->id));
  self->discrete = !info->shares_host_memory && !info->predates_1_2;
  self->predates_1_2 = info->predates_1_2;
  self->simulated = info->type == FL_DEVICE_SIMULATOR;
  if (info->type == FL_DEVICE_CPU || self->simulated)
    fl_shared_blocks_protect ();

  self->context = FL_CL_CREATE (outcome, clCreateContext, NULL, 1, &self->id, NULL, NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  self->queue = FL_CL_CREATE (outcome, clCreateCommandQueue, self->context, self->id, 0);
  if (outcome->status != CL_SUCCESS)
    return;
  if (self->discrete)
    self->read_queue = FL_CL_CREATE (outcome, clCreateCommandQueue, self->context, self->id, 0);
  else
    self->read_queue = self->queue;
}
