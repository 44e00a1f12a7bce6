#include "fl-printf-plan.h"

#include <glib/gi18n.h>

/* A call in a loop gets as many rows as make so many cells, within these bounds. */
#define LOOP_CELLS (1 << 18)
#define LEAST_LOOP_ROWS 8
#define MOST_LOOP_ROWS 16384

/* A kernel is sure of 1,024 bytes of arguments, which is 128 pointers. */
#define MOST_ADDED_BUFFERS 100
#define MOST_ADDED_BYTES FL_MAX_BUFFER_BYTES

gboolean
fl_printf_kind_is_value (FlPrintfKind kind, guint index)
{
  return kind == FL_PRINTF_NUMBER || (kind == FL_PRINTF_STRING && index > 0);
}

gboolean
fl_printf_call_has_value (const FlPrintfCall *call)
{
  for (guint i = 0; i < call->arguments->len; i++)
    if (fl_printf_kind_is_value (fl_printf_call_argument (call, i)->kind, i))
      return TRUE;
  return FALSE;
}

static void
stored_call_clear (gpointer data)
{
  g_free (((FlStoredCall *) data)->buffers);
}

void
fl_printf_plan_free (FlPrintfPlan *self)
{
  g_array_unref (self->calls);
  g_free (self);
}

/* Takes over @wanted_name. Returns its index. */
static int
add_buffer (const FlPrintfPlan *self, FlCase *work, char *wanted_name, FlType type, guint rows)
{
  g_autofree char *stem = wanted_name;
  g_autofree char *name = g_strdup (stem);
  FlBuffer *buffer;

  for (guint i = 2; fl_case_find_buffer (work, name) >= 0; i++)
    fl_text_take (&name, g_strdup_printf ("%s_%u", stem, i));
  buffer = fl_case_add_buffer (work, name, type.element, type.channels, self->items, rows);
  buffer->padded = type.padded;
  buffer->use = FL_USE_OUTPUT;
  return (int) work->buffers->len - 1;
}

static gboolean
fail_for_values (GError **error)
{
  return fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The kernel prints more than %d different values, or has too many buffers "
                     "already."),
                  MOST_ADDED_BUFFERS);
}

/* Leaves a place for the scratch buffer, and one for planting faults. */
static gboolean
has_room_for_buffer (const FlPrintfPlan *self, const FlCase *work)
{
  return work->buffers->len - self->first_buffer < MOST_ADDED_BUFFERS &&
         work->buffers->len + 2 < FL_MAX_BUFFERS;
}

static gboolean
add_call (FlPrintfPlan *self, FlCase *work, const FlPrintfCall *call, GError **error)
{
  guint loop_rows = CLAMP (LOOP_CELLS / self->items, LEAST_LOOP_ROWS, MOST_LOOP_ROWS);
  /* The spare row tells a full buffer from one that was too small. */
  FlStoredCall stored = { .call = call,
                          .rows = MIN (call->most_calls, loop_rows + 1),
                          .may_overflow = call->most_calls > loop_rows + 1,
                          .buffers = g_new (int, call->arguments->len),
                          .mark = -1 };

  g_array_append_val (self->calls, stored);
  for (guint i = 0; i < call->arguments->len; i++) {
    const FlPrintfArgument *argument = fl_printf_call_argument (call, i);

    stored.buffers[i] = -1;
    if (argument->kind == FL_PRINTF_UNPRINTABLE)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("The printf at line %u is given something that is not a number, a vector "
                         "or a short string."),
                      call->line);
    if (argument->kind != FL_PRINTF_NUMBER && argument->kind != FL_PRINTF_STRING)
      continue;
    if (!has_room_for_buffer (self, work))
      return fail_for_values (error);
    stored.buffers[i] = add_buffer (self, work, g_strdup_printf ("line%u_value%u", call->line, i),
                                    argument->type, stored.rows);
  }
  return TRUE;
}

/* They come after the values, so that a value is the first output and is drawn. */
static gboolean
add_marks (FlPrintfPlan *self, FlCase *work, GError **error)
{
  FlType type = { .element = FL_ELEMENT_UINT, .channels = 1 };
  guint scratch_rows = self->calls->len + 1;

  for (guint i = 0; i < self->calls->len; i++) {
    FlStoredCall *stored = fl_printf_plan_call (self, i);

    scratch_rows += stored->rows;
    if (fl_printf_call_has_value (stored->call))
      continue;
    if (!has_room_for_buffer (self, work))
      return fail_for_values (error);
    stored->mark = add_buffer (self, work, g_strdup_printf ("line%u_printed", stored->call->line),
                               type, stored->rows);
  }
  self->scratch = add_buffer (self, work, g_strdup ("printf_calls"), type, scratch_rows);
  fl_case_buffer (work, self->scratch)->use = FL_USE_SCRATCH;
  return TRUE;
}

static gboolean
fail_for_size (GError **error)
{
  g_autofree char *limit = fl_format_bytes (MOST_ADDED_BYTES);

  return fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The values would take more than %s. Launch fewer work-items."), limit);
}

static gboolean
check_size (const FlPrintfPlan *self, const FlCase *work, GError **error)
{
  guint64 size_bytes = 0;

  for (guint i = self->first_buffer; i <= self->scratch; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    size_bytes += (guint64) buffer->width * buffer->height * fl_buffer_cell_size (buffer);
  }
  return size_bytes <= MOST_ADDED_BYTES || fail_for_size (error);
}

/* With one launch, a cell can name its work-item, and the picture can have the launch's shape. */
static void
shape_buffers (const FlPrintfPlan *self, FlCase *work, const FlLaunch *launch)
{
  gboolean has_offset = launch->global_offset[0] != 0 || launch->global_offset[1] != 0;

  for (guint i = self->first_buffer; i < self->scratch; i++) {
    FlBuffer *buffer = fl_case_buffer (work, i);

    if (launch->dimensions == 1) {
      buffer->owners.kind = FL_OWNER_COLUMN;
    } else if (buffer->height == 1) {
      buffer->width = launch->global_size[0];
      buffer->height = self->items / buffer->width;
      buffer->owners.kind = launch->dimensions == 2 ? FL_OWNER_GRID : FL_OWNER_UNKNOWN;
    }
    if (has_offset)
      buffer->owners.kind = FL_OWNER_UNKNOWN;
    for (guint axis = 0; axis < 2; axis++)
      buffer->owners.group_size[axis] = MIN (launch->local_size[axis], G_MAXINT);
  }
}

FlPrintfPlan *
fl_printf_plan_new (FlCase *work, guint program, const FlPrintfCalls *calls, GError **error)
{
  g_autoptr (FlPrintfPlan) self = g_new0 (FlPrintfPlan, 1);
  const FlLaunch *last = NULL;
  guint64 items = 0;

  self->calls = g_array_new (FALSE, FALSE, sizeof (FlStoredCall));
  g_array_set_clear_func (self->calls, stored_call_clear);
  self->first_buffer = work->buffers->len;

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    if (launch->program != program ||
        !fl_printf_calls_find_function (calls, launch->kernel)->prints)
      continue;
    last = launch;
    items += MIN (fl_launch_count_items (launch), MOST_ADDED_BYTES);
  }
  if (items >= MOST_ADDED_BYTES) {
    fail_for_size (error);
    return NULL;
  }
  self->items = MAX (items, 1);

  for (guint i = 0; i < calls->calls->len; i++) {
    const FlPrintfCall *call = &g_array_index (calls->calls, FlPrintfCall, i);

    if (call->most_calls > 0 && !add_call (self, work, call, error))
      return NULL;
  }
  if (!add_marks (self, work, error) || !check_size (self, work, error))
    return NULL;
  fl_buffer_define (fl_case_buffer (work, self->scratch));
  if (last != NULL && fl_launch_count_items (last) == self->items)
    shape_buffers (self, work, last);
  return g_steal_pointer (&self);
}

char *
fl_printf_plan_format (const FlPrintfPlan *self, const FlCase *work)
{
  g_autoptr (GVariant) plan = NULL;
  g_autofree char *text = NULL;
  GVariantBuilder calls;

  g_variant_builder_init (&calls, G_VARIANT_TYPE (FL_PRINTF_PLAN_CALLS_TYPE));
  for (guint i = 0; i < self->calls->len; i++) {
    const FlStoredCall *stored = fl_printf_plan_call (self, i);
    GVariantBuilder arguments;

    g_variant_builder_init (&arguments, G_VARIANT_TYPE (FL_PRINTF_PLAN_ARGUMENTS_TYPE));
    for (guint j = 0; j < stored->call->arguments->len; j++) {
      const FlPrintfArgument *argument = fl_printf_call_argument (stored->call, j);
      int buffer = stored->buffers[j];

      g_variant_builder_add (&arguments, "(u^ays)", argument->kind, argument->literal,
                             buffer >= 0 ? fl_case_buffer (work, buffer)->name : "");
    }
    g_variant_builder_add (&calls, "(uub" FL_PRINTF_PLAN_ARGUMENTS_TYPE ")", stored->call->line,
                           stored->rows, stored->may_overflow, &arguments);
  }
  plan = g_variant_ref_sink (
      g_variant_new (FL_PRINTF_PLAN_TYPE, fl_case_buffer (work, self->scratch)->name, &calls));
  text = g_variant_print (plan, FALSE);
  return g_strconcat (FL_PRINTF_PLAN_COMMENT, text, "\n", NULL);
}

GVariant *
fl_printf_plan_parse (const char *source)
{
  g_autoptr (GError) error = NULL;
  const char *text;
  GVariant *plan;

  if (source == NULL || !g_str_has_prefix (source, FL_PRINTF_PLAN_COMMENT))
    return NULL;
  text = source + strlen (FL_PRINTF_PLAN_COMMENT);
  plan = g_variant_parse (G_VARIANT_TYPE (FL_PRINTF_PLAN_TYPE), text, text + strcspn (text, "\n"),
                          NULL, &error);
  if (plan == NULL)
    g_debug ("The comment on stored printf values is damaged: %s", error->message);
  return plan;
}
