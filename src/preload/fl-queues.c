#include "fl-queues.h"

#include "fl-cl-describe.h"

static GHashTable *queues;  /* cl_command_queue → FlQueue */
static GHashTable *devices; /* cl_device_id → its id. */

static gpointer
look_up (GHashTable *const *table, gconstpointer handle)
{
  FL_LOCK_RECORDER;

  return *table != NULL ? g_hash_table_lookup (*table, handle) : NULL;
}

static void
insert (GHashTable **table, gpointer handle, gpointer value)
{
  FL_LOCK_RECORDER;

  if (*table == NULL)
    *table = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (*table, handle, value);
}

static guint64
record_device (cl_device_id device)
{
  const FlDispatch *driver = fl_dispatch_for (device);
  FlClQueries queries = { .device = driver->clGetDeviceInfo,
                          .platform = driver->clGetPlatformInfo };
  guint64 id = GPOINTER_TO_SIZE (look_up (&devices, device));

  if (id == 0) {
    id = fl_record (FL_RECORD_DEVICE, fl_cl_describe (device, &queries));
    insert (&devices, device, GSIZE_TO_POINTER (id));
  }
  return id;
}

static FlQueue *
add_queue (cl_command_queue handle, gboolean hides_profiling)
{
  cl_command_queue_properties properties = 0;
  cl_device_id device = NULL;
  FlQueue *self;

  if (handle == NULL || FL_REAL (clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE,
                                 sizeof (cl_device_id), &device, NULL) != CL_SUCCESS)
    return NULL;
  FL_REAL (clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
           NULL);
  self = g_new0 (FlQueue, 1);
  self->handle = handle;
  self->is_out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  self->hides_profiling = hides_profiling;
  self->id = fl_record (FL_RECORD_QUEUE, g_variant_new (FL_QUEUE_TYPE, record_device (device),
                                                        self->is_out_of_order));
  insert (&queues, handle, self);
  return self;
}

FlQueue *
fl_queue_find (cl_command_queue handle)
{
  FlQueue *self = look_up (&queues, handle);

  return self != NULL ? self : add_queue (handle, FALSE);
}

/* Every queue is profiled, so that each launch has its time. */
static cl_command_queue
create_queue (cl_context context, cl_device_id device, cl_command_queue_properties properties,
              cl_int *status_out)
{
  cl_int status;
  cl_command_queue queue = FL_REAL (clCreateCommandQueue, context, device,
                                    properties | CL_QUEUE_PROFILING_ENABLE, &status);

  add_queue (queue, !(properties & CL_QUEUE_PROFILING_ENABLE));
  fl_set_status (status_out, fl_record_status ("clCreateCommandQueue", status));
  return queue;
}

static cl_command_queue
create_queue_with_properties (cl_context context, cl_device_id device,
                              const cl_queue_properties *given, cl_int *status_out)
{
  g_autoptr (GArray) properties = g_array_new (TRUE, FALSE, sizeof (cl_queue_properties));
  cl_queue_properties flags[2] = { CL_QUEUE_PROPERTIES, 0 };
  cl_command_queue queue;
  gboolean was_profiled;
  cl_int status;

  for (; given != NULL && given[0] != 0; given += 2) {
    if (given[0] == CL_QUEUE_PROPERTIES)
      flags[1] = given[1];
    else
      g_array_append_vals (properties, given, 2);
  }
  was_profiled = (flags[1] & CL_QUEUE_PROFILING_ENABLE) != 0;
  flags[1] |= CL_QUEUE_PROFILING_ENABLE;
  g_array_append_vals (properties, flags, 2);
  queue = FL_REAL (clCreateCommandQueueWithProperties, context, device,
                   &g_array_index (properties, cl_queue_properties, 0), &status);
  add_queue (queue, !was_profiled);
  fl_set_status (status_out, fl_record_status ("clCreateCommandQueueWithProperties", status));
  return queue;
}

static cl_int
get_queue_info (cl_command_queue handle, cl_command_queue_info name, size_t room, void *value,
                size_t *size)
{
  cl_int status = FL_REAL (clGetCommandQueueInfo, handle, name, room, value, size);
  const FlQueue *self = look_up (&queues, handle);

  if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value != NULL && self != NULL &&
      self->hides_profiling)
    *(cl_command_queue_properties *) value &=
        ~(cl_command_queue_properties) CL_QUEUE_PROFILING_ENABLE;
  return status;
}

const FlHook fl_queue_hooks[] = {
  FL_HOOK (clCreateCommandQueue, create_queue),
  FL_HOOK (clCreateCommandQueueWithProperties, create_queue_with_properties),
  FL_HOOK (clGetCommandQueueInfo, get_queue_info),
  { 0 },
};
