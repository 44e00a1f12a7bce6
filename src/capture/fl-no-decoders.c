/* Takes the place of fl-charset.c in the capture library. uchardet would bring the C++ runtime into
 * the captured program, where it can clash with the program's own. A header that is not Unicode is
 * therefore read as Latin-1, which loses none of its bytes. */
#include "fl-charset.h"

const char *
fl_charset_detect (const char *data, gsize size_bytes)
{
  return NULL;
}
