/* The program's commands, and the order that it has given them. A command is incomplete until the
 * program has been told otherwise, however early the device was done: only that order holds on
 * every driver. Any thread may call these, without the recorder's lock unless they say otherwise.
 */
#pragma once

#include "fl-memory-objects.h"
#include "fl-queues.h"

typedef struct {
  FlMemoryObject *object;
  FlUseFlags flags;
  guint64 begin; /* In the bytes of its owner. */
  guint64 end;
} FlObjectUse;

typedef struct _FlQueuedCommand FlQueuedCommand;
struct _FlQueuedCommand {
  FlCommandKind kind;
  const char *call;
  FlQueue *queue;
  GArray *uses;         /* FlObjectUse */
  gboolean follows_all; /* In its queue, even if that is out of order. */
  gboolean is_barrier;
  GArray *wait_list; /* Their ids. */
  guint entered_as;  /* See FlQueue.n_entered; 0 if another thread was in the queue. */

  /* The rest needs the lock. */
  guint64 id;
  GPtrArray *earlier; /* The incomplete commands that it directly follows. */
  gboolean is_gated;  /* Behind a user event, so the host may be ordering it. */
  gboolean is_complete;
  guint64 visit;

  /* Called with the lock once it is complete; may be NULL. */
  void (*on_complete) (gpointer data);
  gpointer data;
};

/* To be followed by the driver's call, and by fl_queued_command_leave(). NULL for a bad queue. */
FlQueuedCommand *fl_queued_command_enter (FlCommandKind kind, const char *call,
                                          cl_command_queue handle);

/* Returns whether another thread has used the queue meanwhile. */
gboolean fl_queued_command_leave (FlQueuedCommand *self);

FlQueuedCommand *fl_queued_command_ref (FlQueuedCommand *self);
void fl_queued_command_unref (FlQueuedCommand *self);

void fl_queued_command_add_use (FlQueuedCommand *self, FlObjectUse use);

/* Needs the lock. */
void fl_queued_command_follow (FlQueuedCommand *self, FlQueuedCommand *earlier);

/* A floating FL_COMMAND_TYPE. */
GVariant *fl_queued_command_describe (const FlQueuedCommand *self);

/* Needs the lock, and an id. Takes its place in the queue, and remarks on what it is not ordered
 * with. @is_blocking says that it has been waited for already. */
void fl_queued_command_add (FlQueuedCommand *self, gboolean is_blocking);

/* Needs the lock. @call has told the program that these are complete, and so is all before them. */
void fl_queued_commands_complete (const char *call, GPtrArray *commands);

/* Needs the lock. */
gboolean fl_queued_command_follows (FlQueuedCommand *self, const FlQueuedCommand *earlier);

/* Whether a command that it does not follow may still be at work on its memory. */
gboolean fl_queued_command_may_race (FlQueuedCommand *self);

/* An empty array that holds references. */
GPtrArray *fl_queued_commands_new (void);

/* Those whose end is that of all the queue's commands. */
GPtrArray *fl_queue_list_latest (FlQueue *queue);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlQueuedCommand, fl_queued_command_unref)
