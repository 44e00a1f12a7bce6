#include "fl-plain-values.h"

#include <float.h>
#include <math.h>

#define VALUES_PER_LINE 12

const FlLaunch *
fl_case_get_plain_launch (const FlCase *work)
{
  const FlProgram *program = fl_case_program (work, 0);
  const FlLaunch *found = NULL;
  gboolean used[FL_MAX_BUFFERS] = { 0 };

  if (work->programs->len > 1 || program->spirv != NULL || fl_program_is_linked (program) ||
      fl_program_source (program, 0)->options != NULL)
    return NULL;
  for (guint i = 0; i < work->launches->len; i++) {
    if (fl_case_launch (work, i)->planted)
      continue;
    if (found != NULL)
      return NULL;
    found = fl_case_launch (work, i);
  }
  for (guint i = 0; found != NULL && i < found->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (found, i);

    if (!fl_argument_is_buffer (argument))
      continue;
    if (used[argument->buffer] || argument->part_offset + argument->part_bytes > 0)
      return NULL;
    used[argument->buffer] = TRUE;
  }
  return found;
}

static FlElement
get_unsigned_element (FlElement element)
{
  if (element == FL_ELEMENT_HALF)
    return FL_ELEMENT_USHORT;
  return element == FL_ELEMENT_FLOAT ? FL_ELEMENT_UINT : FL_ELEMENT_ULONG;
}

FlElement
fl_plain_element (FlElement element, const void *values, gsize size_bytes)
{
  if (!fl_element_is_float (element))
    return element;
  for (gsize i = 0; i < size_bytes / fl_element_size (element); i++) {
    double value = fl_element_to_double (element, fl_element_load (element, values, i));

    if (element == FL_ELEMENT_HALF || !isfinite (value) || (value != 0 && fabs (value) < FLT_MIN))
      return get_unsigned_element (element);
  }
  return element;
}

FlElement
fl_plain_argument_element (const FlArgument *argument)
{
  if (argument->type.channels > 0 && argument->type.fields == NULL)
    return argument->type.element;
  /* piglit's largest vector has 16 numbers. */
  if (argument->size_bytes > 16 * sizeof (guint32) && argument->size_bytes % 8 == 0)
    return FL_ELEMENT_ULONG;
  return argument->size_bytes % 4 == 0 ? FL_ELEMENT_UINT : FL_ELEMENT_UCHAR;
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
        fl_element_from_double (element, g_ascii_strtod (number, NULL)) != bits) {
      number = g_realloc (number, G_ASCII_DTOSTR_BUF_SIZE);
      g_ascii_dtostr (number, G_ASCII_DTOSTR_BUF_SIZE, fl_element_to_double (element, bits));
    }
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
