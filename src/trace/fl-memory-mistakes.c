#include "fl-memory-mistakes.h"

#include "fl-trace-case.h"

/* Each of these limits the work on a trace that does the same a million times. */
#define MOST_CONTENTS_READ 64
#define MOST_OPEN_MAPS 16
#define MOST_HOST_POINTERS 2048

#define WIDEST_NUMBER_BYTES 8

typedef struct {
  const FlTrace *trace;
  GArray *mistakes;
  guint n_contents_read;
  gboolean has_results; /* The host reads or maps something. */
} Search;

/* All uses of one owner's storage are an array of FlMistakeSide, in order. */
static FlMistakeSide
get_entry (GArray *history, guint index)
{
  return g_array_index (history, FlMistakeSide, index);
}

static gboolean
is_launch (FlMistakeSide entry)
{
  return entry.command->launch != NULL;
}

static gboolean
is_read_by_host (FlMistakeSide entry)
{
  return (entry.command->kind == FL_COMMAND_READ || entry.command->kind == FL_COMMAND_MAP) &&
         (entry.use->flags & FL_USE_READS);
}

static void
add (Search *self, FlMistakeKind kind, FlMistakeWeight weight, FlMistakeSide side,
     FlMistakeSide other)
{
  fl_mistakes_add (self->mistakes,
                   (FlMistake){ .kind = kind, .weight = weight, .sides = { side, other } });
}

static void
suspect (Search *self, FlMistakeKind kind, FlMistakeSide side)
{
  add (self, kind, FL_MISTAKE_IS_SUSPECTED, side, (FlMistakeSide){ 0 });
}

static void
check_flags (Search *self, FlMistakeSide entry)
{
  if (!(entry.use->flags & FL_USE_WRITES) && fl_trace_use_is_changed (entry.use))
    suspect (self, FL_MISTAKE_READ_ONLY_WRITTEN, entry);
  if (!(entry.use->flags & FL_USE_READS))
    suspect (self, FL_MISTAKE_WRITE_ONLY_READ, entry);
}

static void
check_maps (Search *self, GArray *history)
{
  g_autoptr (GArray) maps = g_array_new (FALSE, FALSE, sizeof (FlMistakeSide));

  for (guint i = 0; i < history->len; i++) {
    FlMistakeSide entry = get_entry (history, i);

    if (entry.command->kind == FL_COMMAND_MAP && maps->len < MOST_OPEN_MAPS)
      g_array_append_val (maps, entry);
    for (guint j = 0; j < maps->len; j++) {
      FlMistakeSide map = get_entry (maps, j);

      if (entry.command->kind == FL_COMMAND_UNMAP && map.use->begin == entry.use->begin &&
          map.use->end == entry.use->end) {
        g_array_remove_index (maps, j);
        break;
      }
      if (is_launch (entry) && fl_trace_uses_overlap (map.use, entry.use) &&
          !(map.use->flags & FL_USE_HAS_GAPS))
        add (self, FL_MISTAKE_MAPPED_IN_USE, FL_MISTAKE_IS_SUSPECTED, entry, map);
    }
  }
}

/* A launch may have written what was there already, so only its flags can tell that it has not. */
static void
check_first_write (Search *self, GArray *history)
{
  for (guint i = 0; i < history->len; i++) {
    FlMistakeSide entry = get_entry (history, i);

    if (is_launch (entry))
      suspect (self, FL_MISTAKE_UNWRITTEN_INPUT, entry);
    if (entry.use->flags & FL_USE_WRITES)
      return;
  }
}

static void
check_continuity (Search *self, FlMistakeSide earlier, FlMistakeSide later)
{
  gboolean are_same = earlier.use->memory == later.use->memory &&
                      earlier.use->begin == later.use->begin && earlier.use->end == later.use->end;

  if (are_same && earlier.use->after != 0 && later.use->before != 0 &&
      earlier.use->after != later.use->before &&
      !fl_trace_launch_is_disturbed (self->trace, later.command->launch))
    add (self, FL_MISTAKE_CHANGED_UNSEEN, FL_MISTAKE_IS_FINDING, later, earlier);
}

/* The entries after @last are all reads by the host. */
static void
check_result (Search *self, GArray *history, guint last)
{
  FlMistakeSide writer = get_entry (history, last);
  const FlTraceLaunch *launch = writer.command->launch;
  FlMistake mistake = { .kind = FL_MISTAKE_SHORT_READ,
                        .weight = FL_MISTAKE_IS_FINDING,
                        .sides[1] = writer };
  guint64 read_begin = G_MAXUINT64, read_end = 0, begin, end;

  for (guint i = last + 1; i < history->len; i++) {
    FlMistakeSide entry = get_entry (history, i);

    if (is_read_by_host (entry)) {
      mistake.sides[0] = entry;
      read_begin = MIN (read_begin, entry.use->begin);
      read_end = MAX (read_end, entry.use->end);
    }
  }
  if (read_end == 0 || (read_begin <= writer.use->begin && read_end >= writer.use->end) ||
      self->n_contents_read++ >= MOST_CONTENTS_READ)
    return;
  if (!fl_trace_find_changed_bytes (self->trace, launch, writer.use - launch->command.uses, &begin,
                                    &end))
    return;
  /* The upper bytes of the last number are often zeros, as they were before. */
  end = MIN (writer.use->end,
             (end + WIDEST_NUMBER_BYTES - 1) / WIDEST_NUMBER_BYTES * WIDEST_NUMBER_BYTES);
  mistake.sizes[0] = end - MIN (begin, read_begin);
  mistake.sizes[1] = read_end - read_begin;
  /* Launches are rounded up to whole groups, so a little is often left over. */
  if (mistake.sizes[0] > 2 * (guint64) WIDEST_NUMBER_BYTES &&
      mistake.sizes[1] <= mistake.sizes[0] / 4 * 3 && read_begin <= begin && read_end > begin)
    fl_mistakes_add (self->mistakes, mistake);
}

static void
check_last_write (Search *self, GArray *history)
{
  const FlTraceMemory *owner = get_entry (history, 0).use->memory->owner;
  guint last = history->len - 1;
  FlMistakeSide writer;

  while (last > 0 && (is_read_by_host (get_entry (history, last)) ||
                      get_entry (history, last).command->kind == FL_COMMAND_UNMAP))
    last--;
  writer = get_entry (history, last);
  if (!fl_trace_use_is_changed (writer.use) || self->trace->is_cut || self->trace->is_full)
    return;
  if (last + 1 < history->len)
    check_result (self, history, last);
  else if (owner->host_address != 0)
    add (self, FL_MISTAKE_HOST_POINTER_UNMAPPED,
         self->has_results ? FL_MISTAKE_IS_FINDING : FL_MISTAKE_COUNTS, writer,
         (FlMistakeSide){ 0 });
}

static void
check_history (Search *self, const FlTraceMemory *owner, GArray *history)
{
  gboolean changes_only_in_sight =
      !owner->is_foreign && !(owner->flags & FL_MEMORY_USES_HOST_POINTER);
  gboolean was_mapped = FALSE;

  for (guint i = 0; i < history->len; i++) {
    FlMistakeSide entry = get_entry (history, i);

    was_mapped |= entry.command->kind == FL_COMMAND_MAP;
    if (is_launch (entry))
      check_flags (self, entry);
    if (i > 0 && changes_only_in_sight && !was_mapped)
      check_continuity (self, get_entry (history, i - 1), entry);
  }
  if (was_mapped)
    check_maps (self, history);
  if (!fl_trace_memory_is_born_filled (owner))
    check_first_write (self, history);
  check_last_write (self, history);
}

/* The first launch in @history whose id is at least @id; or nothing. */
static FlMistakeSide
find_launch (GArray *history_or_null, guint64 id, gboolean must_change)
{
  for (guint i = 0; history_or_null != NULL && i < history_or_null->len; i++) {
    FlMistakeSide entry = get_entry (history_or_null, i);

    if (is_launch (entry) && entry.command->id >= id &&
        (!must_change || fl_trace_use_is_changed (entry.use)))
      return entry;
  }
  return (FlMistakeSide){ 0 };
}

static FlMistakeSide
find_last_launch_before (GArray *history_or_null, guint64 id)
{
  for (guint i = history_or_null != NULL ? history_or_null->len : 0; i-- > 0;)
    if (is_launch (get_entry (history_or_null, i)) &&
        get_entry (history_or_null, i).command->id < id)
      return get_entry (history_or_null, i);
  return (FlMistakeSide){ 0 };
}

/* While launches were pending, the change may be theirs; that is looked into for a single one. */
static void
check_host_changes (Search *self, GHashTable *histories)
{
  for (guint i = 0; i < self->trace->remarks->len && self->mistakes->len < MOST_HOST_POINTERS;
       i++) {
    const FlTraceRemark *remark = g_ptr_array_index (self->trace->remarks, i);
    FlMistakeSide launch;

    if (remark->kind != FL_REMARK_HOST_POINTER_CHANGED)
      continue;
    launch = find_last_launch_before (g_hash_table_lookup (histories, remark->memory), remark->id);
    if (launch.command != NULL && (remark->number == 0 || remark->number == launch.command->id))
      add (self, FL_MISTAKE_HOST_POINTER_CHANGED,
           remark->number == 0 ? FL_MISTAKE_COUNTS : FL_MISTAKE_IS_SUSPECTED, launch,
           (FlMistakeSide){ 0 });
  }
}

static gboolean
share_host_memory (const FlTraceMemory *earlier, const FlTraceMemory *later)
{
  gboolean live_together = earlier->process == later->process &&
                           (earlier->released_at == 0 || earlier->released_at > later->id);

  return live_together && earlier->host_address < later->host_address + later->size_bytes &&
         later->host_address < earlier->host_address + earlier->size_bytes;
}

static gboolean
check_pair (Search *self, GHashTable *histories, const FlTraceMemory *written,
            const FlTraceMemory *other)
{
  FlMistakeSide writer = find_launch (g_hash_table_lookup (histories, written), other->id, TRUE);
  FlMistakeSide user = { 0 };

  if (writer.command != NULL)
    user = find_launch (g_hash_table_lookup (histories, other), writer.command->id, FALSE);
  if (user.command != NULL)
    add (self, FL_MISTAKE_HOST_POINTER_SHARED, FL_MISTAKE_COUNTS, user, writer);
  return user.command != NULL;
}

static void
check_shared_host_memory (Search *self, GHashTable *histories)
{
  g_autoptr (GPtrArray) earlier = g_ptr_array_new ();

  for (guint i = 0; i < self->trace->memories->len && earlier->len < MOST_HOST_POINTERS; i++) {
    const FlTraceMemory *memory = g_ptr_array_index (self->trace->memories, i);

    if (memory->host_address == 0)
      continue;
    for (guint j = 0; j < earlier->len; j++) {
      if (!share_host_memory (g_ptr_array_index (earlier, j), memory))
        continue;
      if (!check_pair (self, histories, memory, g_ptr_array_index (earlier, j)))
        check_pair (self, histories, g_ptr_array_index (earlier, j), memory);
    }
    g_ptr_array_add (earlier, (gpointer) memory);
  }
}

static void
add_to_histories (GHashTable *histories, const FlTraceCommand *command)
{
  for (guint i = 0; i < command->n_uses; i++) {
    FlMistakeSide entry = { .command = command, .use = &command->uses[i] };
    gpointer owner = (gpointer) entry.use->memory->owner;

    if (!g_hash_table_contains (histories, owner))
      g_hash_table_insert (histories, owner, g_array_new (FALSE, FALSE, sizeof entry));
    g_array_append_val (g_hash_table_lookup (histories, owner), entry);
  }
}

void
fl_trace_find_memory_mistakes (const FlTrace *trace, GArray *mistakes)
{
  g_autoptr (GHashTable) histories =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  Search self = { .trace = trace,
                  .mistakes = mistakes,
                  .has_results = trace->is_cut || trace->is_full };

  for (guint i = 0; i < trace->commands->len; i++) {
    const FlTraceCommand *command = g_ptr_array_index (trace->commands, i);

    self.has_results |= command->kind == FL_COMMAND_READ ||
                        (command->kind == FL_COMMAND_MAP && command->n_uses > 0 &&
                         (command->uses->flags & FL_USE_READS));
    if (command->launch == NULL || command->launch->refusal == 0)
      add_to_histories (histories, command);
  }
  for (guint i = 0; i < trace->memories->len; i++) {
    const FlTraceMemory *memory = g_ptr_array_index (trace->memories, i);

    if (g_hash_table_contains (histories, memory))
      check_history (&self, memory, g_hash_table_lookup (histories, memory));
  }
  check_host_changes (&self, histories);
  check_shared_host_memory (&self, histories);
}
