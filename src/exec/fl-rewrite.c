#include "fl-rewrite.h"

#include "fl-code.h"

void
fl_source_prepend (FlSource *source, const char *prelude)
{
  GString *text = g_string_new (prelude);

  fl_code_append_place (text, source->name, 1);
  g_string_append (text, source->text);
  fl_text_take (&source->text, g_string_free (text, FALSE));
}

void
fl_case_prepend (FlCase *work, const char *prelude)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++)
    fl_source_prepend (g_ptr_array_index (sources, i), prelude);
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

static gboolean
contains (const FlProgram *program, const char *name)
{
  for (guint i = 0; i < program->sources->len; i++) {
    const FlSource *source = fl_program_source (program, i);

    if (strstr (source->text, name) != NULL ||
        (source->options != NULL && strstr (source->options, name) != NULL))
      return TRUE;
  }
  return strstr (program->options->str, name) != NULL;
}

gboolean
fl_case_may_name (const FlCase *work, const char *name)
{
  for (guint i = 0; i < work->programs->len; i++)
    if (contains (fl_case_program (work, i), name))
      return TRUE;
  return FALSE;
}

gboolean
fl_case_redefine (FlCase *work, const char *name, const char *replacement)
{
  g_autofree char *prelude =
      g_strdup_printf ("#undef %1$s\n#define %1$s %2$s\n", name, replacement);
  gboolean is_used = fl_case_may_name (work, name);

  if (is_used)
    fl_case_prepend (work, prelude);
  return is_used;
}

gboolean
fl_source_replace_tokens (FlSource *source, FlReplaceTokenFunc *replace)
{
  g_autoptr (GArray) array = fl_tokens_read (source->text, NULL, NULL);
  FlTokens tokens;
  GString *text;
  guint reached = 0;

  if (array == NULL)
    return FALSE;
  tokens = fl_tokens_of (source->text, array);
  text = g_string_new (NULL);
  for (guint i = 0; i < tokens.count; i++) {
    g_autofree char *replacement = replace (&tokens, i);

    if (replacement == NULL)
      continue;
    g_string_append_len (text, source->text + reached, tokens.items[i].begin - reached);
    g_string_append (text, replacement);
    reached = tokens.items[i].end;
  }
  g_string_append (text, source->text + reached);
  fl_text_take (&source->text, g_string_free (text, FALSE));
  return TRUE;
}
