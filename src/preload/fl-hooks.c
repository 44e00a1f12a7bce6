/* Every hook passes its call on, and reports an error. A few also take notes. */
#include "fl-hooks.h"

#include "fl-events.h"
#include "fl-launch-hook.h"
#include "fl-objects.h"

#include <stdint.h>

/* Each argument of OpenCL is an integer or a pointer. On the 64-bit systems that this library is
 * built for, one hook with the most arguments of any call can therefore stand in for all. */
#define MAX_ARGUMENTS 14
typedef uintptr_t Word;
#define PARAMETERS                                                                                 \
  Word a0, Word a1, Word a2, Word a3, Word a4, Word a5, Word a6, Word a7, Word a8, Word a9,        \
      Word a10, Word a11, Word a12, Word a13
#define ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13
G_STATIC_ASSERT (sizeof (Word) == sizeof (cl_ulong));

typedef struct {
  const char *name;
  gsize offset;          /* In a dispatch table. */
  guint status_argument; /* Where a call that returns an object stores its status; or 0. */
  void (*note) (const Word *arguments, Word result); /* After a success; may be NULL. */
  gboolean may_wait;
} Call;

/* Its first argument names the driver, except in these three. */
static const void *
find_object (const Call *call, const Word *arguments)
{
  const cl_context_properties *properties = (const cl_context_properties *) arguments[0];

  if (call->offset == offsetof (FlDispatch, clWaitForEvents))
    return (cl_uint) arguments[0] > 0 && arguments[1] != 0 ? *(void **) arguments[1] : NULL;
  if (call->offset == offsetof (FlDispatch, clCreateContext))
    return (cl_uint) arguments[1] > 0 && arguments[2] != 0 ? *(void **) arguments[2] : NULL;
  if (call->offset != offsetof (FlDispatch, clCreateContextFromType))
    return (const void *) arguments[0];
  while (properties != NULL && properties[0] != 0 && properties[0] != CL_CONTEXT_PLATFORM)
    properties += 2;
  return properties != NULL && properties[0] != 0 ? (const void *) properties[1] : NULL;
}

static Word
pass_on (const Call *call, Word *a)
{
  Word (*real) (PARAMETERS) =
      G_STRUCT_MEMBER (gpointer, fl_dispatch_for (find_object (call, a)), call->offset);
  cl_int unwanted = CL_SUCCESS, status;
  Word result;

  if (call->status_argument > 0 && a[call->status_argument] == 0)
    a[call->status_argument] = (Word) &unwanted;
  if (call->may_wait)
    fl_watchdog_enter (call->name);
  result =
      real (a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
  if (call->may_wait)
    fl_watchdog_leave ();

  status = call->status_argument > 0 ? *(cl_int *) a[call->status_argument] : (cl_int) result;
  if (fl_event_check (call->name, status) == CL_SUCCESS && call->note != NULL)
    call->note (a, result);
  return result;
}

static void
note_buffer (const Word *arguments, Word result)
{
  fl_objects_add_memory ((cl_mem) result, NULL,
                         (arguments[1] & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0);
}

static void
note_buffer_with_properties (const Word *arguments, Word result)
{
  note_buffer (arguments + 1, result);
}

static void
note_sub_buffer (const Word *arguments, Word result)
{
  fl_objects_add_memory ((cl_mem) result, (cl_mem) arguments[0], FALSE);
}

/* Images, pipes and whatever is shared with graphics. */
static void
note_other_memory (const Word *arguments, Word result)
{
  fl_objects_add_memory ((cl_mem) result, NULL, TRUE);
}

static void
note_write (const Word *arguments, Word result)
{
  fl_objects_write ((cl_mem) arguments[1]);
}

static void
note_copy (const Word *arguments, Word result)
{
  fl_objects_write ((cl_mem) arguments[2]);
}

static void
note_map (const Word *arguments, Word result)
{
  if (arguments[3] != CL_MAP_READ)
    fl_objects_write ((cl_mem) arguments[1]);
}

static void
note_sampler (const Word *arguments, Word result)
{
  fl_objects_add_sampler ((cl_sampler) result);
}

static void
note_kernel (const Word *arguments, Word result)
{
  fl_objects_add_kernel ((cl_kernel) result, NULL);
}

static void
note_clone (const Word *arguments, Word result)
{
  fl_objects_add_kernel ((cl_kernel) result, (cl_kernel) arguments[0]);
}

static void
note_kernels (const Word *arguments, Word result)
{
  size_t count = 0;

  FL_REAL (clGetProgramInfo, (cl_program) arguments[0], CL_PROGRAM_NUM_KERNELS, sizeof count,
           &count, NULL);
  for (guint i = 0; arguments[2] != 0 && i < MIN (count, (cl_uint) arguments[1]); i++)
    fl_objects_add_kernel (((cl_kernel *) arguments[2])[i], NULL);
}

static void
note_argument (const Word *arguments, Word result)
{
  fl_objects_set_argument ((cl_kernel) arguments[0], arguments[1],
                           arguments[3] != 0 ? FL_GIVEN_BYTES : FL_GIVEN_LOCAL, arguments[2],
                           (const void *) arguments[3]);
}

static void
note_svm_argument (const Word *arguments, Word result)
{
  fl_objects_set_argument ((cl_kernel) arguments[0], arguments[1], FL_GIVEN_SVM, 0, NULL);
}

static void
note_user_event (const Word *arguments, Word result)
{
  fl_objects_count_user_events (1);
}

static void
note_user_event_set (const Word *arguments, Word result)
{
  fl_objects_count_user_events (-1);
}

/* Each call with the fields of its Call, from the status argument on. */
/* clang-format off */
#define CALLS(X) \
  X (clBuildProgram, 0) \
  X (clCloneKernel, 1, note_clone) \
  X (clCompileProgram, 0) \
  X (clCreateBuffer, 4, note_buffer) \
  X (clCreateBufferWithProperties, 5, note_buffer_with_properties) \
  X (clCreateCommandQueue, 3) \
  X (clCreateCommandQueueWithProperties, 3) \
  X (clCreateContext, 5) \
  X (clCreateContextFromType, 4) \
  X (clCreateFromGLBuffer, 3, note_other_memory) \
  X (clCreateFromGLTexture, 5, note_other_memory) \
  X (clCreateImage, 5, note_other_memory) \
  X (clCreateImage2D, 7, note_other_memory) \
  X (clCreateImage3D, 9, note_other_memory) \
  X (clCreateImageWithProperties, 6, note_other_memory) \
  X (clCreateKernel, 2, note_kernel) \
  X (clCreateKernelsInProgram, 0, note_kernels) \
  X (clCreatePipe, 5, note_other_memory) \
  X (clCreateProgramWithBinary, 6) \
  X (clCreateProgramWithBuiltInKernels, 4) \
  X (clCreateProgramWithIL, 3) \
  X (clCreateProgramWithSource, 4) \
  X (clCreateSampler, 4, note_sampler) \
  X (clCreateSamplerWithProperties, 2, note_sampler) \
  X (clCreateSubBuffer, 4, note_sub_buffer) \
  X (clCreateSubDevices, 0) \
  X (clCreateUserEvent, 1, note_user_event) \
  X (clEnqueueAcquireGLObjects, 0) \
  X (clEnqueueBarrier, 0) \
  X (clEnqueueBarrierWithWaitList, 0) \
  X (clEnqueueCopyBuffer, 0, note_copy) \
  X (clEnqueueCopyBufferRect, 0, note_copy) \
  X (clEnqueueCopyBufferToImage, 0) \
  X (clEnqueueCopyImage, 0) \
  X (clEnqueueCopyImageToBuffer, 0, note_copy) \
  X (clEnqueueFillBuffer, 0, note_write) \
  X (clEnqueueFillImage, 0) \
  X (clEnqueueMapBuffer, 9, note_map, TRUE) \
  X (clEnqueueMapImage, 11, NULL, TRUE) \
  X (clEnqueueMarker, 0) \
  X (clEnqueueMarkerWithWaitList, 0) \
  X (clEnqueueMigrateMemObjects, 0) \
  X (clEnqueueNativeKernel, 0) \
  X (clEnqueueReadBuffer, 0, NULL, TRUE) \
  X (clEnqueueReadBufferRect, 0, NULL, TRUE) \
  X (clEnqueueReadImage, 0, NULL, TRUE) \
  X (clEnqueueReleaseGLObjects, 0) \
  X (clEnqueueSVMFree, 0) \
  X (clEnqueueSVMMap, 0, NULL, TRUE) \
  X (clEnqueueSVMMemFill, 0) \
  X (clEnqueueSVMMemcpy, 0, NULL, TRUE) \
  X (clEnqueueSVMUnmap, 0) \
  X (clEnqueueUnmapMemObject, 0) \
  X (clEnqueueWaitForEvents, 0) \
  X (clEnqueueWriteBuffer, 0, note_write, TRUE) \
  X (clEnqueueWriteBufferRect, 0, note_write, TRUE) \
  X (clEnqueueWriteImage, 0, NULL, TRUE) \
  X (clFinish, 0, NULL, TRUE) \
  X (clFlush, 0, NULL, TRUE) \
  X (clGetCommandQueueInfo, 0) \
  X (clGetContextInfo, 0) \
  X (clGetDeviceIDs, 0) \
  X (clGetDeviceInfo, 0) \
  X (clGetEventInfo, 0) \
  X (clGetEventProfilingInfo, 0) \
  X (clGetImageInfo, 0) \
  X (clGetKernelArgInfo, 0) \
  X (clGetKernelInfo, 0) \
  X (clGetKernelSubGroupInfoKHR, 0) \
  X (clGetKernelWorkGroupInfo, 0) \
  X (clGetMemObjectInfo, 0) \
  X (clGetPlatformInfo, 0) \
  X (clGetProgramBuildInfo, 0) \
  X (clGetProgramInfo, 0) \
  X (clGetSamplerInfo, 0) \
  X (clGetSupportedImageFormats, 0) \
  X (clLinkProgram, 8) \
  X (clReleaseCommandQueue, 0, NULL, TRUE) \
  X (clReleaseContext, 0) \
  X (clReleaseDevice, 0) \
  X (clReleaseEvent, 0) \
  X (clReleaseKernel, 0) \
  X (clReleaseMemObject, 0) \
  X (clReleaseProgram, 0) \
  X (clReleaseSampler, 0) \
  X (clRetainCommandQueue, 0) \
  X (clRetainContext, 0) \
  X (clRetainDevice, 0) \
  X (clRetainEvent, 0) \
  X (clRetainKernel, 0) \
  X (clRetainMemObject, 0) \
  X (clRetainProgram, 0) \
  X (clRetainSampler, 0) \
  X (clSetEventCallback, 0) \
  X (clSetKernelArg, 0, note_argument) \
  X (clSetKernelArgSVMPointer, 0, note_svm_argument) \
  X (clSetKernelExecInfo, 0) \
  X (clSetMemObjectDestructorCallback, 0) \
  X (clSetUserEventStatus, 0, note_user_event_set) \
  X (clWaitForEvents, 0, NULL, TRUE)
/* clang-format on */

#define DEFINE_HOOK(function, ...)                                                                 \
  static Word hook_##function (PARAMETERS)                                                         \
  {                                                                                                \
    static const Call call = { #function, offsetof (FlDispatch, function), __VA_ARGS__ };          \
    return pass_on (&call, (Word[MAX_ARGUMENTS]){ ARGUMENTS });                                    \
  }

CALLS (DEFINE_HOOK)

void
fl_hooks_install (FlDispatch *table, gsize size_bytes)
{
#define LIST_HOOK(function, ...) { offsetof (FlDispatch, function), hook_##function },
  static const struct {
    gsize offset;
    void *hook;
  } hooks[] = { { offsetof (FlDispatch, clEnqueueNDRangeKernel), fl_hook_launch },
                { offsetof (FlDispatch, clEnqueueTask), fl_hook_task },
                CALLS (LIST_HOOK) };

  for (guint i = 0; i < G_N_ELEMENTS (hooks); i++)
    if (hooks[i].offset < size_bytes && G_STRUCT_MEMBER (gpointer, table, hooks[i].offset) != NULL)
      G_STRUCT_MEMBER (gpointer, table, hooks[i].offset) = hooks[i].hook;
}
