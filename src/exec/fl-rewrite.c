#include "fl-rewrite.h"

#include "fl-code.h"

void
fl_case_prepend (FlCase *work, const char *prelude)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    FlSource *source = g_ptr_array_index (sources, i);
    GString *text = g_string_new (prelude);

    fl_code_append_place (text, source->name, 1);
    g_string_append (text, source->text);
    fl_text_take (&source->text, g_string_free (text, FALSE));
  }
}

gboolean
fl_case_mentions (const FlCase *work, const char *pattern)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    const FlSource *source = g_ptr_array_index (sources, i);
    g_autofree char *code = fl_code_blank (source->text);

    if (fl_code_matches (code, pattern))
      return TRUE;
  }
  return FALSE;
}

void
fl_case_replace_code (FlCase *work, const char *pattern, const char *replacement)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    FlSource *source = g_ptr_array_index (sources, i);

    fl_text_take (&source->text, fl_code_replace (source->text, pattern, replacement));
  }
}

static void
replace_in_text (char **text, const char *pattern, const char *replacement)
{
  if (*text != NULL)
    fl_text_take (text, fl_code_replace (*text, pattern, replacement));
}

void
fl_case_replace_options (FlCase *work, const char *pattern, const char *replacement)
{
  for (guint i = 0; i < work->programs->len; i++) {
    FlProgram *program = fl_case_program (work, i);
    g_autofree char *options = fl_code_replace (program->options->str, pattern, replacement);

    g_string_assign (program->options, options);
    replace_in_text (&program->link_options, pattern, replacement);
    for (guint j = 0; j < program->sources->len; j++)
      replace_in_text (&fl_program_source (program, j)->options, pattern, replacement);
  }
}

gboolean
fl_case_rename_calls (FlCase *work, const char *names, const char *replacement)
{
  g_autofree char *pattern = g_strdup_printf ("\\b%s(?=\\s*\\()", names);

  if (!fl_case_mentions (work, pattern))
    return FALSE;
  fl_case_replace_code (work, pattern, replacement);
  return TRUE;
}
