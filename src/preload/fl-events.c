#include "fl-events.h"

typedef struct {
  FlQueuedCommand *command; /* NULL for a user event. */
  cl_event kernel_event;
  gboolean is_set; /* Of a user event. */
  guint n_references;
} Event;

static void
event_free (gpointer data)
{
  Event *self = data;

  g_clear_pointer (&self->command, fl_queued_command_unref);
  g_free (self);
}

static GHashTable *
get_events (void)
{
  static GHashTable *events;

  if (events == NULL)
    events = g_hash_table_new_full (NULL, NULL, NULL, event_free);
  return events;
}

void
fl_event_add (cl_event event, FlQueuedCommand *command, cl_event kernel_event)
{
  FL_LOCK_RECORDER;
  Event *self = g_new (Event, 1);

  *self = (Event){ .kernel_event = kernel_event, .n_references = 1 };
  if (command != NULL)
    self->command = fl_queued_command_ref (command);
  g_hash_table_insert (get_events (), event, self);
}

void
fl_event_add_user (cl_event event)
{
  fl_event_add (event, NULL, NULL);
}

void
fl_event_set_user (cl_event event)
{
  FL_LOCK_RECORDER;
  Event *self = g_hash_table_lookup (get_events (), event);

  if (self != NULL)
    self->is_set = TRUE;
}

void
fl_event_retain (cl_event event)
{
  FL_LOCK_RECORDER;
  Event *self = g_hash_table_lookup (get_events (), event);

  if (self != NULL)
    self->n_references++;
}

/* Returns a kernel's event that is no longer needed, or NULL. */
static cl_event
drop_reference (cl_event event)
{
  FL_LOCK_RECORDER;
  Event *self = g_hash_table_lookup (get_events (), event);
  cl_event kernel_event;

  if (self == NULL || --self->n_references > 0)
    return NULL;
  kernel_event = self->kernel_event;
  g_hash_table_remove (get_events (), event);
  return kernel_event;
}

void
fl_event_release (cl_event event)
{
  cl_event kernel_event = drop_reference (event);

  if (kernel_event != NULL)
    FL_REAL (clReleaseEvent, kernel_event);
}

cl_event
fl_event_get_original (cl_event event)
{
  FL_LOCK_RECORDER;
  const Event *self = g_hash_table_lookup (get_events (), event);

  return self != NULL && self->kernel_event != NULL ? self->kernel_event : event;
}

GPtrArray *
fl_events_list_commands (cl_uint count, const cl_event *events)
{
  FL_LOCK_RECORDER;
  GPtrArray *commands = fl_queued_commands_new ();

  for (guint i = 0; events != NULL && i < count; i++) {
    const Event *event = g_hash_table_lookup (get_events (), events[i]);

    if (event != NULL && event->command != NULL)
      g_ptr_array_add (commands, fl_queued_command_ref (event->command));
  }
  return commands;
}

/* An event from an extension may stand for anything, just as a user event may. */
void
fl_queued_command_wait_for (FlQueuedCommand *self, cl_uint count, const cl_event *events)
{
  FL_LOCK_RECORDER;

  for (guint i = 0; events != NULL && i < count; i++) {
    const Event *event = g_hash_table_lookup (get_events (), events[i]);

    if (event == NULL || event->command == NULL) {
      self->is_gated |= event == NULL || !event->is_set;
      continue;
    }
    fl_queued_command_follow (self, event->command);
    g_array_append_val (self->wait_list, event->command->id);
  }
}
