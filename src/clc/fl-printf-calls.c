#include "fl-printf-calls.h"

#include "fl-clc-kernels.h"

#include <glib/gi18n.h>

/* __COUNTER__ tells apart the calls that one macro makes in different places. */
#define HEADER                                                                                     \
  "int " FL_CLC_PRINTF_MARKER " (int, __constant const char *, ...);\n"                            \
  "#undef printf\n"                                                                                \
  "#define printf(...) " FL_CLC_PRINTF_MARKER " (__COUNTER__, __VA_ARGS__)\n"

/* A last call, whose number shows how far __COUNTER__ got. */
#define TRAILER "\n\nvoid faultline_end (void) { " FL_CLC_PRINTF_MARKER " (__COUNTER__, \"\"); }\n"

static void
function_clear (gpointer data)
{
  FlFunction *self = data;

  g_free (self->name);
  g_array_unref (self->declarations);
  g_array_unref (self->calls);
}

static void
argument_clear (gpointer data)
{
  g_free (((FlPrintfArgument *) data)->literal);
}

static void
call_clear (gpointer data)
{
  FlPrintfCall *self = data;

  g_free (self->file);
  g_array_unref (self->arguments);
}

static GArray *
array_new (guint element_size, GDestroyNotify clear)
{
  GArray *array = g_array_new (FALSE, FALSE, element_size);

  g_array_set_clear_func (array, clear);
  return array;
}

void
fl_printf_calls_free (FlPrintfCalls *self)
{
  g_array_unref (self->functions);
  g_array_unref (self->calls);
  g_free (self);
}

const FlFunction *
fl_printf_calls_find_function (const FlPrintfCalls *self, const char *name)
{
  for (guint i = 0; i < self->functions->len; i++)
    if (g_str_equal (fl_printf_calls_function (self, i)->name, name))
      return fl_printf_calls_function (self, i);
  return NULL;
}

static void
read_functions (FlPrintfCalls *self, GVariant *listed, gsize source_bytes)
{
  gsize count = g_variant_n_children (listed);

  for (gsize i = 0; i < count; i++) {
    FlFunction function = { .declarations = array_new (sizeof (FlDeclaration), NULL),
                            .calls = array_new (sizeof (FlCallEdge), NULL) };
    g_autoptr (GVariantIter) declarations = NULL;
    g_autoptr (GVariantIter) calls = NULL;
    FlDeclaration place;
    FlCallEdge edge;

    g_variant_get_child (listed, i, "(sba(uuuu)a(ub))", &function.name, &function.stores,
                         &declarations, &calls);
    while (g_variant_iter_next (declarations, "(uuuu)", &place.name_offset, &place.open_offset,
                                &place.close_offset, &place.n_parameters)) {
      gboolean is_in_order = place.name_offset + strlen (function.name) <= place.open_offset &&
                             place.open_offset < place.close_offset &&
                             place.close_offset < source_bytes;

      if (!is_in_order)
        place = (FlDeclaration){ .n_parameters = place.n_parameters };
      g_array_append_val (function.declarations, place);
    }
    while (g_variant_iter_next (calls, "(ub)", &edge.callee, &edge.in_loop))
      if (edge.callee < count)
        g_array_append_val (function.calls, edge);
    g_array_append_val (self->functions, function);
  }
}

/* Adds the calls that one place makes when its function runs @runs times. */
static void
add_calls (guint *total, guint runs, gboolean in_loop)
{
  if (runs > 0)
    *total = in_loop ? FL_UNBOUNDED : MIN ((guint64) *total + runs, FL_UNBOUNDED);
}

/* Returns the functions' indices with callers before callees. Recursive ones are missing. */
static GArray *
count_runs (FlPrintfCalls *self, const char *const *kernels)
{
  g_autofree guint *callers_left = g_new0 (guint, self->functions->len);
  GArray *order = array_new (sizeof (guint), NULL);

  for (guint i = 0; i < self->functions->len; i++) {
    FlFunction *function = fl_printf_calls_function (self, i);

    function->most_runs = g_strv_contains (kernels, function->name);
    for (guint j = 0; j < function->calls->len; j++)
      callers_left[g_array_index (function->calls, FlCallEdge, j).callee]++;
  }
  for (guint i = 0; i < self->functions->len; i++)
    if (callers_left[i] == 0)
      g_array_append_val (order, i);

  for (guint i = 0; i < order->len; i++) {
    const FlFunction *caller = fl_printf_calls_function (self, g_array_index (order, guint, i));

    for (guint j = 0; j < caller->calls->len; j++) {
      FlCallEdge edge = g_array_index (caller->calls, FlCallEdge, j);
      FlFunction *callee = fl_printf_calls_function (self, edge.callee);

      callee->is_called = TRUE;
      add_calls (&callee->most_runs, caller->most_runs, edge.in_loop);
      callers_left[edge.callee]--;
      if (callers_left[edge.callee] == 0)
        g_array_append_val (order, edge.callee);
    }
  }
  return order;
}

static GArray *
read_arguments (GVariant *listed)
{
  GArray *arguments = array_new (sizeof (FlPrintfArgument), argument_clear);

  for (gsize i = 0; i < g_variant_n_children (listed); i++) {
    g_autoptr (GVariant) numbers = NULL;
    FlPrintfArgument argument;
    guint kind;

    g_variant_get_child (listed, i, "(u@" FL_CLC_NUMBERS "^ay)", &kind, &numbers,
                         &argument.literal);
    argument.type = fl_clc_read_type (numbers);
    argument.kind = MIN (kind, FL_PRINTF_UNPRINTABLE);
    if ((kind == FL_PRINTF_NUMBER || kind == FL_PRINTF_STRING) && argument.type.channels == 0)
      argument.kind = FL_PRINTF_UNPRINTABLE;
    g_array_append_val (arguments, argument);
  }
  return arguments;
}

/* A macro that repeats its argument repeats a call with its number. They count as one call that is
 * made several times. */
static void
read_calls (FlPrintfCalls *self, GVariant *listed)
{
  g_autoptr (GHashTable) indices = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < g_variant_n_children (listed); i++) {
    g_autoptr (GVariant) arguments = NULL;
    FlPrintfCall call = { 0 };
    gpointer index;
    FlFunction *function;
    guint function_index;
    gboolean in_loop;
    const char *file;

    g_variant_get_child (listed, i, "(uu&sub@" FL_CLC_PRINTF_ARGUMENTS_TYPE ")", &call.number,
                         &function_index, &file, &call.line, &in_loop, &arguments);
    if (function_index >= self->functions->len || g_variant_n_children (arguments) == 0)
      continue;
    if (!g_hash_table_lookup_extended (indices, GUINT_TO_POINTER (call.number), NULL, &index)) {
      index = GUINT_TO_POINTER (self->calls->len);
      call.file = g_strdup (file);
      call.arguments = read_arguments (arguments);
      g_hash_table_insert (indices, GUINT_TO_POINTER (call.number), index);
      g_array_append_val (self->calls, call);
    }
    function = fl_printf_calls_function (self, function_index);
    function->prints = function->most_runs > 0;
    add_calls (&g_array_index (self->calls, FlPrintfCall, GPOINTER_TO_UINT (index)).most_calls,
               function->most_runs, in_loop);
    self->last_number = MAX (self->last_number, call.number);
  }
}

static void
find_printing_callers (FlPrintfCalls *self, GArray *order)
{
  for (guint i = order->len; i > 0; i--) {
    FlFunction *caller = fl_printf_calls_function (self, g_array_index (order, guint, i - 1));

    for (guint j = 0; j < caller->calls->len; j++)
      caller->prints |=
          fl_printf_calls_function (self, g_array_index (caller->calls, FlCallEdge, j).callee)
              ->prints;
  }
}

static GVariant *
ask_parser (const FlProgram *program, const FlClcOptions *options, GError **error)
{
  FlSource source = *fl_program_source (program, 0);
  g_autofree char *text = g_strconcat (source.text, TRAILER, NULL);
  FlClcRequest request = { .name = FL_CLC_PRINTF,
                           .reply_type = FL_CLC_PRINTF_TYPE,
                           .program = program,
                           .source = &source,
                           .header = HEADER };
  g_autofree char *source_error = NULL;
  g_autoptr (GVariant) answer = NULL;

  source.text = text;
  answer = fl_clc_ask (&request, options, &source_error, error);
  if (source_error != NULL) {
    fl_clc_fail_to_parse (error, &source, source_error);
    return NULL;
  }
  return g_steal_pointer (&answer);
}

FlPrintfCalls *
fl_printf_calls_find (const FlProgram *program, const char *const *kernels,
                      const FlClcOptions *options, GError **error)
{
  g_autoptr (GVariant) answer = ask_parser (program, options, error);
  g_autoptr (GVariant) functions = NULL;
  g_autoptr (GVariant) calls = NULL;
  g_autoptr (FlPrintfCalls) self = NULL;
  g_autoptr (GArray) order = NULL;

  if (answer == NULL)
    return NULL;
  functions = g_variant_get_child_value (answer, 0);
  calls = g_variant_get_child_value (answer, 1);
  self = g_new0 (FlPrintfCalls, 1);
  self->functions = array_new (sizeof (FlFunction), function_clear);
  self->calls = array_new (sizeof (FlPrintfCall), call_clear);

  read_functions (self, functions, strlen (fl_program_source (program, 0)->text));
  order = count_runs (self, kernels);
  if (order->len < self->functions->len) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("A function calls itself, which OpenCL forbids."));
    return NULL;
  }
  read_calls (self, calls);
  find_printing_callers (self, order);
  return g_steal_pointer (&self);
}
