#include "fl-plain-values.h"

#include <float.h>
#include <math.h>

#define VALUES_PER_LINE 12

const FlLaunch *
fl_case_get_plain_launch (const FlCase *work)
{
  const FlLaunch *found = NULL;
  gboolean used[FL_MAX_BUFFERS] = { 0 };

  for (guint i = 0; i < work->launches->len; i++) {
    if (fl_case_launch (work, i)->planted)
      continue;
    if (found != NULL)
      return NULL;
    found = fl_case_launch (work, i);
  }
  for (guint i = 0; found != NULL && i < found->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (found, i);

    if (fl_argument_is_buffer (argument) &&
        (used[argument->buffer]++ || argument->part_offset + argument->part_bytes > 0))
      return NULL;
  }
  return found;
}

FlElement
fl_plain_element (FlElement element, const void *values, gsize size_bytes)
{
  FlElement bits = element == FL_ELEMENT_DOUBLE  ? FL_ELEMENT_ULONG
                   : element == FL_ELEMENT_FLOAT ? FL_ELEMENT_UINT
                                                 : FL_ELEMENT_USHORT;

  for (gsize i = 0; fl_element_is_float (element) && i < size_bytes / fl_element_size (element);
       i++) {
    double value = fl_element_to_double (element, fl_element_load (element, values, i));

    if (element == FL_ELEMENT_HALF || !isfinite (value) || (value != 0 && fabs (value) < FLT_MIN))
      return bits;
  }
  return element;
}

void
fl_plain_append (GString *text, FlElement element, const void *values, gsize size_bytes,
                 const char *line_break)
{
  for (gsize i = 0; i < size_bytes / fl_element_size (element); i++) {
    guint64 bits = fl_element_load (element, values, i);
    g_autofree char *number = fl_element_format (element, bits);

    /* piglit reads a float through a double, where the shortest text may round twice. */
    if (element == FL_ELEMENT_FLOAT &&
        fl_element_from_double (element, g_ascii_strtod (number, NULL)) != bits)
      g_ascii_dtostr (number = g_realloc (number, G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE,
                      fl_element_to_double (element, bits));
    g_string_append_printf (text, "%s%s", i > 0 && i % VALUES_PER_LINE == 0 ? line_break : " ",
                            number);
  }
}

gboolean
fl_plain_is_constant (FlElement element, const void *values, gsize size_bytes)
{
  return memcmp (values, (const guint8 *) values + fl_element_size (element),
                 size_bytes - fl_element_size (element)) == 0;
}
