#include "fl-text-file.h"

#include "fl-charset.h"
#include "fl-file.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Every byte is a character of Latin-1, and comes back when the file is saved. */
#define UNKNOWN_CHARSET "ISO-8859-1"

/* uchardet does not report the byte order, and misses UTF-16 that has no mark. A file that begins
 * with a mark or with ASCII shows both in its first character. NULL for any other file. */
static const char *
find_wide_charset (const char *data, gsize size_bytes)
{
  static const struct {
    const char *charset;
    gsize unit_bytes;
  } forms[] = { { "UTF-32LE", 4 }, { "UTF-32BE", 4 }, { "UTF-16LE", 2 }, { "UTF-16BE", 2 } };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++) {
    gssize first_bytes = (gssize) MIN (forms[i].unit_bytes, size_bytes);
    g_autofree char *first =
        g_convert (data, first_bytes, "UTF-8", forms[i].charset, NULL, NULL, NULL);
    gunichar character = first != NULL ? g_utf8_get_char (first) : 0;

    if (character == 0xfeff || (character > 0 && character <= 0xff))
      return forms[i].charset;
  }
  return NULL;
}

/* Returns NULL if @data is not text in @charset. */
static char *
convert_to_utf8 (const char *data, gsize size_bytes, const char *charset)
{
  gsize length = 0;
  g_autofree char *text =
      g_convert (data, (gssize) size_bytes, "UTF-8", charset, NULL, &length, NULL);

  if (text == NULL || strlen (text) != length)
    return NULL;
  return g_steal_pointer (&text);
}

/* Returns NULL if @data is not text. */
static char *
decode (const char *data, gsize size_bytes, const char **charset)
{
  char *text;

  if (size_bytes == 0)
    return g_strdup ("");
  if (g_utf8_validate_len (data, size_bytes, NULL))
    return g_strndup (data, size_bytes);

  *charset = find_wide_charset (data, size_bytes);
  if (*charset != NULL)
    return convert_to_utf8 (data, size_bytes, *charset);

  *charset = fl_charset_detect (data, size_bytes);
  text = *charset != NULL ? convert_to_utf8 (data, size_bytes, *charset) : NULL;
  if (text != NULL)
    return text;

  g_debug ("No encoding fits the text; reading it as %s", UNKNOWN_CHARSET);
  *charset = UNKNOWN_CHARSET;
  return convert_to_utf8 (data, size_bytes, *charset);
}

/* Returns whether there was a CRLF. */
static gboolean
unify_line_ends (char *text)
{
  gboolean crlf = strstr (text, "\r\n") != NULL;
  char *to = text;

  for (const char *from = text; *from != '\0'; from++)
    if (from[0] != '\r' || from[1] != '\n')
      *to++ = *from == '\r' ? '\n' : *from;
  *to = '\0';
  return crlf;
}

char *
fl_text_decode (GBytes *bytes, const char *name, FlTextForm *form, GError **error)
{
  gsize size_bytes;
  const char *data = g_bytes_get_data (bytes, &size_bytes);
  FlTextForm found = { 0 };
  g_autofree char *text = decode (data, size_bytes, &found.charset);

  if (text == NULL) {
    fl_fail_at (error, name, 0, _ ("This is not a text file."));
    return NULL;
  }

  found.has_mark = g_str_has_prefix (text, BYTE_ORDER_MARK);
  if (found.has_mark)
    memmove (text, text + 3, strlen (text) - 2);
  found.crlf = unify_line_ends (text);
  if (form != NULL)
    *form = found;
  return g_steal_pointer (&text);
}

GBytes *
fl_text_encode (const char *text, const FlTextForm *form)
{
  g_autoptr (GString) whole = g_string_new (form->has_mark ? BYTE_ORDER_MARK : "");
  char *converted = NULL;
  gsize size_bytes;

  for (; *text != '\0'; text++) {
    if (*text == '\n' && form->crlf)
      g_string_append_c (whole, '\r');
    g_string_append_c (whole, *text);
  }
  if (form->charset != NULL)
    converted = g_convert (whole->str, (gssize) whole->len, form->charset, "UTF-8", NULL,
                           &size_bytes, NULL);
  return converted != NULL ? g_bytes_new_take (converted, size_bytes)
                           : g_bytes_new (whole->str, whole->len);
}

char *
fl_text_file_read (const char *path, FlTextForm *form, GError **error)
{
  g_autoptr (GBytes) bytes = fl_file_read (path, FL_MAX_TEXT_BYTES, error);

  return bytes != NULL ? fl_text_decode (bytes, path, form, error) : NULL;
}
