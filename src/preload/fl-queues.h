/* The program's command queues. Any thread may call these, without the recorder's lock. */
#pragma once

#include "fl-recorder.h"

/* It lasts as long as the process. */
typedef struct {
  cl_command_queue handle;
  guint64 id;
  gboolean is_out_of_order;
  gboolean hides_profiling; /* The library has asked for that, and the program has not. */

  /* The rest needs the lock, and is for fl-queued-command.c. */
  GPtrArray *latest; /* Commands that between them come after all that are incomplete. */
  gpointer barrier;  /* The latest, in a queue that is out of order. */
  guint n_entering;  /* Threads that are adding a command. */
  guint n_entered;   /* Commands that have ever begun to be added. */
} FlQueue;

/* NULL if the driver does not know it. */
FlQueue *fl_queue_find (cl_command_queue handle);

extern const FlHook fl_queue_hooks[];
