#include "fl-printf-format.h"

#define DIGITS "0123456789"
#define MOST_DIGITS 3 /* Of a width or a precision. */

typedef struct {
  char *start;      /* "%", the flags, the width and the precision. */
  guint size_bytes; /* Of a whole number, as its length modifier says. */
  char letter;
} Conversion;

/* @format points to a "%". Returns what follows the conversion, or NULL if it is none. */
static const char *
parse_conversion (const char *format, Conversion *self)
{
  static const struct {
    const char *text;
    guint size_bytes;
  } lengths[] = { { "hh", 1 }, { "hl", 4 }, { "h", 2 }, { "ll", 8 }, { "l", 8 }, { "z", 8 } };
  const char *at = format + 1 + strspn (format + 1, "-+ #0");
  gsize width_digits = strspn (at, DIGITS), precision_digits = 0, start_length;

  at += width_digits;
  if (*at == '.') {
    precision_digits = strspn (at + 1, DIGITS);
    at += 1 + precision_digits;
  }
  start_length = at - format;
  if (*at == 'v')
    at += 1 + strspn (at + 1, DIGITS);

  self->size_bytes = 4;
  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++) {
    if (g_str_has_prefix (at, lengths[i].text)) {
      self->size_bytes = lengths[i].size_bytes;
      at += strlen (lengths[i].text);
      break;
    }
  }
  if (*at == '\0' || strchr ("diouxXfFeEgGaAcsp", *at) == NULL ||
      MAX (width_digits, precision_digits) > MOST_DIGITS)
    return NULL;
  self->letter = *at;
  self->start = g_strndup (format, start_length);
  return at + 1;
}

static void
append_number (GString *text, const Conversion *conversion, FlElement element, guint64 bits)
{
  gboolean is_float = fl_element_is_float (element);
  guint unused_bits = 64 - 8 * MIN (conversion->size_bytes, fl_element_size (element));
  g_autofree char *format = NULL;

  if (is_float && strchr ("fFeEgGaA", conversion->letter) != NULL) {
    format = g_strdup_printf ("%s%c", conversion->start, conversion->letter);
    g_string_append_printf (text, format, fl_element_to_double (element, bits));
  } else if (!is_float && strchr ("di", conversion->letter) != NULL) {
    format = g_strdup_printf ("%slld", conversion->start);
    g_string_append_printf (text, format, (long long) (bits << unused_bits) >> unused_bits);
  } else if (!is_float && strchr ("ouxX", conversion->letter) != NULL) {
    format = g_strdup_printf ("%sll%c", conversion->start, conversion->letter);
    g_string_append_printf (text, format,
                            (unsigned long long) (bits << unused_bits) >> unused_bits);
  } else if (!is_float && conversion->letter == 'c') {
    format = g_strdup_printf ("%sc", conversion->start);
    g_string_append_printf (text, format, (int) (bits & 0xff));
  } else {
    /* What a device prints for the wrong conversion is undefined; the value itself is not. */
    g_autofree char *plain = fl_element_format (element, bits);

    g_string_append (text, plain);
  }
}

static void
append_value (GString *text, const Conversion *conversion, const FlPrintfValue *value)
{
  if (value->string != NULL) {
    g_autofree char *format = g_strdup_printf ("%ss", conversion->start);

    g_string_append_printf (text, format, value->string);
  } else if (value->numbers == NULL) {
    g_string_append (text, "0x?");
  } else {
    for (guint i = 0; i < value->type.channels - value->type.padded; i++) {
      g_string_append (text, i > 0 ? "," : "");
      append_number (text, conversion, value->type.element,
                     fl_element_load (value->type.element, value->numbers, i));
    }
  }
}

void
fl_printf_append (GString *text, const char *format, const FlPrintfValue *values, guint count)
{
  guint used = 0;

  while (*format != '\0') {
    Conversion conversion = { 0 };
    const char *rest = NULL;

    if (*format == '%' && used < count)
      rest = parse_conversion (format, &conversion);
    if (rest == NULL) {
      g_string_append_c (text, *format);
      format += g_str_has_prefix (format, "%%") ? 2 : 1;
      continue;
    }
    append_value (text, &conversion, &values[used]);
    g_free (conversion.start);
    used++;
    format = rest;
  }
}
