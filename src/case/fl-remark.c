#include "fl-remark.h"

#include "fl-code.h"

static void
remark_clear (gpointer data)
{
  g_free (((FlRemark *) data)->text);
}

GArray *
fl_remarks_new (void)
{
  GArray *remarks = g_array_new (FALSE, FALSE, sizeof (FlRemark));

  g_array_set_clear_func (remarks, remark_clear);
  return remarks;
}

/* Clang puts "error:" after the place, and PoCL before it. */
GArray *
fl_remarks_from_log (const char *log, const char *source_name)
{
  g_autofree char *name = fl_code_name_file (source_name);
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern =
      g_strdup_printf ("^(\\w+: )?%s:(\\d+):\\d+(?: <[^>]*>)?: (.*)$", escaped);
  g_autofree char *text = g_utf8_make_valid (log, -1);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GArray *remarks = fl_remarks_new ();

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_auto (GStrv) parts = g_match_info_fetch_all (match);
    FlRemark remark = { .line = MIN (g_ascii_strtoull (parts[2], NULL, 10), G_MAXINT),
                        .text = g_strconcat (parts[1], parts[3], NULL) };

    remark.is_error = fl_code_matches (remark.text, "^(fatal )?error");
    g_array_append_val (remarks, remark);
  }
  return remarks;
}
