#include "fl-trace.h"

#include "fl-trace-records.h"

gboolean
fl_path_is_trace (const char *path)
{
  FlTraceFile file;
  gboolean is_trace;

  if (g_str_has_suffix (path, ".trace"))
    return TRUE;
  /* To open a pipe would use up its writer. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  is_trace = fl_trace_file_open (&file, path, NULL);
  fl_trace_file_close (&file);
  return is_trace;
}

static void
trace_clear (gpointer data)
{
  FlTrace *self = data;

  fl_trace_records_clear (self);
  fl_trace_file_close (&self->file);
}

FlTrace *
fl_trace_ref (FlTrace *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
fl_trace_unref (FlTrace *self)
{
  g_atomic_rc_box_release_full (self, trace_clear);
}

static gboolean
read_record (FlTrace *self, guint64 size_bytes)
{
  g_autoptr (GVariant) record = NULL;
  FlRecordHeader header;
  guint64 end;

  if (!fl_trace_file_read_header (&self->file, self->end, &header))
    return FALSE;
  end = self->end + sizeof header + header.size_bytes;
  if (end > size_bytes || self->n_records == FL_MAX_TRACE_RECORDS)
    return FALSE;
  if (header.kind != FL_RECORD_CHUNK) {
    record = fl_trace_file_read_record (&self->file, self->end, header.kind, NULL);
    if (record == NULL || !fl_trace_records_add (self, self->end, header.kind, record))
      return FALSE;
    self->n_records++;
  }
  self->end = end;
  return TRUE;
}

void
fl_trace_read_more (FlTrace *self)
{
  guint64 size_bytes = fl_trace_file_get_size (&self->file);

  while (self->end < size_bytes && read_record (self, size_bytes))
    continue;
  self->is_cut = self->end < size_bytes;
}

FlTrace *
fl_trace_open (const char *path, GError **error)
{
  g_autoptr (FlTrace) self = g_atomic_rc_box_new0 (FlTrace);

  fl_trace_records_init (self);
  if (!fl_trace_file_open (&self->file, path, error))
    return NULL;
  self->end = strlen (FL_TRACE_FIRST_LINE);
  fl_trace_read_more (self);
  g_debug ("The trace has %u launches in %llu bytes%s", self->launches->len,
           (unsigned long long) self->end, self->is_cut ? ", and is cut there" : "");
  return g_steal_pointer (&self);
}

gboolean
fl_trace_lacked_binary (const FlTrace *self)
{
  for (guint i = 0; i < self->processes->len; i++)
    if (((const FlTraceProcess *) g_ptr_array_index (self->processes, i))->awaits_source)
      return TRUE;
  return FALSE;
}

static gboolean
changes (const FlTraceCommand *command, const FlTraceUse *wanted)
{
  for (guint i = 0; i < command->n_uses; i++)
    if (fl_trace_uses_overlap (&command->uses[i], wanted) &&
        fl_trace_command_may_change (command, &command->uses[i]))
      return TRUE;
  return FALSE;
}

const FlTraceCommand *
fl_trace_find_writer (const FlTrace *self, const FlTraceLaunch *launch, const FlTraceUse *use)
{
  const FlTraceCommand *copy = NULL;

  for (guint i = self->commands->len; i-- > 0;) {
    const FlTraceCommand *command = g_ptr_array_index (self->commands, i);

    if (command->id >= launch->command.id || !changes (command, use))
      continue;
    if (command->kind != FL_COMMAND_COPY || command->n_uses != 2 ||
        (command->uses[0].flags & FL_USE_WRITES))
      return command;
    if (copy == NULL)
      copy = command;
    use = &command->uses[0];
  }
  return copy;
}

static gboolean
disturbs (const FlTraceCommand *other, const FlTraceLaunch *launch)
{
  for (guint i = 0; i < launch->command.n_uses; i++)
    if (changes (other, &launch->command.uses[i]))
      return TRUE;
  return FALSE;
}

gboolean
fl_trace_launch_is_disturbed (const FlTrace *self, const FlTraceLaunch *launch)
{
  for (guint i = 0; i < self->remarks->len; i++) {
    const FlTraceRemark *remark = g_ptr_array_index (self->remarks, i);

    if (remark->kind != FL_REMARK_UNORDERED)
      continue;
    if (remark->command == &launch->command && disturbs (remark->other, launch))
      return TRUE;
    if (remark->other == &launch->command && disturbs (remark->command, launch))
      return TRUE;
  }
  return launch->is_interleaved;
}

/* A launch may have written what was there already, so only its flags can tell that it has not. */
gboolean
fl_trace_use_is_unwritten (const FlTrace *self, const FlTraceLaunch *launch, const FlTraceUse *use)
{
  for (guint i = 0; i < self->commands->len && g_ptr_array_index (self->commands, i) != launch;
       i++) {
    const FlTraceCommand *command = g_ptr_array_index (self->commands, i);

    for (guint j = 0; j < command->n_uses; j++)
      if (command->uses[j].memory->owner == use->memory->owner &&
          ((command->uses[j].flags & FL_USE_WRITES) || fl_trace_use_is_changed (&command->uses[j])))
        return FALSE;
  }
  return !fl_trace_memory_is_born_filled (use->memory->owner);
}

static gboolean
has_shape_of_any (const FlTraceLaunch *launch, GPtrArray *others)
{
  for (guint i = 0; i < others->len; i++) {
    const FlTraceLaunch *other = g_ptr_array_index (others, i);

    if (launch->dimensions == other->dimensions &&
        memcmp (launch->global_size, other->global_size, sizeof other->global_size) == 0)
      return TRUE;
  }
  return FALSE;
}

GPtrArray *
fl_trace_sample_launches (GPtrArray *launches, guint most_shapes)
{
  g_autoptr (GHashTable) by_kernel =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  GPtrArray *samples = g_ptr_array_new ();

  for (guint i = 0; i < launches->len; i++) {
    FlTraceLaunch *launch = g_ptr_array_index (launches, i);
    GPtrArray *taken;

    if (launch->inputs_id == 0 || launch->refusal != 0 || !launch->kernel->program->has_source)
      continue;
    if (!g_hash_table_contains (by_kernel, launch->kernel))
      g_hash_table_insert (by_kernel, (gpointer) launch->kernel, g_ptr_array_new ());
    taken = g_hash_table_lookup (by_kernel, launch->kernel);
    if (taken->len == most_shapes || has_shape_of_any (launch, taken))
      continue;
    g_ptr_array_add (taken, launch);
    g_ptr_array_add (samples, launch);
  }
  return samples;
}
