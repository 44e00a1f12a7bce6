#include "fl-cl-launch.h"

#include "fl-cl-device.h"
#include "fl-cl-memory.h"
#include "fl-cl-programs.h"
#include "fl-launch.h"

/* As it is in the request. */
typedef struct {
  guint8 kind;
  guint number;
  const guint8 *value;
  gsize size_bytes;
} Argument;

static cl_mem
find_memory (const Argument *argument, FlOutcome *outcome)
{
  gboolean as_image = (argument->kind & FL_ARGUMENT_AS_IMAGE) != 0;
  FlClMemory *memory;
  guint64 bounds[2];
  cl_mem whole;

  if ((argument->kind & ~FL_ARGUMENT_AS_IMAGE) == FL_ARGUMENT_INPUT)
    memory = fl_cl_memory_find (argument->number, outcome);
  else
    memory = fl_cl_memory_find_to_write (argument->number, outcome);
  if (memory == NULL)
    return NULL;

  whole = as_image ? memory->image : memory->buffer;
  if (whole == NULL)
    fl_cl_refuse (outcome, as_image ? "not an image" : "not a buffer");
  if (whole == NULL || as_image || argument->size_bytes != sizeof bounds)
    return whole;
  memcpy (bounds, argument->value, sizeof bounds);
  return fl_cl_memory_find_part (
      memory, (cl_buffer_region){ .origin = bounds[0], .size = bounds[1] }, outcome);
}

static gboolean
set_sampler (cl_kernel kernel, guint index, const Argument *argument, FlOutcome *outcome)
{
  const guint8 *fields = argument->value;
  cl_sampler sampler;

  if (argument->size_bytes != 3)
    return fl_cl_refuse (outcome, "not a sampler");
  sampler = fl_cl_sampler_find (
      (FlSampler){ .normalized = fields[0], .addressing = fields[1], .filter = fields[2] },
      outcome);
  return sampler != NULL &&
         FL_CL (outcome, clSetKernelArg, kernel, index, sizeof (cl_sampler), &sampler);
}

static gboolean
set_argument (cl_kernel kernel, guint index, GVariant *arguments, FlOutcome *outcome)
{
  g_autoptr (GVariant) bytes = NULL;
  Argument argument;
  cl_mem memory = NULL;

  g_variant_get_child (arguments, index, "(yu@ay)", &argument.kind, &argument.number, &bytes);
  argument.value = g_variant_get_fixed_array (bytes, &argument.size_bytes, 1);
  switch (argument.kind) {
  case FL_ARGUMENT_VALUE:
    return FL_CL (outcome, clSetKernelArg, kernel, index, argument.size_bytes, argument.value);
  case FL_ARGUMENT_LOCAL:
    return FL_CL (outcome, clSetKernelArg, kernel, index, argument.number, NULL);
  case FL_ARGUMENT_SAMPLER:
    return set_sampler (kernel, index, &argument, outcome);
  case FL_ARGUMENT_NULL:
    break;
  default:
    memory = find_memory (&argument, outcome);
    if (memory == NULL)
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

void
fl_cl_launch (GVariant *body, FlPending *pending)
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

  kernel = fl_cl_program_find_kernel (program, name, &pending->outcome);
  if (kernel == NULL)
    return;
  for (guint i = 0; i < g_variant_n_children (arguments); i++)
    if (!set_argument (kernel, i, arguments, &pending->outcome))
      return;
  FL_CL (&pending->outcome, clEnqueueNDRangeKernel, fl_cl_device.queue, kernel, dimensions, offset,
         global_size, local_size[0] > 0 ? local_size : NULL, 0, NULL, &pending->event);
}
