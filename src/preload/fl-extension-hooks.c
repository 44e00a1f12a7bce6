#include "fl-extension-hooks.h"

#include "fl-kernel-objects.h"
#include "fl-program-hooks.h"

#define SET_POINTER "clSetKernelArgMemPointerINTEL"
#define CREATE_WITH_IL "clCreateProgramWithILKHR"

/* Each platform has a function of its own. */
static void *
find_function (cl_context context, const char *name)
{
  g_autofree cl_device_id *devices = NULL;
  cl_platform_id platform = NULL;
  size_t size_bytes = 0;

  FL_REAL (clGetContextInfo, context, CL_CONTEXT_DEVICES, 0, NULL, &size_bytes);
  if (size_bytes == 0)
    return NULL;
  devices = g_malloc0 (size_bytes);
  FL_REAL (clGetContextInfo, context, CL_CONTEXT_DEVICES, size_bytes, devices, NULL);
  FL_REAL (clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform,
           NULL);
  return FL_REAL (clGetExtensionFunctionAddressForPlatform, platform, name);
}

/* Unseen, it would leave an earlier argument in its place. */
static cl_int
set_pointer (cl_kernel kernel, cl_uint index, const void *pointer)
{
  cl_int (*real) (cl_kernel, cl_uint, const void *);
  cl_context context = NULL;
  cl_int status;

  FL_REAL (clGetKernelInfo, kernel, CL_KERNEL_CONTEXT, sizeof (cl_context), &context, NULL);
  real = find_function (context, SET_POINTER);
  if (real == NULL)
    return CL_INVALID_KERNEL;
  status = real (kernel, index, pointer);
  if (status == CL_SUCCESS)
    fl_program_kernel_set_pointer (kernel, index);
  return status;
}

static cl_program
create_with_il (cl_context context, const void *module, size_t size_bytes, cl_int *status)
{
  cl_program (*real) (cl_context, const void *, size_t, cl_int *) =
      find_function (context, CREATE_WITH_IL);
  cl_program program;

  if (real == NULL) {
    fl_set_status (status, CL_INVALID_CONTEXT);
    return NULL;
  }
  program = real (context, module, size_bytes, status);
  if (program != NULL)
    fl_program_add_spirv (program, module, size_bytes);
  return program;
}

static void *
get_function (cl_platform_id platform, const char *name)
{
  void *real = FL_REAL (clGetExtensionFunctionAddressForPlatform, platform, name);

  if (real != NULL && g_str_equal (name, SET_POINTER))
    return set_pointer;
  if (real != NULL && g_str_equal (name, CREATE_WITH_IL))
    return create_with_il;
  return real;
}

const FlHook fl_extension_hooks[] = {
  FL_HOOK (clGetExtensionFunctionAddressForPlatform, get_function),
  { 0 },
};
