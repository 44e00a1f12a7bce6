/* An OpenCL layer that puts stripes into one launch's output, beneath the capture library.
 *
 *   DAMAGE_KERNEL    the kernel's name
 *   DAMAGE_ARGUMENT  the index of the buffer or 2-D image
 *   DAMAGE_LAUNCH    which of that kernel's launches, from 1; or 0 for all
 */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

#define STRIPE_BYTES 16
#define PERIOD_BYTES 1024

static struct _cl_icd_dispatch own;
static const struct _cl_icd_dispatch *next;
static cl_mem target;

static long
get_setting (const char *name)
{
  const char *text = getenv (name);

  return text != NULL ? strtol (text, NULL, 10) : 0;
}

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
  if (index == get_setting ("DAMAGE_ARGUMENT") && size_bytes == sizeof (cl_mem) && value != NULL &&
      is_chosen (kernel))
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
  long chosen = get_setting ("DAMAGE_LAUNCH");
  cl_int status = next->clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global, local,
                                                n_waits, waits, event);

  if (status == CL_SUCCESS && is_chosen (kernel) && (++count == chosen || chosen == 0))
    damage (queue);
  return status;
}

cl_int
clGetLayerInfo (cl_layer_info param_name, size_t param_value_size, void *param_value,
                size_t *param_value_size_ret)
{
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  if (param_value != NULL)
    *(cl_layer_api_version *) param_value = CL_LAYER_API_VERSION_100;
  if (param_value_size_ret != NULL)
    *param_value_size_ret = sizeof (cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int
clInitLayer (cl_uint num_entries, const struct _cl_icd_dispatch *target_dispatch,
             cl_uint *num_entries_ret, const struct _cl_icd_dispatch **layer_dispatch_ret)
{
  next = target_dispatch;
  own.clSetKernelArg = set_argument;
  own.clEnqueueNDRangeKernel = launch;
  *layer_dispatch_ret = &own;
  *num_entries_ret = sizeof own / sizeof (void *);
  return CL_SUCCESS;
}
