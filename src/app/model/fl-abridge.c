#include "fl-abridge.h"

char *
fl_abridge (const char *text, glong most_characters)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (g_utf8_strlen (valid, -1) <= most_characters)
    return g_steal_pointer (&valid);
  *g_utf8_offset_to_pointer (valid, most_characters) = '\0';
  return g_strconcat (valid, "…", NULL);
}
