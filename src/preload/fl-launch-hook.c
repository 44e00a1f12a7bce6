#include "fl-launch-hook.h"

#include "fl-events.h"
#include "fl-launch-arguments.h"
#include "fl-launch-contents.h"
#include "fl-launch-ranges.h"
#include "fl-watchdog.h"

typedef struct {
  const char *call;
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset;
  const size_t *global;
  const size_t *local;
  cl_uint n_waits;
  const cl_event *waits;
  cl_event *event;
} Request;

typedef struct {
  GStrv kernels; /* Empty for all. */
  GArray *ranges;
  gboolean counts_by_kernel;
  guint64 n_launches; /* Of those kernels. */
} Choice;

static const char *
get_setting (const char *name)
{
  return g_getenv (name) != NULL ? g_getenv (name) : "";
}

static gboolean
count_and_choose (FlRecordedKernel *kernel)
{
  static Choice choice;
  FL_LOCK_RECORDER;

  if (choice.kernels == NULL) {
    choice.kernels = g_strsplit (get_setting (FL_CAPTURE_KERNELS), ",", -1);
    choice.ranges = fl_launch_ranges_parse (get_setting (FL_CAPTURE_LAUNCHES), NULL);
    choice.counts_by_kernel = g_getenv (FL_CAPTURE_COUNTS_BY_KERNEL) != NULL;
  }
  if (choice.kernels[0] != NULL &&
      !g_strv_contains ((const char *const *) choice.kernels, kernel->name))
    return FALSE;
  kernel->n_launches++;
  choice.n_launches++;
  return fl_launch_ranges_contain (choice.ranges, choice.counts_by_kernel ? kernel->n_launches
                                                                          : choice.n_launches);
}

static GVariant *
describe_sizes (const Request *request)
{
  GVariantBuilder sizes;

  g_variant_builder_init (&sizes, G_VARIANT_TYPE ("a(ttt)"));
  for (guint i = 0; i < request->dimensions; i++) {
    guint64 local = request->local != NULL ? request->local[i] : 0;
    guint64 offset = request->offset != NULL ? request->offset[i] : 0;

    g_variant_builder_add (&sizes, "(ttt)", (guint64) request->global[i], local, offset);
  }
  return g_variant_builder_end (&sizes);
}

static void
check_host_pointers (const FlQueuedCommand *launch)
{
  FL_LOCK_RECORDER;

  for (guint i = 0; i < launch->uses->len; i++)
    fl_memory_object_check_if_idle (g_array_index (launch->uses, FlObjectUse, i).object->owner);
}

/* Gives @launch its id, which is 0 if the trace is full. Returns whether to record its contents. */
static gboolean
record_launch (FlQueuedCommand *launch, const FlProgramKernel *kernel, const Request *request)
{
  FlLaunchArguments arguments = fl_launch_arguments_take (launch, kernel);
  g_autoptr (GVariant) record = NULL;

  if (!count_and_choose (kernel->recorded))
    arguments.omission = FL_OMISSION_NOT_CHOSEN;
  if (arguments.omission == FL_OMISSION_NONE)
    arguments.omission = fl_launch_contents_find_obstacle (launch);
  record = g_variant_ref_sink (g_variant_new (
      "(*tuu**)", fl_queued_command_describe (launch), kernel->recorded->id, arguments.omission,
      arguments.omitted_argument, describe_sizes (request), arguments.given));
  if (kernel->recorded->id == 0)
    fl_trace_writer_stop (fl_recorder_get_writer ());
  launch->id = fl_record (FL_RECORD_LAUNCH, record);
  fl_launch_contents_note_launch (launch->id);
  if (launch->id == 0)
    fl_recorder_count_unnamed ();
  else
    check_host_pointers (launch);
  return launch->id != 0 && arguments.omission == FL_OMISSION_NONE;
}

static cl_int
pass_on (const Request *request)
{
  cl_int status;

  fl_watchdog_enter (request->call);
  status = FL_REAL (clEnqueueNDRangeKernel, request->queue, request->kernel, request->dimensions,
                    request->offset, request->global, request->local, request->n_waits,
                    request->waits, request->event);
  fl_watchdog_leave ();
  return status;
}

/* Sets @given_event to the event that the program should get, and @kernel_event to the launch's own
 * if that is another. */
static cl_int
pass_on_between_reads (FlQueuedCommand *launch, Request request, cl_event *given_event,
                       cl_event *kernel_event)
{
  FlLaunchContents *contents = fl_launch_contents_begin (launch, request.n_waits, request.waits);
  cl_event inputs_read = fl_launch_contents_get_inputs_event (contents);
  cl_event launched = NULL;
  cl_int status;

  /* The reads have waited for the program's own list. */
  if (inputs_read != NULL) {
    request.n_waits = 1;
    request.waits = &inputs_read;
  }
  request.event = &launched;
  status = pass_on (&request);
  *given_event = fl_launch_contents_end (contents, status == CL_SUCCESS ? launched : NULL);
  if (*given_event != NULL)
    *kernel_event = launched;
  else if (status == CL_SUCCESS)
    *given_event = launched;
  return status;
}

static void
release_event (cl_event event_or_null)
{
  if (event_or_null != NULL)
    FL_REAL (clReleaseEvent, event_or_null);
}

static cl_int
launch_recorded (FlQueuedCommand *launch, const FlProgramKernel *kernel, const Request *request)
{
  cl_event given_event = NULL, kernel_event = NULL;
  cl_int status;

  if (!record_launch (launch, kernel, request)) {
    status = pass_on (request);
  } else {
    status = pass_on_between_reads (launch, *request, &given_event, &kernel_event);
    if (request->event != NULL && status == CL_SUCCESS)
      *request->event = g_steal_pointer (&given_event);
  }
  if (status == CL_SUCCESS && request->event != NULL)
    fl_event_add (*request->event, launch, g_steal_pointer (&kernel_event));
  release_event (given_event);
  release_event (kernel_event);
  return status;
}

static cl_int
enqueue (const Request *request)
{
  FL_ENTER_HOOK;
  FlProgramKernel *kernel = fl_program_kernel_find (request->kernel);
  g_autoptr (FlQueuedCommand) launch = NULL;
  cl_int status;

  if (kernel != NULL && request->global != NULL && request->dimensions >= 1 &&
      request->dimensions <= 3)
    launch = fl_queued_command_enter (FL_COMMAND_LAUNCH, request->call, request->queue);
  if (launch == NULL)
    return fl_record_status (request->call, pass_on (request));

  fl_program_kernel_resolve (kernel, request->kernel);
  fl_queued_command_wait_for (launch, request->n_waits, request->waits);
  status = launch_recorded (launch, kernel, request);
  if (status == CL_SUCCESS) {
    FL_LOCK_RECORDER;

    fl_queued_command_add (launch, FALSE);
  } else {
    fl_record (FL_RECORD_FAILURE, g_variant_new (FL_FAILURE_TYPE, request->call, status,
                                                 (guint64) 0, launch->id, 0, (guint64) 0));
  }
  if (fl_queued_command_leave (launch))
    fl_record_remark (FL_REMARK_INTERLEAVED, launch->id, 0);
  return status;
}

static cl_int
launch_range (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
              const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits,
              cl_event *event)
{
  return enqueue (&(Request){ .call = "clEnqueueNDRangeKernel",
                              .queue = queue,
                              .kernel = kernel,
                              .dimensions = dimensions,
                              .offset = offset,
                              .global = global,
                              .local = local,
                              .n_waits = n_waits,
                              .waits = waits,
                              .event = event });
}

static cl_int
launch_task (cl_command_queue queue, cl_kernel kernel, cl_uint n_waits, const cl_event *waits,
             cl_event *event)
{
  static const size_t one = 1;

  return enqueue (&(Request){ .call = "clEnqueueTask",
                              .queue = queue,
                              .kernel = kernel,
                              .dimensions = 1,
                              .global = &one,
                              .local = &one,
                              .n_waits = n_waits,
                              .waits = waits,
                              .event = event });
}

const FlHook fl_launch_hooks[] = {
  FL_HOOK (clEnqueueNDRangeKernel, launch_range),
  FL_HOOK (clEnqueueTask, launch_task),
  { 0 },
};
