#include "fl-c-literal.h"

/* Octal escapes have a fixed length, and an escaped question mark begins no trigraph. */
void
fl_c_append_literal (GString *code, const char *before, const char *text, const char *after)
{
  g_string_append_printf (code, "%s\"", before);
  for (const guchar *at = (const guchar *) text; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\' || *at == '?')
      g_string_append_printf (code, "\\%c", *at);
    else if (g_ascii_isprint (*at))
      g_string_append_c (code, (char) *at);
    else
      g_string_append_printf (code, "\\%03o", *at);
  }
  g_string_append_printf (code, "\"%s", after);
}
