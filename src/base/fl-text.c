#include "fl-text.h"

#include <glib/gi18n.h>

char *
fl_format_count (guint64 count)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GUINT64_FORMAT, count);
  for (gssize at = (gssize) text->len - 3; at > 0; at -= 3)
    g_string_insert (text, at, C_ ("thousands separator", ","));
  return g_string_free (text, FALSE);
}

char *
fl_format_large_count (guint64 count)
{
  static const char prefixes[] = "MGTPE";
  double scaled = (double) count / 1e6;
  guint prefix = 0;

  if (count < 1000000)
    return fl_format_count (count);
  for (; scaled >= 999.95; prefix++)
    scaled /= 1000;
  return g_strdup_printf ("%.1f %c", scaled, prefixes[prefix]);
}

char *
fl_format_bytes (guint64 size_bytes)
{
  g_autofree char *text = g_format_size_full (size_bytes, G_FORMAT_SIZE_IEC_UNITS);

  /* GLib's no-break space turns into a question mark on an ASCII terminal. */
  return fl_text_to_line (text);
}

gulong
fl_plural (guint64 count)
{
  return count > 1000000 ? count % 1000000 + 1000000 : count;
}

char *
fl_text_to_line (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *line = g_string_new (NULL);
  gboolean space_due = FALSE;

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);

    if (g_unichar_isspace (character) || g_unichar_iscntrl (character)) {
      space_due = line->len > 0;
      continue;
    }
    if (space_due)
      g_string_append_c (line, ' ');
    space_due = FALSE;
    g_string_append_unichar (line, character);
  }
  return g_string_free (line, FALSE);
}

char *
fl_format_sizes (const guint64 *sizes, guint count, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? separator : "", sizes[i]);
  return g_string_free (text, FALSE);
}

void
fl_text_take (char **place, char *text)
{
  g_free (*place);
  *place = text;
}

void
fl_text_add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}
