#include "fl-cl-oclgrind-log.h"

#include "fl-code.h"

static gboolean
rename_place (const GMatchInfo *match, GString *log, gpointer source_lines)
{
  const char *const *lines = source_lines;
  g_autofree char *digits = g_match_info_fetch (match, 1);
  guint64 line = g_ascii_strtoull (digits, NULL, 10);
  g_autofree char *file = NULL;
  guint64 directive = 0; /* The last one before that line, counted from 1. */
  guint64 first_number;

  for (guint64 i = 1; i < line && lines[i - 1] != NULL; i++)
    if (g_str_has_prefix (lines[i - 1], "#line "))
      directive = i;
  if (directive > 0)
    file = fl_code_find (lines[directive - 1], "\"(.*)\"");
  if (file == NULL) {
    g_string_append_printf (log, "input.cl:%s", digits);
    return FALSE;
  }
  first_number = g_ascii_strtoull (lines[directive - 1] + strlen ("#line "), NULL, 10);
  g_string_append_printf (log, "%s:%" G_GUINT64_FORMAT, file, first_number + line - directive - 1);
  return FALSE;
}

char *
fl_oclgrind_log_name_sources (const char *log, const char *source)
{
  g_autoptr (GRegex) place = g_regex_new ("^input\\.cl:(\\d+)", G_REGEX_MULTILINE | G_REGEX_RAW,
                                          G_REGEX_MATCH_DEFAULT, NULL);
  g_auto (GStrv) lines = g_strsplit (source, "\n", -1);

  return g_regex_replace_eval (place, log, -1, 0, G_REGEX_MATCH_DEFAULT, rename_place, lines, NULL);
}
