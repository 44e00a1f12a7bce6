#include "fl-queued-command.h"

#define MOST_RECENT_COMMANDS 16

/* A search that takes longer finds the two ordered, which accuses nobody. */
#define MOST_VISITS 4096

GPtrArray *
fl_queued_commands_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fl_queued_command_unref);
}

FlQueuedCommand *
fl_queued_command_ref (FlQueuedCommand *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
command_clear (gpointer data)
{
  FlQueuedCommand *self = data;

  for (guint i = 0; i < self->uses->len; i++)
    fl_memory_object_unref (g_array_index (self->uses, FlObjectUse, i).object);
  g_array_unref (self->uses);
  g_array_unref (self->wait_list);
  g_ptr_array_unref (self->earlier);
}

void
fl_queued_command_unref (FlQueuedCommand *self)
{
  g_atomic_rc_box_release_full (self, command_clear);
}

void
fl_queued_command_follow (FlQueuedCommand *self, FlQueuedCommand *earlier)
{
  if (earlier == NULL || earlier->is_complete)
    return;
  g_ptr_array_add (self->earlier, fl_queued_command_ref (earlier));
  self->is_gated |= earlier->is_gated;
}

static void
follow_queue (FlQueuedCommand *self)
{
  FlQueue *queue = self->queue;

  if (queue->is_out_of_order && !self->follows_all) {
    fl_queued_command_follow (self, queue->barrier);
    return;
  }
  for (guint i = 0; i < queue->latest->len; i++)
    fl_queued_command_follow (self, g_ptr_array_index (queue->latest, i));
}

FlQueuedCommand *
fl_queued_command_enter (FlCommandKind kind, const char *call, cl_command_queue handle)
{
  FlQueue *queue = fl_queue_find (handle);
  FlQueuedCommand *self;

  if (queue == NULL)
    return NULL;
  self = g_atomic_rc_box_new0 (FlQueuedCommand);
  self->kind = kind;
  self->call = call;
  self->queue = queue;
  self->uses = g_array_new (FALSE, FALSE, sizeof (FlObjectUse));
  self->wait_list = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->earlier = fl_queued_commands_new ();

  g_mutex_lock (&fl_recorder_lock);
  if (queue->latest == NULL)
    queue->latest = fl_queued_commands_new ();
  queue->n_entered++;
  self->entered_as = queue->n_entering++ == 0 ? queue->n_entered : 0;
  follow_queue (self);
  g_mutex_unlock (&fl_recorder_lock);
  return self;
}

gboolean
fl_queued_command_leave (FlQueuedCommand *self)
{
  FL_LOCK_RECORDER;

  self->queue->n_entering--;
  return self->entered_as != self->queue->n_entered;
}

void
fl_queued_command_add_use (FlQueuedCommand *self, FlObjectUse use)
{
  fl_memory_object_ref (use.object);
  g_array_append_val (self->uses, use);
}

GVariant *
fl_queued_command_describe (const FlQueuedCommand *self)
{
  GVariantBuilder uses;

  g_variant_builder_init (&uses, G_VARIANT_TYPE ("a" FL_USE_TYPE));
  for (guint i = 0; i < self->uses->len; i++) {
    const FlObjectUse *use = &g_array_index (self->uses, FlObjectUse, i);

    g_variant_builder_add (&uses, FL_USE_TYPE, use->object->id, use->flags, use->begin, use->end);
  }
  return g_variant_new ("(ust@ata" FL_USE_TYPE ")", self->kind, self->call, self->queue->id,
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, self->wait_list->data,
                                                   self->wait_list->len, sizeof (guint64)),
                        &uses);
}

static gboolean
is_in_turn (const FlQueuedCommand *later, const FlQueuedCommand *earlier)
{
  return later == earlier || (later->queue == earlier->queue && !later->queue->is_out_of_order &&
                              later->id > earlier->id);
}

gboolean
fl_queued_command_follows (FlQueuedCommand *self, const FlQueuedCommand *earlier)
{
  static guint64 visit;
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();
  guint n_visits = 0;

  visit++;
  g_ptr_array_add (waiting, self);
  while (waiting->len > 0) {
    FlQueuedCommand *command = g_ptr_array_steal_index_fast (waiting, waiting->len - 1);

    if (is_in_turn (command, earlier) || ++n_visits == MOST_VISITS)
      return TRUE;
    for (guint i = 0; i < command->earlier->len; i++) {
      FlQueuedCommand *next = g_ptr_array_index (command->earlier, i);

      if (next->visit != visit && next->id >= earlier->id)
        g_ptr_array_add (waiting, next);
      next->visit = visit;
    }
  }
  return FALSE;
}

static gboolean
may_conflict (const FlObjectUse *use, const FlQueuedCommand *other)
{
  for (guint i = 0; i < other->uses->len; i++) {
    const FlObjectUse *others = &g_array_index (other->uses, FlObjectUse, i);

    if (others->object->owner == use->object->owner && use->begin < others->end &&
        others->begin < use->end && ((use->flags | others->flags) & FL_USE_WRITES))
      return TRUE;
  }
  return FALSE;
}

gboolean
fl_queued_command_may_race (FlQueuedCommand *self)
{
  FL_LOCK_RECORDER;

  for (guint i = 0; i < self->uses->len; i++) {
    const FlObjectUse *use = &g_array_index (self->uses, FlObjectUse, i);
    GPtrArray *recent = use->object->owner->recent;

    for (guint j = 0; recent != NULL && j < recent->len; j++)
      if (may_conflict (use, g_ptr_array_index (recent, j)) &&
          !fl_queued_command_follows (self, g_ptr_array_index (recent, j)))
        return TRUE;
  }
  return FALSE;
}

/* The host may hold a gated command back until it has seen the other one end. */
static void
remark_on_order (FlQueuedCommand *self, FlQueuedCommand *other)
{
  if (fl_queued_command_follows (self, other))
    return;
  if (!self->is_gated && !other->is_gated) {
    fl_record_remark (FL_REMARK_UNORDERED, self->id, other->id);
    return;
  }
  if (self->kind == FL_COMMAND_LAUNCH)
    fl_record_remark (FL_REMARK_INTERLEAVED, self->id, 0);
  if (other->kind == FL_COMMAND_LAUNCH)
    fl_record_remark (FL_REMARK_INTERLEAVED, other->id, 0);
}

static void
add_to_owner (FlQueuedCommand *self, const FlObjectUse *use)
{
  FlMemoryObject *owner = use->object->owner;

  if (owner->recent == NULL)
    owner->recent = g_ptr_array_new ();
  for (guint i = 0; i < owner->recent->len; i++) {
    FlQueuedCommand *other = g_ptr_array_index (owner->recent, i);

    if (other != self && may_conflict (use, other))
      remark_on_order (self, other);
  }
  if (owner->recent->len == MOST_RECENT_COMMANDS)
    g_ptr_array_remove_index (owner->recent, 0);
  g_ptr_array_add (owner->recent, self);
  fl_memory_object_begin_command (owner, self->kind == FL_COMMAND_LAUNCH ? self->id : 0);
}

static void
drop_complete (GPtrArray *commands)
{
  for (guint i = commands->len; i-- > 0;)
    if (((FlQueuedCommand *) g_ptr_array_index (commands, i))->is_complete)
      g_ptr_array_remove_index_fast (commands, i);
}

static void
take_place_in_queue (FlQueuedCommand *self)
{
  FlQueue *queue = self->queue;
  gboolean is_time_to_prune = (queue->latest->len & (queue->latest->len - 1)) == 0;

  follow_queue (self);
  if (!queue->is_out_of_order || self->follows_all)
    g_ptr_array_set_size (queue->latest, 0);
  else if (is_time_to_prune)
    drop_complete (queue->latest);
  g_ptr_array_add (queue->latest, fl_queued_command_ref (self));
  if (self->is_barrier) {
    g_clear_pointer (&queue->barrier, fl_queued_command_unref);
    queue->barrier = fl_queued_command_ref (self);
  }
}

/* Until it is complete, a command is kept alive by its queue or by those that follow it. */
void
fl_queued_command_add (FlQueuedCommand *self, gboolean is_blocking)
{
  g_autoptr (GPtrArray) itself = g_ptr_array_new ();

  /* A blocking command says nothing of what other threads have queued while it waited. */
  if (!is_blocking)
    take_place_in_queue (self);
  for (guint i = 0; i < self->uses->len; i++)
    add_to_owner (self, &g_array_index (self->uses, FlObjectUse, i));
  if (is_blocking) {
    g_ptr_array_add (itself, self);
    fl_queued_commands_complete (self->call, itself);
  }
}

static void
complete (FlQueuedCommand *self)
{
  self->is_complete = TRUE;
  for (guint i = 0; i < self->uses->len; i++) {
    FlMemoryObject *owner = g_array_index (self->uses, FlObjectUse, i).object->owner;

    g_ptr_array_remove (owner->recent, self);
    fl_memory_object_end_command (owner);
  }
  if (self->on_complete != NULL)
    self->on_complete (self->data);
}

/* A queue may hold a million commands in a chain, so this does not recurse. */
void
fl_queued_commands_complete (const char *call, GPtrArray *commands)
{
  g_autoptr (GPtrArray) waiting = fl_queued_commands_new ();
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < commands->len; i++)
    g_ptr_array_add (waiting, fl_queued_command_ref (g_ptr_array_index (commands, i)));
  while (waiting->len > 0) {
    g_autoptr (FlQueuedCommand) command = g_ptr_array_steal_index_fast (waiting, waiting->len - 1);

    if (command->is_complete)
      continue;
    complete (command);
    g_array_append_val (ids, command->id);
    g_ptr_array_extend_and_steal (waiting, g_steal_pointer (&command->earlier));
    command->earlier = fl_queued_commands_new ();
  }
  if (ids->len > 0)
    fl_record (FL_RECORD_WAIT,
               g_variant_new ("(s@at)", call,
                              g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, ids->data, ids->len,
                                                         sizeof (guint64))));
}

GPtrArray *
fl_queue_list_latest (FlQueue *queue)
{
  FL_LOCK_RECORDER;
  GPtrArray *latest = fl_queued_commands_new ();

  for (guint i = 0; queue != NULL && queue->latest != NULL && i < queue->latest->len; i++)
    g_ptr_array_add (latest, fl_queued_command_ref (g_ptr_array_index (queue->latest, i)));
  return latest;
}
