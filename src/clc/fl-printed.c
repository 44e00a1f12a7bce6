#include "fl-printed.h"

#include "fl-host.h"
#include "fl-printf-format.h"
#include "fl-printf-plan.h"

#include <glib/gi18n.h>

#define MOST_TEXT_BYTES (64 << 10)
#define MOST_CALLS_SHOWN 65536

/* One program's plan, and what a run stored. Neither can be trusted: the plan may be a stranger's,
 * and the device may be faulty. */
typedef struct {
  const FlCase *work;
  GBytes *const *values;
  GVariant *calls; /* FL_PRINTF_PLAN_CALLS_TYPE */
  guint n_calls;
  const guint32 *scratch;
  guint items;
  guint scratch_rows;
} Record;

static void
record_clear (Record *self)
{
  g_clear_pointer (&self->calls, g_variant_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Record, record_clear)

/* Returns NULL if there is no such buffer, or it was not read back. */
static const FlBuffer *
find_buffer (const Record *self, const char *name, const void **cells)
{
  int index = fl_case_find_buffer (self->work, name);
  const FlBuffer *buffer = index >= 0 ? fl_case_buffer (self->work, index) : NULL;

  if (buffer == NULL || self->values[index] == NULL ||
      g_bytes_get_size (self->values[index]) != fl_buffer_size (buffer))
    return NULL;
  *cells = g_bytes_get_data (self->values[index], NULL);
  return buffer;
}

static gboolean
record_open (Record *self, guint program)
{
  g_autoptr (GVariant) plan =
      fl_printf_plan_parse (fl_program_source (fl_case_program (self->work, program), 0)->text);
  const FlBuffer *scratch;
  const void *cells = NULL;
  const char *name;

  if (plan == NULL)
    return FALSE;
  g_variant_get (plan, "(&s@" FL_PRINTF_PLAN_CALLS_TYPE ")", &name, &self->calls);
  self->n_calls = g_variant_n_children (self->calls);
  scratch = find_buffer (self, name, &cells);
  if (scratch == NULL || fl_buffer_cell_size (scratch) != sizeof (guint32) ||
      scratch->height <= self->n_calls)
    return FALSE;
  self->scratch = cells;
  self->items = scratch->width;
  self->scratch_rows = scratch->height;
  return TRUE;
}

static guint32
load_scratch (const Record *self, guint row, guint item)
{
  return self->scratch[(gsize) row * self->items + item];
}

static GVariant *
get_arguments (const Record *self, guint call)
{
  GVariant *arguments;

  g_variant_get_child (self->calls, call, "(uub@" FL_PRINTF_PLAN_ARGUMENTS_TYPE ")", NULL, NULL,
                       NULL, &arguments);
  return arguments;
}

/* Strings are added to @strings, which owns them. */
static FlPrintfValue
load_value (const Record *self, GVariant *arguments, guint index, guint64 cell, GPtrArray *strings)
{
  const char *literal, *name, *place;
  const void *cells = NULL;
  const FlBuffer *buffer;
  guint kind;

  g_variant_get_child (arguments, index, "(u^&ay&s)", &kind, &literal, &name);
  if (kind == FL_PRINTF_LITERAL) {
    g_ptr_array_add (strings, g_strdup (literal));
    return (FlPrintfValue){ .string = g_ptr_array_index (strings, strings->len - 1) };
  }
  buffer = find_buffer (self, name, &cells);
  if (buffer == NULL || cell >= fl_buffer_cells (buffer))
    return (FlPrintfValue){ 0 };
  place = (const char *) cells + cell * fl_buffer_cell_size (buffer);
  if (kind != FL_PRINTF_STRING)
    return (FlPrintfValue){ .numbers = place, .type = fl_buffer_get_type (buffer) };
  g_ptr_array_add (strings, g_strndup (place, fl_buffer_cell_size (buffer)));
  return (FlPrintfValue){ .string = g_ptr_array_index (strings, strings->len - 1) };
}

static void
append_call (const Record *self, GString *text, guint call, guint64 cell)
{
  g_autoptr (GVariant) arguments = get_arguments (self, call);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  guint count = MIN (g_variant_n_children (arguments), FL_MAX_ARGUMENTS);
  g_autofree FlPrintfValue *values = g_new0 (FlPrintfValue, count);

  for (guint i = 0; i < count; i++)
    values[i] = load_value (self, arguments, i, cell, strings);
  if (count > 0 && values[0].string != NULL)
    fl_printf_append (text, values[0].string, values + 1, count - 1);
}

static void
append_calls (const Record *self, GString *text)
{
  g_autofree guint *made = g_new (guint, self->n_calls + 1);
  guint shown = 0;

  for (guint item = 0; item < self->items; item++) {
    guint count =
        MIN (load_scratch (self, self->n_calls, item), self->scratch_rows - self->n_calls - 1);

    if (count > 0)
      memset (made, 0, self->n_calls * sizeof *made);
    for (guint turn = 0; turn < count; turn++) {
      guint call = load_scratch (self, self->n_calls + 1 + turn, item) - 1;

      shown++;
      if (text->len > MOST_TEXT_BYTES || shown > MOST_CALLS_SHOWN) {
        g_string_append (text, "…\n");
        return;
      }
      if (call >= self->n_calls)
        continue;
      append_call (self, text, call, (guint64) made[call] * self->items + item);
      made[call]++;
    }
  }
}

char *
fl_printed_format (const FlCase *work, GBytes *const *values)
{
  g_autoptr (GString) text = NULL;

  for (guint i = 0; i < work->programs->len; i++) {
    g_auto (Record) record = { .work = work, .values = values };
    g_autoptr (FlPlainLocale) locale = NULL;

    if (!record_open (&record, i))
      continue;
    if (text == NULL)
      text = g_string_new (NULL);
    locale = fl_plain_locale_enter ();
    append_calls (&record, text);
  }
  return text != NULL ? g_utf8_make_valid (text->str, (gssize) text->len) : NULL;
}

static gboolean
has_value (const Record *self, guint call)
{
  g_autoptr (GVariant) arguments = get_arguments (self, call);

  for (guint i = 0; i < g_variant_n_children (arguments); i++) {
    guint kind;

    g_variant_get_child (arguments, i, "(u^&ay&s)", &kind, NULL, NULL);
    if (fl_printf_kind_is_value (kind, i))
      return TRUE;
  }
  return FALSE;
}

static gboolean
check_call (const Record *self, guint call, gboolean *printed_value, GError **error)
{
  guint line, rows, most_made = 0;
  gboolean may_overflow;

  g_variant_get_child (self->calls, call, "(uub@" FL_PRINTF_PLAN_ARGUMENTS_TYPE ")", &line, &rows,
                       &may_overflow, NULL);
  for (guint item = 0; item < self->items; item++)
    most_made = MAX (most_made, load_scratch (self, call, item));
  *printed_value |= most_made > 0 && has_value (self, call);
  if (may_overflow && most_made >= rows)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("A work-item calls the printf at line %u more often than there is room "
                       "for (%u), so not all that it prints was compared. Launch fewer work-items, "
                       "which leaves each more room, or store the values in a buffer."),
                    line, rows - 1);
  return TRUE;
}

gboolean
fl_printed_check (const FlCase *work, GBytes *const *values, GError **error)
{
  gboolean is_rewritten = FALSE, printed_value = FALSE;

  for (guint i = 0; i < work->programs->len; i++) {
    g_auto (Record) record = { .work = work, .values = values };

    if (!record_open (&record, i))
      continue;
    is_rewritten = TRUE;
    for (guint call = 0; call < record.n_calls; call++)
      if (!check_call (&record, call, &printed_value, error))
        return FALSE;
  }
  return !is_rewritten || printed_value ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("The kernel wrote no output and printed no value, so there is nothing to "
                     "compare."));
}
