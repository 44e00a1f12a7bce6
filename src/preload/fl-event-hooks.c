#include "fl-event-hooks.h"

#include "fl-events.h"
#include "fl-launch-contents.h"
#include "fl-watchdog.h"

static void
complete (const char *call, GPtrArray *commands)
{
  g_mutex_lock (&fl_recorder_lock);
  fl_queued_commands_complete (call, commands);
  g_mutex_unlock (&fl_recorder_lock);
  fl_launch_contents_collect ();
}

static cl_int
finish (cl_command_queue queue)
{
  FL_ENTER_HOOK;
  g_autoptr (GPtrArray) latest = fl_queue_list_latest (fl_queue_find (queue));
  cl_int status;

  fl_watchdog_enter ("clFinish");
  status = FL_REAL (clFinish, queue);
  fl_watchdog_leave ();
  complete ("clFinish", latest);
  return fl_record_status ("clFinish", status);
}

static cl_int
wait_for_events (cl_uint count, const cl_event *events)
{
  FL_ENTER_HOOK;
  g_autoptr (GPtrArray) commands = fl_events_list_commands (count, events);
  cl_int status;

  fl_watchdog_enter ("clWaitForEvents");
  status = fl_dispatch_for (count > 0 && events != NULL ? events[0] : NULL)
               ->clWaitForEvents (count, events);
  fl_watchdog_leave ();
  complete ("clWaitForEvents", commands);
  return fl_record_status ("clWaitForEvents", status);
}

static cl_int
get_event_info (cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
  FL_ENTER_HOOK;
  cl_event asked = name == CL_EVENT_COMMAND_TYPE ? fl_event_get_original (event) : event;
  cl_int status = FL_REAL (clGetEventInfo, asked, name, room, value, size);
  gboolean tells_status =
      status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != NULL;

  if (tells_status && *(cl_int *) value <= CL_COMPLETE) {
    g_autoptr (GPtrArray) commands = fl_events_list_commands (1, &event);

    complete ("clGetEventInfo", commands);
  }
  return status;
}

/* Some programs wait for a command by asking for its times until there are any. */
static cl_int
get_profiling_info (cl_event event, cl_profiling_info name, size_t room, void *value, size_t *size)
{
  FL_ENTER_HOOK;
  g_autoptr (GPtrArray) commands = fl_events_list_commands (1, &event);
  const FlQueuedCommand *command = commands->len > 0 ? g_ptr_array_index (commands, 0) : NULL;
  cl_event original = fl_event_get_original (event);
  cl_int status;

  if (command != NULL && command->queue->hides_profiling)
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  status = FL_REAL (clGetEventProfilingInfo, original, name, room, value, size);
  if (status == CL_SUCCESS && command != NULL && fl_event_ask_status (event) == CL_COMPLETE)
    complete ("clGetEventProfilingInfo", commands);
  return status;
}

typedef void (CL_CALLBACK *EventFunc) (cl_event event, cl_int status, void *data);

typedef struct {
  EventFunc func;
  void *data;
  GPtrArray *commands; /* That are complete when it is called. */
} Callback;

static void
callback_free (Callback *self)
{
  g_ptr_array_unref (self->commands);
  g_free (self);
}

static void CL_CALLBACK
on_event (cl_event event, cl_int status, void *data)
{
  Callback *callback = data;

  fl_launch_contents_count_callback (1);
  complete ("clSetEventCallback", callback->commands);
  callback->func (event, status, callback->data);
  fl_launch_contents_count_callback (-1);
  callback_free (callback);
}

static cl_int
set_callback (cl_event event, cl_int awaited, EventFunc func, void *data)
{
  FL_ENTER_HOOK;
  Callback *callback;
  cl_int status;

  if (func == NULL)
    return FL_REAL (clSetEventCallback, event, awaited, func, data);
  callback = g_new (Callback, 1);
  *callback = (Callback){ .func = func, .data = data };
  callback->commands = fl_events_list_commands (awaited == CL_COMPLETE ? 1 : 0, &event);
  status = FL_REAL (clSetEventCallback, event, awaited, on_event, callback);
  if (status != CL_SUCCESS)
    callback_free (callback);
  return fl_record_status ("clSetEventCallback", status);
}

static cl_event
create_user_event (cl_context context, cl_int *status_out)
{
  cl_int status;
  cl_event event = FL_REAL (clCreateUserEvent, context, &status);

  if (event != NULL)
    fl_event_add_user (event);
  fl_set_status (status_out, fl_record_status ("clCreateUserEvent", status));
  return event;
}

static cl_int
set_user_event (cl_event event, cl_int value)
{
  FL_ENTER_HOOK;

  fl_event_set_user (event);
  return fl_record_status ("clSetUserEventStatus", FL_REAL (clSetUserEventStatus, event, value));
}

static cl_int
retain_event (cl_event event)
{
  fl_event_retain (event);
  return fl_record_status ("clRetainEvent", FL_REAL (clRetainEvent, event));
}

static cl_int
release_event (cl_event event)
{
  FL_ENTER_HOOK;

  fl_event_release (event);
  return fl_record_status ("clReleaseEvent", FL_REAL (clReleaseEvent, event));
}

const FlHook fl_event_hooks[] = {
  FL_HOOK (clFinish, finish),
  FL_HOOK (clWaitForEvents, wait_for_events),
  FL_HOOK (clGetEventInfo, get_event_info),
  FL_HOOK (clGetEventProfilingInfo, get_profiling_info),
  FL_HOOK (clSetEventCallback, set_callback),
  FL_HOOK (clCreateUserEvent, create_user_event),
  FL_HOOK (clSetUserEventStatus, set_user_event),
  FL_HOOK (clRetainEvent, retain_event),
  FL_HOOK (clReleaseEvent, release_event),
  { 0 },
};
