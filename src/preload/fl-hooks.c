/* The calls that need no hook of their own: each is passed on, and a failure is recorded. Queries
 * have no hook at all, since a program may rightly ask for what is not there. */
#include "fl-hooks.h"

#include "fl-any-call.h"
#include "fl-command-hooks.h"
#include "fl-event-hooks.h"
#include "fl-extension-hooks.h"
#include "fl-kernel-objects.h"
#include "fl-launch-contents.h"
#include "fl-launch-hook.h"
#include "fl-program-hooks.h"
#include "fl-queues.h"
#include "fl-watchdog.h"

typedef struct {
  const char *name;
  gsize offset;                  /* In a dispatch table. */
  guint status;                  /* The argument for it, in a call that returns an object. */
  void (*before) (FlWord first); /* Gets the first argument; may be NULL, like the next. */
  void (*made) (FlWord object);
} Call;

static FlWord
pass_on (const Call *call, FlWord *a)
{
  FL_ENTER_HOOK;
  FlWord result;
  cl_int status;

  if (call->before != NULL)
    call->before (a[0]);
  fl_watchdog_enter (call->name);
  result = fl_call_driver ((const void *) a[0], call->offset, a, call->status, &status);
  fl_watchdog_leave ();
  if (fl_record_status (call->name, status) == CL_SUCCESS && call->made != NULL)
    call->made (result);
  return result;
}

static void
add_memory (FlWord handle)
{
  fl_memory_object_add ((cl_mem) handle, FALSE);
}

static void
add_shared_memory (FlWord handle)
{
  fl_memory_object_add ((cl_mem) handle, TRUE);
}

static void
retain_memory (FlWord handle)
{
  fl_memory_object_count ((cl_mem) handle, 1);
}

static void
release_memory (FlWord handle)
{
  fl_memory_object_count ((cl_mem) handle, -1);
}

static void
add_sampler (FlWord handle)
{
  fl_sampler_add ((cl_sampler) handle);
}

/* Some drivers answer nothing about a queue's events once its context is gone. */
static void
collect (FlWord unused)
{
  fl_launch_contents_collect ();
}

/* clang-format off */
#define CALLS(X) \
  X (clCreateBuffer, .status = 4, .made = add_memory) \
  X (clCreateBufferWithProperties, .status = 5, .made = add_memory) \
  X (clCreateSubBuffer, .status = 4, .made = add_memory) \
  X (clCreateImage, .status = 5, .made = add_memory) \
  X (clCreateImage2D, .status = 7, .made = add_memory) \
  X (clCreateImage3D, .status = 9, .made = add_memory) \
  X (clCreateImageWithProperties, .status = 6, .made = add_memory) \
  X (clCreatePipe, .status = 5, .made = add_memory) \
  X (clCreateFromGLBuffer, .status = 3, .made = add_shared_memory) \
  X (clCreateFromGLTexture, .status = 5, .made = add_shared_memory) \
  X (clRetainMemObject, .before = retain_memory) \
  X (clReleaseMemObject, .before = release_memory) \
  X (clCreateSampler, .status = 4, .made = add_sampler) \
  X (clCreateSamplerWithProperties, .status = 2, .made = add_sampler) \
  X (clFlush, .status = 0) \
  X (clReleaseCommandQueue, .before = collect) \
  X (clReleaseContext, .before = collect) \
  X (clReleaseKernel, .status = 0) \
  X (clReleaseSampler, .status = 0)
/* clang-format on */

#define DEFINE_HOOK(...) FL_DEFINE_HOOK (Call, pass_on, __VA_ARGS__)
CALLS (DEFINE_HOOK)

static const FlHook plain_hooks[] = { CALLS (FL_LIST_HOOK){ 0 } };

void
fl_hooks_install (FlDispatch *table, gsize size_bytes)
{
  static const FlHook *const lists[] = { plain_hooks,     fl_queue_hooks,    fl_program_hooks,
                                         fl_kernel_hooks, fl_launch_hooks,   fl_command_hooks,
                                         fl_event_hooks,  fl_extension_hooks };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const FlHook *hook = lists[i]; hook->function != NULL; hook++)
      if (hook->offset < size_bytes && G_STRUCT_MEMBER (gpointer, table, hook->offset) != NULL)
        G_STRUCT_MEMBER (gpointer, table, hook->offset) = hook->function;
}
