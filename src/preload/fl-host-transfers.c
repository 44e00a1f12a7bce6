#include "fl-host-transfers.h"

#define MOST_TRANSFERS 1024

/* Routines for strings load up to this much around what they are given. A byte so far inside a
 * result is touched by nothing but a use of that. */
#define WIDEST_LOAD_BYTES ((gsize) 128)

typedef struct {
  FlQueuedCommand *command; /* It stays alive until it is complete. */
  FlTransferSpan span;
  guint64 hash;             /* Of the source of a write, or 0. */
  FlWatchpoint *watchpoint; /* On the destination of a read or a map, or NULL. */
} Transfer;

static GQueue transfers = G_QUEUE_INIT;

static gboolean
arrives_in_host (const Transfer *self)
{
  return self->command->kind != FL_COMMAND_WRITE;
}

static gboolean
is_wide (const Transfer *self)
{
  return self->span.solid_bytes >= 2 * WIDEST_LOAD_BYTES;
}

static guint64
hash_source (const Transfer *self)
{
  return fl_host_span_hash (
      (FlHostSpan){ .address = self->span.whole.address, .size_bytes = self->span.solid_bytes });
}

static void
stop_watching (Transfer *self)
{
  if (self->hash != 0 && hash_source (self) != self->hash)
    fl_record_remark (FL_REMARK_SOURCE_CHANGED, self->command->id, 0);
  self->hash = 0;
  if (self->watchpoint != NULL && fl_watchpoint_finish (g_steal_pointer (&self->watchpoint)))
    fl_record_remark (is_wide (self) ? FL_REMARK_USED_EARLY : FL_REMARK_TOUCHED_EARLY,
                      self->command->id, 0);
}

static void
on_complete (gpointer data)
{
  Transfer *self = data;

  stop_watching (self);
  g_queue_remove (&transfers, self);
  g_free (self);
}

void
fl_host_transfers_expect_change (FlHostSpan span)
{
  FL_LOCK_RECORDER;

  for (GList *link = transfers.head; link != NULL; link = link->next) {
    Transfer *transfer = link->data;

    if (!arrives_in_host (transfer) && fl_host_spans_overlap (transfer->span.whole, span))
      stop_watching (transfer);
  }
}

/* Returns whether the source of @write is the destination of an earlier transfer. */
static gboolean
passes_result_on (FlQueuedCommand *write, FlTransferSpan span)
{
  gboolean found = FALSE;

  for (GList *link = transfers.head; link != NULL; link = link->next) {
    const Transfer *read = link->data;
    gboolean are_solid = span.solid_bytes == span.whole.size_bytes &&
                         read->span.solid_bytes == read->span.whole.size_bytes;

    if (!arrives_in_host (read) || !fl_host_spans_overlap (read->span.whole, span.whole))
      continue;
    found = TRUE;
    if (are_solid && !write->is_gated && !fl_queued_command_follows (write, read->command))
      fl_record_remark (FL_REMARK_USED_EARLY, read->command->id, write->id);
  }
  return found;
}

void
fl_host_transfers_add (FlQueuedCommand *command, FlTransferSpan span)
{
  gboolean is_write = command->kind == FL_COMMAND_WRITE;
  gboolean may_change = is_write && passes_result_on (command, span);
  Transfer *self;

  if (command->is_complete || span.solid_bytes == 0 || transfers.length == MOST_TRANSFERS)
    return;
  self = g_new0 (Transfer, 1);
  self->command = command;
  self->span = span;
  /* Behind a user event, the host may still be filling the source, or using an earlier result. */
  if (is_write && !may_change && !command->is_gated &&
      !fl_memory_objects_use_host_span (span.whole))
    self->hash = hash_source (self);
  if (!is_write && !command->is_gated)
    self->watchpoint =
        fl_watchpoint_new (span.whole.address + (is_wide (self) ? WIDEST_LOAD_BYTES : 0));
  command->on_complete = on_complete;
  command->data = self;
  g_queue_push_tail (&transfers, self);
}

gboolean
fl_host_transfers_are_pending (void)
{
  FL_LOCK_RECORDER;

  return transfers.length > 0;
}

void
fl_host_transfers_abandon (void)
{
  FL_LOCK_RECORDER;

  for (GList *link = transfers.head; link != NULL; link = link->next) {
    Transfer *transfer = link->data;

    if (!arrives_in_host (transfer))
      continue;
    stop_watching (transfer);
    fl_record_remark (FL_REMARK_NEVER_AWAITED, transfer->command->id, 0);
  }
}
