/* The events that the program holds, and the commands behind them. Any thread may call these,
 * without the recorder's lock. */
#pragma once

#include "fl-queued-command.h"

/* @event is the program's from now on. For a recorded launch it is that of the last read of its
 * outputs, so that nothing which the program orders after the launch can change them first. Then
 * @kernel_event, which is taken over, is the launch's own; otherwise it is NULL. */
void fl_event_add (cl_event event, FlQueuedCommand *command, cl_event kernel_event);

void fl_event_add_user (cl_event event);
void fl_event_set_user (cl_event event);

void fl_event_retain (cl_event event);
void fl_event_release (cl_event event);

/* The event that can tell the command's type and times. */
cl_event fl_event_get_original (cl_event event);

/* The commands of those events that have one. */
GPtrArray *fl_events_list_commands (cl_uint count, const cl_event *events);

void fl_queued_command_wait_for (FlQueuedCommand *self, cl_uint count, const cl_event *events);
