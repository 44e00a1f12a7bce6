#include "fl-dispatch.h"

static FlDispatch beneath_layer;
static gboolean is_layer;
static struct {
  FlDispatch *hooked;
  gsize size_bytes;
  FlDispatch original;
} drivers[FL_MAX_DRIVERS];
static guint n_drivers;

void
fl_dispatch_set_layer (const FlDispatch *target, gsize size_bytes)
{
  memcpy (&beneath_layer, target, size_bytes);
  is_layer = TRUE;
}

gboolean
fl_dispatch_is_layer (void)
{
  return is_layer;
}

gboolean
fl_dispatch_add_driver (FlDispatch *table, gsize size_bytes)
{
  for (guint i = 0; i < n_drivers; i++)
    if (drivers[i].hooked == table)
      return FALSE;
  if (n_drivers == FL_MAX_DRIVERS)
    return FALSE;
  drivers[n_drivers].hooked = table;
  drivers[n_drivers].size_bytes = size_bytes;
  memcpy (&drivers[n_drivers].original, table, size_bytes);
  n_drivers++;
  return TRUE;
}

void
fl_dispatch_restore_drivers (void)
{
  for (guint i = 0; i < n_drivers; i++)
    memcpy (drivers[i].hooked, &drivers[i].original, drivers[i].size_bytes);
  n_drivers = 0;
}

const FlDispatch *
fl_dispatch_for (const void *object)
{
  for (guint i = 1; i < n_drivers; i++)
    if (object != NULL && drivers[i].hooked == *(const FlDispatch *const *) object)
      return &drivers[i].original;
  return is_layer ? &beneath_layer : &drivers[0].original;
}

cl_int
fl_event_ask_status (cl_event event)
{
  cl_int execution = CL_COMPLETE;
  cl_int status = FL_REAL (clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                           sizeof execution, &execution, NULL);

  return status == CL_SUCCESS ? execution : status;
}
