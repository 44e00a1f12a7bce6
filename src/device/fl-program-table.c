#include "fl-program-table.h"

#include "fl-code.h"

typedef struct {
  FlProgram *program;
  guint handle;
  GString *log;
  guint n_numbers;
} Entry;

struct _FlProgramTable {
  FlRequestQueue *queue;
  GPtrArray *entries;    /* Entry, the one that was asked for longest ago first. */
  GHashTable *by_number; /* Number → one of those. */
  guint last_handle;
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  fl_program_free (entry->program);
  g_string_free (entry->log, TRUE);
  g_free (entry);
}

FlProgramTable *
fl_program_table_new (FlRequestQueue *queue)
{
  FlProgramTable *self = g_new0 (FlProgramTable, 1);

  self->queue = queue;
  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->by_number = g_hash_table_new (NULL, NULL);
  return self;
}

void
fl_program_table_free (FlProgramTable *self)
{
  g_hash_table_unref (self->by_number);
  g_ptr_array_unref (self->entries);
  g_free (self);
}

/* One request that is answered with a log. */
static gboolean
run_step (FlProgramTable *self, Entry *entry, FlRequest request, GVariant *body, GError **error)
{
  g_autoptr (GVariant) answer =
      fl_request_queue_ask (self->queue, request, body, G_VARIANT_TYPE_STRING, error);
  const char *log;

  if (answer == NULL)
    return FALSE;
  log = g_variant_get_string (answer, NULL);
  if (*log != '\0' && entry->log->len > 0)
    g_string_append_c (entry->log, '\n');
  g_string_append (entry->log, log);
  return TRUE;
}

/* The source's options come after the program's, so that they can override them. */
static gboolean
send_source (FlProgramTable *self, Entry *entry, FlRequest request, guint index, GError **error)
{
  const FlSource *source = fl_program_source (entry->program, index);
  g_autofree char *options = g_strjoin (" ", entry->program->options->str, source->options, NULL);

  return run_step (self, entry, request,
                   g_variant_new ("(u^ay^ay)", entry->handle, source->text, options), error);
}

static gboolean
build (FlProgramTable *self, Entry *entry, GError **error)
{
  const FlProgram *program = entry->program;
  const char *link_options = program->link_options != NULL ? program->link_options : "";

  if (program->spirv != NULL) {
    GVariant *module = g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, program->spirv, TRUE);

    return run_step (self, entry, FL_REQUEST_BUILD_IL,
                     g_variant_new ("(u@ay^ay)", entry->handle, module, program->options->str),
                     error);
  }
  if (!fl_program_is_linked (program))
    return send_source (self, entry, FL_REQUEST_BUILD, 0, error);

  for (guint i = 0; i < program->sources->len; i++)
    if (!send_source (self, entry, FL_REQUEST_COMPILE, i, error))
      return FALSE;
  return run_step (self, entry, FL_REQUEST_LINK,
                   g_variant_new ("(u^ay)", entry->handle, link_options), error);
}

static void
release (FlProgramTable *self, const Entry *entry)
{
  fl_request_queue_add (self->queue, (FlActivity){ .request = FL_REQUEST_RELEASE_PROGRAM }, NULL,
                        g_variant_new ("(u)", entry->handle));
}

/* From OpenCL C 2.0 on, a program can have variables, which keep what earlier launches stored. */
static gboolean
may_hold_state (const FlProgram *program)
{
  static const char *const pattern = "-cl-std=(?!CL1)";

  for (guint i = 0; i < program->sources->len; i++) {
    const char *options = fl_program_source (program, i)->options;

    if (options != NULL && fl_code_matches (options, pattern))
      return TRUE;
  }
  return program->spirv != NULL || fl_code_matches (program->options->str, pattern);
}

/* A header that the driver reads itself may have changed since the last build. */
static gboolean
can_be_reused (const FlProgram *program)
{
  for (guint i = 0; i < program->sources->len && program->spirv == NULL; i++)
    if (fl_code_matches (fl_program_source (program, i)->text, "#\\s*include"))
      return FALSE;
  return !may_hold_state (program);
}

static void
release_spares (FlProgramTable *self)
{
  guint kept = 0;

  for (guint i = self->entries->len; i-- > 0;) {
    const Entry *entry = g_ptr_array_index (self->entries, i);

    if (entry->n_numbers > 0)
      continue;
    if (kept < FL_MAX_SPARE_PROGRAMS && can_be_reused (entry->program)) {
      kept++;
      continue;
    }
    g_debug ("Releasing the program “%s”", fl_program_source (entry->program, 0)->name);
    release (self, entry);
    g_ptr_array_remove_index (self->entries, i);
  }
}

/* Returns: (transfer full): the entry of an equal program, taken out of the table; or NULL. */
static Entry *
steal_equal (FlProgramTable *self, const FlProgram *program)
{
  if (!can_be_reused (program))
    return NULL;
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = g_ptr_array_index (self->entries, i);

    if (fl_program_equal (entry->program, program)) {
      g_debug ("Reusing the build of “%s”", fl_program_source (program, 0)->name);
      return g_ptr_array_steal_index (self->entries, i);
    }
  }
  return NULL;
}

static Entry *
build_entry (FlProgramTable *self, const FlProgram *program, GError **error)
{
  Entry *entry = g_new0 (Entry, 1);

  entry->program = fl_program_copy (program);
  entry->handle = ++self->last_handle;
  entry->log = g_string_new (NULL);
  if (build (self, entry, error))
    return entry;

  /* The worker may hold the sources that did compile. */
  release (self, entry);
  entry_free (entry);
  return NULL;
}

gboolean
fl_program_table_build (FlProgramTable *self, guint number, const FlProgram *program,
                        GError **error)
{
  Entry *before = g_hash_table_lookup (self->by_number, GUINT_TO_POINTER (number));
  Entry *entry;

  if (before != NULL)
    before->n_numbers--;
  g_hash_table_remove (self->by_number, GUINT_TO_POINTER (number));

  entry = steal_equal (self, program);
  if (entry == NULL)
    entry = build_entry (self, program, error);
  if (entry == NULL)
    return FALSE;
  entry->n_numbers++;
  g_ptr_array_add (self->entries, entry);
  g_hash_table_insert (self->by_number, GUINT_TO_POINTER (number), entry);
  release_spares (self);
  return TRUE;
}

void
fl_program_table_clear_numbers (FlProgramTable *self)
{
  g_hash_table_remove_all (self->by_number);
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = g_ptr_array_index (self->entries, i);

    entry->n_numbers = 0;
  }
  release_spares (self);
}

guint
fl_program_table_get_handle (FlProgramTable *self, guint number)
{
  const Entry *entry = g_hash_table_lookup (self->by_number, GUINT_TO_POINTER (number));

  return entry != NULL ? entry->handle : 0;
}

const char *
fl_program_table_get_log (FlProgramTable *self, guint number)
{
  const Entry *entry = g_hash_table_lookup (self->by_number, GUINT_TO_POINTER (number));

  return entry != NULL ? entry->log->str : NULL;
}
