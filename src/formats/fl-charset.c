#include "fl-charset.h"

#include <uchardet.h>

/* uchardet is slow, and no surer after more text than this. */
#define SAMPLE_BYTES ((gsize) 256 << 10)

static const struct {
  const char *detected;
  const char *meant;
} substitutes[] = {
  /* iconv's Shift JIS turns each backslash into a yen sign, which would change the program. */
  { "SHIFT_JIS", "CP932" },
  /* A short comment often passes for a code page of DOS or of the classic Mac OS. */
  { "MAC-CYRILLIC", "WINDOWS-1251" },
  { "MAC-CENTRALEUROPE", "WINDOWS-1252" },
  { "IBM852", "WINDOWS-1252" },
};

const char *
fl_charset_detect (const char *data, gsize size_bytes)
{
  uchardet_t detector = uchardet_new ();
  const char *charset;

  uchardet_handle_data (detector, data, MIN (size_bytes, SAMPLE_BYTES));
  uchardet_data_end (detector);
  charset = g_intern_string (uchardet_get_charset (detector));
  uchardet_delete (detector);
  g_debug ("uchardet takes the text for \"%s\"", charset);

  for (gsize i = 0; i < G_N_ELEMENTS (substitutes); i++)
    if (g_str_equal (charset, substitutes[i].detected))
      return substitutes[i].meant;
  return *charset != '\0' ? charset : NULL;
}
