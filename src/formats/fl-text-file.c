#include "fl-text-file.h"

#include "fl-file.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *
guess_charset (const guint8 *data, gsize size_bytes)
{
  if (size_bytes >= 4 && memcmp (data, "\xff\xfe\0\0", 4) == 0)
    return "UTF-32LE";
  /* Without a mark, a file that begins in ASCII gives itself away by its zeros. */
  if (size_bytes >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || (data[0] != 0 && data[1] == 0)))
    return "UTF-16LE";
  if (size_bytes >= 2 && (memcmp (data, "\xfe\xff", 2) == 0 || (data[0] == 0 && data[1] != 0)))
    return "UTF-16BE";
  /* Some 8-bit code page. Latin-1 gives every byte back when the file is saved. */
  return g_utf8_validate_len ((const char *) data, size_bytes, NULL) ? NULL : "ISO-8859-1";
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
  gsize size_bytes, length;
  const guint8 *data = g_bytes_get_data (bytes, &size_bytes);
  g_autofree char *text = NULL;
  FlTextForm found = { 0 };

  if ((length = size_bytes) == 0)
    text = g_strdup ("");
  else if ((found.charset = guess_charset (data, size_bytes)) == NULL)
    text = g_strndup ((const char *) data, size_bytes);
  else
    text = g_convert ((const char *) data, (gssize) size_bytes, "UTF-8", found.charset, NULL,
                      &length, NULL);
  if (text == NULL || strlen (text) != length) {
    fl_fail_at (error, name, 0, _ ("This is not a text file."));
    return NULL;
  }

  if ((found.has_mark = g_str_has_prefix (text, BYTE_ORDER_MARK)))
    memmove (text, text + 3, length - 2);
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
