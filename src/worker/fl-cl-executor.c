/* Does as it is told, and knows nothing of scenarios or of right and wrong results. */
#include "fl-cl-executor.h"

#include "fl-case.h"
#include "fl-cl-pending.h"
#include "fl-cl-query.h"
#include "fl-device-info.h"
#include "fl-icd.h"

typedef struct {
  cl_mem memory;
  guint64 size_bytes;
  GHashTable *parts; /* GBytes of a cl_buffer_region → cl_mem */
} Buffer;

static struct {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  cl_command_queue read_queue;
  /* With memory of its own, a device can send one buffer to the host while it computes the next.
   * Others gain nothing by it, and get one request at a time. */
  gboolean discrete;
  gboolean simulated;
  GHashTable *programs; /* Number → cl_program */
  GHashTable *kernels;  /* "program/name" → cl_kernel */
  GHashTable *buffers;  /* Number → Buffer */
} device;

static void
release_part (gpointer memory)
{
  clReleaseMemObject (memory);
}

static void
buffer_free (gpointer data)
{
  Buffer *buffer = data;

  fl_cl_enter ("clReleaseMemObject");
  g_hash_table_unref (buffer->parts);
  clReleaseMemObject (buffer->memory);
  g_free (buffer);
}

static void
list_devices (GVariant *body, FlPending *pending)
{
  fl_cl_list_devices (&pending->outcome);
}

static void
list_drivers (GVariant *body, FlPending *pending)
{
  g_auto (GStrv) libraries = fl_icd_list_libraries ();

  pending->outcome.answer = g_variant_new_bytestring_array ((const char *const *) libraries, -1);
}

static void
set_up (GVariant *body, FlPending *pending)
{
  g_auto (GStrv) settings = NULL;

  g_variant_get (body, "(^aay)", &settings);
  for (guint i = 0; settings[i] != NULL; i++) {
    g_auto (GStrv) parts = g_strsplit (settings[i], "=", 2);

    if (g_strv_length (parts) == 2)
      g_setenv (parts[0], parts[1], TRUE);
  }
}

static void
open_device (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  g_autoptr (FlDeviceInfo) info = NULL;
  guint platform_index, device_index;
  const char *name;

  g_variant_get (body, "(uu&s)", &platform_index, &device_index, &name);
  device.id = fl_cl_find_device (platform_index, device_index, name, outcome);
  if (device.id == NULL)
    return;
  info = fl_device_info_new (fl_cl_describe_device (device.id));
  device.discrete = !info->shares_host_memory;
  device.simulated = info->type == FL_DEVICE_SIMULATOR;
  device.programs = g_hash_table_new (NULL, NULL);
  device.kernels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  device.buffers = g_hash_table_new_full (NULL, NULL, NULL, buffer_free);

  device.context = FL_CL_CREATE (outcome, clCreateContext, NULL, 1, &device.id, NULL, NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  device.queue = FL_CL_CREATE (outcome, clCreateCommandQueue, device.context, device.id, 0);
  if (outcome->status != CL_SUCCESS)
    return;
  device.read_queue =
      device.discrete ? FL_CL_CREATE (outcome, clCreateCommandQueue, device.context, device.id, 0)
                      : device.queue;
}

static GVariant *
build_log (cl_program program)
{
  g_autofree char *log = NULL;
  size_t size_bytes = 0;

  fl_cl_enter ("clGetProgramBuildInfo");
  clGetProgramBuildInfo (program, device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size_bytes);
  log = g_malloc0 (size_bytes + 1);
  clGetProgramBuildInfo (program, device.id, CL_PROGRAM_BUILD_LOG, size_bytes, log, NULL);
  log[MIN (size_bytes, FL_MAX_MESSAGE_BYTES / 64)] = '\0';
  return g_variant_new_take_string (g_strstrip (g_utf8_make_valid (log, -1)));
}

static void
build (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  const char *source, *options;
  cl_program program;
  guint number;

  g_variant_get (body, "(u^&ay^&ay)", &number, &source, &options);
  if (g_hash_table_contains (device.programs, GUINT_TO_POINTER (number))) {
    fl_cl_refuse (outcome, "program built twice");
    return;
  }
  program = FL_CL_CREATE (outcome, clCreateProgramWithSource, device.context, 1, &source, NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  if (FL_CL (outcome, clBuildProgram, program, 1, &device.id, options, NULL, NULL))
    g_hash_table_insert (device.programs, GUINT_TO_POINTER (number), program);
  outcome->answer = build_log (program);
}

static Buffer *
find_buffer (guint number, FlOutcome *outcome)
{
  Buffer *buffer = g_hash_table_lookup (device.buffers, GUINT_TO_POINTER (number));

  if (buffer == NULL)
    fl_cl_refuse (outcome, "no such buffer");
  return buffer;
}

/* Reads have a queue of their own, so each kind of work must be told to wait for the other. */
static gboolean
order_after (cl_command_queue queue, cl_event event, FlOutcome *outcome)
{
  return event == NULL || FL_CL (outcome, clEnqueueBarrierWithWaitList, queue, 1, &event, NULL);
}

static Buffer *
find_buffer_to_write (guint number, FlOutcome *outcome)
{
  Buffer *buffer = find_buffer (number, outcome);

  return buffer != NULL &&
                 order_after (device.queue, fl_pending_find_newest (buffer->memory), outcome)
             ? buffer
             : NULL;
}

static void
allocate (GVariant *body, FlPending *pending)
{
  Buffer buffer;
  guint number;

  g_variant_get (body, "(ut)", &number, &buffer.size_bytes);
  buffer.memory = FL_CL_CREATE (&pending->outcome, clCreateBuffer, device.context,
                                CL_MEM_READ_WRITE, buffer.size_bytes, NULL);
  if (pending->outcome.status != CL_SUCCESS)
    return;
  buffer.parts = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref,
                                        release_part);
  g_hash_table_insert (device.buffers, GUINT_TO_POINTER (number),
                       g_memdup2 (&buffer, sizeof buffer));
}

static void
release (GVariant *body, FlPending *pending)
{
  guint number;

  g_variant_get (body, "(u)", &number);
  fl_pending_settle_all ();
  g_hash_table_remove (device.buffers, GUINT_TO_POINTER (number));
}

static void
transfer (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  guint64 offset, size_bytes, pool_offset;
  FlSharedBlock *block;
  Buffer *buffer;
  guint number;

  g_variant_get (body, "(uttt)", &number, &offset, &size_bytes, &pool_offset);
  if ((buffer = find_buffer (number, outcome)) == NULL ||
      (block = fl_shared_block_get (pool_offset, size_bytes, outcome)) == NULL)
    return;
  if (device.discrete)
    fl_shared_block_pin (block, device.context);

  if (pending->request == FL_REQUEST_WRITE) {
    if (order_after (device.queue, fl_pending_find_newest (buffer->memory), outcome))
      FL_CL (outcome, clEnqueueWriteBuffer, device.queue, buffer->memory, CL_FALSE, offset,
             size_bytes, block->memory, 0, NULL, &pending->event);
  } else if (fl_shared_block_set_writable (block, TRUE, outcome)) {
    cl_event last_write = fl_pending_find_newest (NULL);

    pending->block = block;
    pending->read_from = buffer->memory;
    FL_CL (outcome, clEnqueueReadBuffer, device.read_queue, buffer->memory, CL_FALSE, offset,
           size_bytes, block->memory, last_write != NULL, last_write != NULL ? &last_write : NULL,
           &pending->event);
  }
}

static void
receive_piece (GVariant *body, FlPending *pending)
{
  g_autoptr (GVariant) bytes = NULL;
  guint64 offset;
  Buffer *buffer;
  guint number;

  g_variant_get (body, "(ut@ay)", &number, &offset, &bytes);
  if ((buffer = find_buffer_to_write (number, &pending->outcome)) != NULL)
    FL_CL (&pending->outcome, clEnqueueWriteBuffer, device.queue, buffer->memory, CL_TRUE, offset,
           g_variant_get_size (bytes), g_variant_get_data (bytes), 0, NULL, NULL);
}

static void
send_piece (GVariant *body, FlPending *pending)
{
  g_autofree void *bytes = NULL;
  guint64 offset, size_bytes;
  Buffer *buffer;
  guint number;

  /* So that a kernel which hangs is blamed, and not this read. */
  fl_pending_settle_all ();
  g_variant_get (body, "(utt)", &number, &offset, &size_bytes);
  size_bytes = MIN (size_bytes, FL_MAX_PIECE_BYTES);
  if ((buffer = find_buffer (number, &pending->outcome)) != NULL &&
      FL_CL (&pending->outcome, clEnqueueReadBuffer, device.queue, buffer->memory, CL_TRUE, offset,
             size_bytes, bytes = g_malloc0 (size_bytes), 0, NULL, NULL))
    pending->outcome.answer = g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size_bytes, 1);
}

/* After a fill, Oclgrind takes all but a few bytes of the buffer for uninitialised for ever. */
static void
fill_by_writing (const Buffer *buffer, const guint8 *pattern, gsize pattern_size,
                 FlOutcome *outcome)
{
  g_autofree guint8 *contents = g_malloc (buffer->size_bytes);

  for (gsize i = 0; i < buffer->size_bytes; i++)
    contents[i] = pattern[i % pattern_size];
  FL_CL (outcome, clEnqueueWriteBuffer, device.queue, buffer->memory, CL_TRUE, 0,
         buffer->size_bytes, contents, 0, NULL, NULL);
}

static void
fill (GVariant *body, FlPending *pending)
{
  g_autoptr (GVariant) bytes = NULL;
  const void *pattern;
  gsize pattern_size;
  Buffer *buffer;
  guint number;

  g_variant_get (body, "(u@ay)", &number, &bytes);
  pattern = g_variant_get_fixed_array (bytes, &pattern_size, 1);
  if ((buffer = find_buffer_to_write (number, &pending->outcome)) == NULL)
    return;
  if (device.simulated && pattern_size > 0)
    fill_by_writing (buffer, pattern, pattern_size, &pending->outcome);
  else
    FL_CL (&pending->outcome, clEnqueueFillBuffer, device.queue, buffer->memory, pattern,
           pattern_size, 0, buffer->size_bytes, 0, NULL, &pending->event);
}

static void
copy (GVariant *body, FlPending *pending)
{
  guint from_number, to_number;
  Buffer *from, *to;

  g_variant_get (body, "(uu)", &from_number, &to_number);
  if ((from = find_buffer (from_number, &pending->outcome)) != NULL &&
      (to = find_buffer_to_write (to_number, &pending->outcome)) != NULL)
    FL_CL (&pending->outcome, clEnqueueCopyBuffer, device.queue, from->memory, to->memory, 0, 0,
           MIN (from->size_bytes, to->size_bytes), 0, NULL, &pending->event);
}

static cl_kernel
find_kernel (guint program_number, const char *name, FlOutcome *outcome)
{
  g_autofree char *key = g_strdup_printf ("%u/%s", program_number, name);
  cl_program program = g_hash_table_lookup (device.programs, GUINT_TO_POINTER (program_number));
  cl_kernel kernel = g_hash_table_lookup (device.kernels, key);

  if (kernel != NULL)
    return kernel;
  if (program == NULL) {
    fl_cl_refuse (outcome, "no such program");
    return NULL;
  }
  kernel = FL_CL_CREATE (outcome, clCreateKernel, program, name);
  if (outcome->status != CL_SUCCESS)
    return NULL;
  g_hash_table_insert (device.kernels, g_steal_pointer (&key), kernel);
  return kernel;
}

static cl_mem
find_part (Buffer *buffer, const guint8 *bounds, FlOutcome *outcome)
{
  cl_buffer_region region = { fl_element_load (FL_ELEMENT_ULONG, bounds, 0),
                              fl_element_load (FL_ELEMENT_ULONG, bounds, 1) };
  g_autoptr (GBytes) key = g_bytes_new (&region, sizeof region);
  cl_mem part = g_hash_table_lookup (buffer->parts, key);

  if (part != NULL)
    return part;
  part = FL_CL_CREATE (outcome, clCreateSubBuffer, buffer->memory, CL_MEM_READ_WRITE,
                       CL_BUFFER_CREATE_TYPE_REGION, &region);
  if (outcome->status != CL_SUCCESS)
    return NULL;
  g_hash_table_insert (buffer->parts, g_steal_pointer (&key), part);
  return part;
}

static gboolean
set_argument (cl_kernel kernel, guint index, GVariant *arguments, FlOutcome *outcome)
{
  g_autoptr (GVariant) bytes = NULL;
  const void *value;
  gsize size_bytes;
  Buffer *buffer;
  cl_mem memory = NULL;
  guint number;
  guint8 kind;

  g_variant_get_child (arguments, index, "(yu@ay)", &kind, &number, &bytes);
  value = g_variant_get_fixed_array (bytes, &size_bytes, 1);
  if (kind == FL_ARGUMENT_VALUE)
    return FL_CL (outcome, clSetKernelArg, kernel, index, size_bytes, value);
  if (kind == FL_ARGUMENT_LOCAL)
    return FL_CL (outcome, clSetKernelArg, kernel, index, number, NULL);

  if (kind != FL_ARGUMENT_NULL) {
    buffer = kind == FL_ARGUMENT_INPUT ? find_buffer (number, outcome)
                                       : find_buffer_to_write (number, outcome);
    if (buffer == NULL ||
        (memory = size_bytes == 2 * sizeof (guint64) ? find_part (buffer, value, outcome)
                                                     : buffer->memory) == NULL)
      return FALSE;
  }
  return FL_CL (outcome, clSetKernelArg, kernel, index, sizeof (cl_mem), &memory);
}

static guint
get_sizes (GVariant *array, size_t sizes[3])
{
  gsize count;
  const guint64 *values = g_variant_get_fixed_array (array, &count, sizeof (guint64));

  for (guint i = 0; i < 3; i++)
    sizes[i] = i < count ? values[i] : 0;
  return MIN (count, 3);
}

static void
launch (GVariant *body, FlPending *pending)
{
  g_autoptr (GVariant) offset_array = NULL;
  g_autoptr (GVariant) global_array = NULL;
  g_autoptr (GVariant) local_array = NULL;
  g_autoptr (GVariant) arguments = NULL;
  size_t offset[3], global_size[3], local_size[3];
  guint program, dimensions;
  cl_kernel kernel;
  const char *name;

  g_variant_get (body, "(u&s@at@at@at@a(yuay))", &program, &name, &offset_array, &global_array,
                 &local_array, &arguments);
  dimensions = get_sizes (global_array, global_size);
  get_sizes (offset_array, offset);
  get_sizes (local_array, local_size);

  if ((kernel = find_kernel (program, name, &pending->outcome)) == NULL)
    return;
  for (guint i = 0; i < g_variant_n_children (arguments); i++)
    if (!set_argument (kernel, i, arguments, &pending->outcome))
      return;
  FL_CL (&pending->outcome, clEnqueueNDRangeKernel, device.queue, kernel, dimensions, offset,
         global_size, local_size[0] > 0 ? local_size : NULL, 0, NULL, &pending->event);
}

static void
describe (GVariant *body, FlPending *pending)
{
  cl_program program;
  guint number;

  g_variant_get (body, "(u)", &number);
  if ((program = g_hash_table_lookup (device.programs, GUINT_TO_POINTER (number))) == NULL)
    fl_cl_refuse (&pending->outcome, "no such program");
  else
    fl_cl_describe_kernels (program, device.id, &pending->outcome);
}

void
fl_execute (FlRequest request, guint32 serial, GVariant *body)
{
  static void (*const handlers[FL_N_REQUESTS]) (GVariant *, FlPending *) = {
    [FL_REQUEST_LIST] = list_devices, [FL_REQUEST_OPEN] = open_device,
    [FL_REQUEST_BUILD] = build,       [FL_REQUEST_ALLOCATE] = allocate,
    [FL_REQUEST_RELEASE] = release,   [FL_REQUEST_WRITE] = transfer,
    [FL_REQUEST_READ] = transfer,     [FL_REQUEST_FILL] = fill,
    [FL_REQUEST_COPY] = copy,         [FL_REQUEST_LAUNCH] = launch,
    [FL_REQUEST_DESCRIBE] = describe, [FL_REQUEST_SEND] = receive_piece,
    [FL_REQUEST_FETCH] = send_piece,  [FL_REQUEST_DRIVERS] = list_drivers,
    [FL_REQUEST_SET_UP] = set_up,
  };
  FlPending pending = { .request = request, .serial = serial };

  fl_cl_serve (serial);
  if (request > FL_REQUEST_OPEN && request < FL_REQUEST_DRIVERS && device.read_queue == NULL)
    fl_cl_refuse (&pending.outcome, "no open device");
  else
    handlers[request](body, &pending);
  if (pending.outcome.status != CL_SUCCESS)
    pending.event = NULL;
  if (pending.event != NULL)
    FL_CL (&pending.outcome, clFlush, pending.read_from ? device.read_queue : device.queue);

  fl_pending_add (&pending);
  if (device.discrete)
    fl_pending_settle_finished ();
  else
    fl_pending_settle_all ();
}
