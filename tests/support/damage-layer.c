/* An OpenCL layer that puts stripes into one launch's output, beneath the capture library.
 *
 *   DAMAGE_KERNEL    the kernel's name
 *   DAMAGE_ARGUMENT  the index of the buffer or 2-D image
 *   DAMAGE_LAUNCH    which of that kernel's launches, from 1; or 0 for all
 */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

#define STRIPE_BYTES 16
#define PERIOD_BYTES 1024

static cl_mem target;

static int
is_chosen (cl_kernel kernel)
{
  const char *chosen = getenv ("DAMAGE_KERNEL");
  char name[256] = "";

  next->clGetKernelInfo (kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return chosen != NULL && strcmp (name, chosen) == 0;
}

static cl_int
set_argument (cl_kernel kernel, cl_uint index, size_t size_bytes, const void *value)
{
  if (index == layer_get_number ("DAMAGE_ARGUMENT", 0) && size_bytes == sizeof (cl_mem) &&
      value != NULL && is_chosen (kernel))
    memcpy (&target, value, sizeof (cl_mem));
  return next->clSetKernelArg (kernel, index, size_bytes, value);
}

static void
damage (cl_command_queue queue)
{
  unsigned char stripe[STRIPE_BYTES];
  cl_mem_object_type type = 0;
  size_t size_bytes = 0, rows = 0;

  memset (stripe, 0x3f, sizeof stripe);
  next->clFinish (queue);
  next->clGetMemObjectInfo (target, CL_MEM_TYPE, sizeof type, &type, NULL);
  if (type == CL_MEM_OBJECT_BUFFER)
    next->clGetMemObjectInfo (target, CL_MEM_SIZE, sizeof size_bytes, &size_bytes, NULL);
  else
    next->clGetImageInfo (target, CL_IMAGE_HEIGHT, sizeof rows, &rows, NULL);
  for (size_t at = PERIOD_BYTES / 2; at + STRIPE_BYTES <= size_bytes; at += PERIOD_BYTES)
    next->clEnqueueWriteBuffer (queue, target, CL_TRUE, at, STRIPE_BYTES, stripe, 0, NULL, NULL);
  for (size_t y = 0; y < rows; y++)
    next->clEnqueueWriteImage (queue, target, CL_TRUE, (size_t[]){ 8, y, 0 }, (size_t[]){ 1, 1, 1 },
                               0, 0, stripe, 0, NULL, NULL);
}

static cl_int
launch (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
        const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits,
        cl_event *event)
{
  static long count;
  long chosen = layer_get_number ("DAMAGE_LAUNCH", 0);
  cl_int status = next->clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global, local,
                                                n_waits, waits, event);

  if (status == CL_SUCCESS && is_chosen (kernel) && (++count == chosen || chosen == 0))
    damage (queue);
  return status;
}

void
layer_install (struct _cl_icd_dispatch *own)
{
  own->clSetKernelArg = set_argument;
  own->clEnqueueNDRangeKernel = launch;
}
