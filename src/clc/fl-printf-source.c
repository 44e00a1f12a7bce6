/* Only the declarations of functions are edited. Calls, of printf and of the functions that print,
 * are changed by macros, which also reach those that the source's own macros make. */
#include "fl-printf-source.h"

#include "fl-code.h"

#include <glib/gi18n.h>

#define FIND_ITEM                                                                                  \
  "#define FAULTLINE_ID(d) (get_global_id (d) - get_global_offset (d))\n"                          \
  "#define FAULTLINE_ITEM (faultline_first + FAULTLINE_ID (0) + get_global_size (0) * "            \
  "(FAULTLINE_ID (1) + get_global_size (1) * FAULTLINE_ID (2)))\n"

#define REDIRECT_PRINTF                                                                            \
  "#define FAULTLINE_PASTE(a, b) a##b\n"                                                           \
  "#define FAULTLINE_NAME(n) FAULTLINE_PASTE (faultline_printf_, n)\n"                             \
  "#undef printf\n"                                                                                \
  "#define printf(...) FAULTLINE_NAME (__COUNTER__) (__VA_ARGS__)\n"                               \
  "int faultline_skip (void) { return 0; }\n"

/* Replaces a range of the source. */
typedef struct {
  guint start;
  guint end;
  const char *text;
} Edit;

static char *
format_stored_type (const FlPrintfArgument *argument)
{
  return argument->kind == FL_PRINTF_STRING ? g_strdup ("uchar") : fl_type_format (argument->type);
}

static void
append_extensions (GString *text, const FlCase *work, const FlPrintfPlan *plan)
{
  gboolean is_used[FL_N_ELEMENTS] = { FALSE };

  for (guint i = plan->first_buffer; i < plan->scratch; i++)
    is_used[fl_case_buffer (work, i)->element] = TRUE;
  if (is_used[FL_ELEMENT_DOUBLE])
    g_string_append (text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  if (is_used[FL_ELEMENT_HALF])
    g_string_append (text, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
}

static void
append_parameter_lists (GString *text, const FlCase *work, const FlPrintfPlan *plan)
{
  g_autoptr (GPtrArray) types = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_set_size (types, (int) plan->scratch + 1);
  for (guint i = 0; i < plan->calls->len; i++) {
    const FlStoredCall *stored = fl_printf_plan_call (plan, i);

    for (guint j = 0; j < stored->call->arguments->len; j++)
      if (stored->buffers[j] >= 0)
        types->pdata[stored->buffers[j]] =
            format_stored_type (fl_printf_call_argument (stored->call, j));
  }

  g_string_append (text, "#define FAULTLINE_PARAMETERS ");
  for (guint i = plan->first_buffer; i <= plan->scratch; i++)
    g_string_append_printf (text, "__global %s *faultline_%s, ",
                            types->pdata[i] != NULL ? (char *) types->pdata[i] : "uint",
                            fl_case_buffer (work, i)->name);
  g_string_append (text, "uint faultline_first\n#define FAULTLINE_ARGUMENTS ");
  for (guint i = plan->first_buffer; i <= plan->scratch; i++)
    g_string_append_printf (text, "faultline_%s, ", fl_case_buffer (work, i)->name);
  g_string_append (text, "faultline_first\n");
}

/* Takes the call's arguments, and evaluates each once. */
static void
append_call_macro (GString *text, const FlStoredCall *stored)
{
  const FlPrintfCall *call = stored->call;

  g_string_append_printf (text, "#define faultline_printf_%u(", call->number);
  for (guint i = 0; i < call->arguments->len; i++)
    g_string_append_printf (text, "%sa%u", i > 0 ? ", " : "", i);
  g_string_append (text, ") (");
  for (guint i = 0; i < call->arguments->len; i++)
    if (fl_printf_call_argument (call, i)->kind == FL_PRINTF_ADDRESS)
      g_string_append_printf (text, "(void) (a%u), ", i);
  g_string_append_printf (text, "faultline_store_%u (", call->number);
  for (guint i = 0; i < call->arguments->len; i++) {
    gboolean is_string = fl_printf_call_argument (call, i)->kind == FL_PRINTF_STRING;

    if (stored->buffers[i] >= 0)
      g_string_append_printf (text, "%s(a%u), ", is_string ? "(__constant uchar *) " : "", i);
  }
  g_string_append (text, "FAULTLINE_ARGUMENTS))\n");
}

static void
append_stores (GString *text, const FlCase *work, const FlStoredCall *stored)
{
  for (guint i = 0; i < stored->call->arguments->len; i++) {
    const FlBuffer *buffer;

    if (stored->buffers[i] < 0)
      continue;
    buffer = fl_case_buffer (work, stored->buffers[i]);
    if (fl_printf_call_argument (stored->call, i)->kind == FL_PRINTF_STRING)
      g_string_append_printf (
          text,
          "for (uint faultline_at = 0; faultline_at < %1$u; faultline_at++) { "
          "faultline_%2$s[faultline_cell * %1$u + faultline_at] = *faultline_%3$u; "
          "faultline_%3$u += *faultline_%3$u != 0; } ",
          buffer->channels, buffer->name, i);
    else
      g_string_append_printf (text, "faultline_%s[faultline_cell] = faultline_%u; ", buffer->name,
                              i);
  }
  if (stored->mark >= 0)
    g_string_append_printf (text, "faultline_%s[faultline_cell] = 1; ",
                            fl_case_buffer (work, stored->mark)->name);
}

/* It is all on the line of its printf, so that what a checker finds in it points there. */
static void
append_store_function (GString *text, const FlCase *work, const FlSource *source,
                       const FlPrintfPlan *plan, guint index)
{
  const FlStoredCall *stored = fl_printf_plan_call (plan, index);
  const FlPrintfCall *call = stored->call;

  fl_code_append_place (text, *call->file != '\0' ? call->file : source->name, MAX (call->line, 1));
  g_string_append_printf (text, "int faultline_store_%u (", call->number);
  for (guint i = 0; i < call->arguments->len; i++) {
    const FlPrintfArgument *argument = fl_printf_call_argument (call, i);
    g_autofree char *type = format_stored_type (argument);

    if (stored->buffers[i] >= 0)
      g_string_append_printf (text, "%s faultline_%u, ",
                              argument->kind == FL_PRINTF_STRING ? "__constant uchar *" : type, i);
  }
  g_string_append_printf (
      text,
      "FAULTLINE_PARAMETERS) { size_t faultline_item = FAULTLINE_ITEM, faultline_cell; "
      "__global uint *faultline_own = faultline_%1$s + faultline_item; "
      "if (faultline_item >= %2$u || faultline_own[%3$u * %2$u] >= %4$u) return 0; "
      "faultline_cell = faultline_own[%3$u * %2$u]++ * %2$u + faultline_item; "
      "faultline_own[(%5$u + ++faultline_own[%5$u * %2$u]) * %2$u] = %3$u + 1; ",
      fl_case_buffer (work, plan->scratch)->name, plan->items, index, stored->rows,
      plan->calls->len);
  append_stores (text, work, stored);
  g_string_append (text, "return 0; }\n");
}

static void
append_prelude (GString *text, const FlCase *work, const FlSource *source,
                const FlPrintfCalls *calls, const FlPrintfPlan *plan)
{
  fl_code_append_place (text, "faultline-printf", 1);
  append_extensions (text, work, plan);
  append_parameter_lists (text, work, plan);
  g_string_append (text, FIND_ITEM REDIRECT_PRINTF);

  for (guint i = 0; i < calls->calls->len; i++) {
    const FlPrintfCall *call = &g_array_index (calls->calls, FlPrintfCall, i);

    if (call->most_calls == 0 && call->number != calls->last_number)
      g_string_append_printf (text, "#define faultline_printf_%u(...) faultline_skip ()\n",
                              call->number);
  }
  for (guint i = 0; i < plan->calls->len; i++) {
    append_call_macro (text, fl_printf_plan_call (plan, i));
    append_store_function (text, work, source, plan, i);
  }
  for (guint i = 0; i < calls->functions->len; i++) {
    const FlFunction *function = fl_printf_calls_function (calls, i);

    if (!function->prints || !function->is_called || function->declarations->len == 0)
      continue;
    if (g_array_index (function->declarations, FlDeclaration, 0).n_parameters == 0)
      g_string_append_printf (text, "#define %1$s() %1$s (FAULTLINE_ARGUMENTS)\n", function->name);
    else
      g_string_append_printf (text, "#define %1$s(...) %1$s (__VA_ARGS__, FAULTLINE_ARGUMENTS)\n",
                              function->name);
  }
}

static void
add_edit (GArray *edits, guint start, guint end, const char *text)
{
  Edit edit = { .start = start, .end = end, .text = text };

  g_array_append_val (edits, edit);
}

static gboolean
add_edits (GArray *edits, const FlFunction *function, GError **error)
{
  for (guint i = 0; i < function->declarations->len; i++) {
    FlDeclaration place = g_array_index (function->declarations, FlDeclaration, i);
    guint name_end = place.name_offset + strlen (function->name);

    if (place.close_offset == 0)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("The function “%s” prints, and is declared by a macro."), function->name);
    /* In parentheses, the name is not taken for the macro that changes its calls. */
    if (function->is_called) {
      add_edit (edits, place.name_offset, place.name_offset, "(");
      add_edit (edits, name_end, name_end, ")");
    }
    if (place.n_parameters == 0)
      add_edit (edits, place.open_offset + 1, place.close_offset, "FAULTLINE_PARAMETERS");
    else
      add_edit (edits, place.close_offset, place.close_offset, ", FAULTLINE_PARAMETERS");
  }
  return TRUE;
}

static int
compare_edits (gconstpointer a, gconstpointer b)
{
  guint first = ((const Edit *) a)->start, second = ((const Edit *) b)->start;

  return (first > second) - (first < second);
}

static void
append_edited (GString *text, const char *source, GArray *edits)
{
  guint done = 0;

  g_array_sort (edits, compare_edits);
  for (guint i = 0; i < edits->len; i++) {
    const Edit *edit = &g_array_index (edits, Edit, i);

    if (edit->start < done)
      continue;
    g_string_append_len (text, source + done, edit->start - done);
    g_string_append (text, edit->text);
    for (done = edit->start; done < edit->end; done++)
      if (source[done] == '\n')
        g_string_append_c (text, '\n');
  }
  g_string_append (text, source + done);
}

char *
fl_printf_write_source (const FlCase *work, const FlSource *source, const FlPrintfCalls *calls,
                        const FlPrintfPlan *plan, GError **error)
{
  g_autoptr (GArray) edits = g_array_new (FALSE, FALSE, sizeof (Edit));
  g_autofree char *comment = fl_printf_plan_format (plan, work);
  GString *text;

  for (guint i = 0; i < calls->functions->len; i++) {
    const FlFunction *function = fl_printf_calls_function (calls, i);

    if (function->prints && !add_edits (edits, function, error))
      return NULL;
  }

  text = g_string_new (comment);
  append_prelude (text, work, source, calls, plan);
  fl_code_append_place (text, source->name, 1);
  append_edited (text, source->text, edits);
  g_string_append_printf (
      text,
      "\n\n#if __COUNTER__ != %u\n#error \"Faultline cannot compare the printed "
      "values: an #if gives this device other calls of printf.\"\n#endif\n",
      calls->last_number);
  return g_string_free (text, FALSE);
}
