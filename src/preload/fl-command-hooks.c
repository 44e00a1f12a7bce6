#include "fl-command-hooks.h"

#include "fl-command-uses.h"
#include "fl-events.h"
#include "fl-launch-contents.h"
#include "fl-watchdog.h"

/* The numbers are those of arguments, and 0 where the call has no such argument. */
typedef struct {
  const char *name;
  gsize offset;
  guint waits; /* The length of the wait list, which follows it. */
  guint event;
  FlCommandKind kind;
  FlDescribeFunc *describe; /* May be NULL. */
  guint blocking;
  guint status;
  gboolean is_marker; /* Without a wait list, it follows all. */
  gboolean is_barrier;
} Call;

static gboolean
changes_host_memory (FlCommandKind kind)
{
  return kind == FL_COMMAND_READ || kind == FL_COMMAND_MAP || kind == FL_COMMAND_UNMAP;
}

static void
add_command (FlQueuedCommand *command, FlTransferSpan span, gboolean is_blocking)
{
  FL_LOCK_RECORDER;

  command->id = fl_record (FL_RECORD_COMMAND, fl_queued_command_describe (command));
  if (command->kind == FL_COMMAND_MAP)
    fl_command_add_mapping (command, span.whole);
  fl_queued_command_add (command, is_blocking);
  fl_host_transfers_add (command, span);
}

static FlWord
enqueue (const Call *call, FlWord *a)
{
  FL_ENTER_HOOK;
  g_autoptr (FlQueuedCommand) command =
      fl_queued_command_enter (call->kind, call->name, (cl_command_queue) a[0]);
  gboolean is_blocking = call->blocking > 0 && (cl_bool) a[call->blocking];
  cl_uint n_waits = call->waits > 0 ? (cl_uint) a[call->waits] : 0;
  FlTransferSpan span = { 0 };
  FlWord result;
  cl_int status;

  if (command == NULL)
    return fl_call_driver ((const void *) a[0], call->offset, a, call->status, &status);
  command->follows_all = (call->is_marker || call->is_barrier) && n_waits == 0;
  command->is_barrier = call->is_barrier;
  fl_queued_command_wait_for (command, n_waits, (const cl_event *) a[call->waits + 1]);
  if (call->describe != NULL)
    span = call->describe (command, a);
  if (changes_host_memory (call->kind))
    fl_host_transfers_expect_change (span.whole);

  fl_watchdog_enter (call->name);
  result = fl_call_driver ((const void *) a[0], call->offset, a, call->status, &status);
  fl_watchdog_leave ();
  if (call->kind == FL_COMMAND_MAP)
    span.whole.address = result;
  if (fl_record_status (call->name, status) == CL_SUCCESS) {
    add_command (command, span, is_blocking);
    if (call->event > 0 && a[call->event] != 0)
      fl_event_add (*(cl_event *) a[call->event], command, NULL);
  }
  fl_queued_command_leave (command);
  if (is_blocking)
    fl_launch_contents_collect ();
  return result;
}

/* Most calls end with a wait list and an event. */
#define WAITS_AT(number) .waits = (number), .event = (number) + 2
#define IS(command_kind, function)                                                                 \
  .kind = FL_COMMAND_##command_kind, .describe = fl_describe_##function

/* clang-format off */
#define CALLS(X) \
  X (clEnqueueReadBuffer, WAITS_AT (6), IS (READ, buffer_transfer), .blocking = 2) \
  X (clEnqueueReadBufferRect, WAITS_AT (11), IS (READ, rectangle_transfer), .blocking = 2) \
  X (clEnqueueReadImage, WAITS_AT (8), IS (READ, image_transfer), .blocking = 2) \
  X (clEnqueueWriteBuffer, WAITS_AT (6), IS (WRITE, buffer_transfer), .blocking = 2) \
  X (clEnqueueWriteBufferRect, WAITS_AT (11), IS (WRITE, rectangle_transfer), .blocking = 2) \
  X (clEnqueueWriteImage, WAITS_AT (8), IS (WRITE, image_transfer), .blocking = 2) \
  X (clEnqueueCopyBuffer, WAITS_AT (6), IS (COPY, buffer_copy)) \
  X (clEnqueueCopyBufferRect, WAITS_AT (10), IS (COPY, rectangle_copy)) \
  X (clEnqueueCopyImage, WAITS_AT (6), IS (COPY, image_copy)) \
  X (clEnqueueCopyBufferToImage, WAITS_AT (6), IS (COPY, copy_to_image)) \
  X (clEnqueueCopyImageToBuffer, WAITS_AT (6), IS (COPY, copy_from_image)) \
  X (clEnqueueFillBuffer, WAITS_AT (6), IS (COPY, buffer_fill)) \
  X (clEnqueueFillImage, WAITS_AT (5), IS (COPY, image_fill)) \
  X (clEnqueueNativeKernel, WAITS_AT (7), IS (COPY, native_kernel)) \
  X (clEnqueueAcquireGLObjects, WAITS_AT (3), IS (COPY, object_list)) \
  X (clEnqueueReleaseGLObjects, WAITS_AT (3), IS (COPY, object_list)) \
  X (clEnqueueMapBuffer, WAITS_AT (6), IS (MAP, buffer_map), .blocking = 2, .status = 9) \
  X (clEnqueueMapImage, WAITS_AT (8), IS (MAP, image_map), .blocking = 2, .status = 11) \
  X (clEnqueueUnmapMemObject, WAITS_AT (3), IS (UNMAP, unmap)) \
  X (clEnqueueMigrateMemObjects, WAITS_AT (4)) \
  X (clEnqueueMarker, .event = 1, .is_marker = TRUE) \
  X (clEnqueueMarkerWithWaitList, WAITS_AT (1), .is_marker = TRUE) \
  X (clEnqueueBarrier, .is_barrier = TRUE) \
  X (clEnqueueBarrierWithWaitList, WAITS_AT (1), .is_barrier = TRUE) \
  X (clEnqueueWaitForEvents, .waits = 1, .is_barrier = TRUE) \
  X (clEnqueueSVMFree, WAITS_AT (5)) \
  X (clEnqueueSVMMap, WAITS_AT (5), .blocking = 1) \
  X (clEnqueueSVMMemFill, WAITS_AT (5)) \
  X (clEnqueueSVMMemcpy, WAITS_AT (5), .blocking = 1) \
  X (clEnqueueSVMMigrateMem, WAITS_AT (5)) \
  X (clEnqueueSVMUnmap, WAITS_AT (2))
/* clang-format on */

#define DEFINE_HOOK(...) FL_DEFINE_HOOK (Call, enqueue, __VA_ARGS__)
CALLS (DEFINE_HOOK)

const FlHook fl_command_hooks[] = { CALLS (FL_LIST_HOOK){ 0 } };
