#include "fl-element.h"

#include "fl-error.h"
#include "fl-text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>

typedef enum {
  SIGNED,
  UNSIGNED,
  FLOATING,
} Family;

static const struct {
  const char *name;
  guint size_bytes;
  Family family;
} elements[] = {
  [FL_ELEMENT_CHAR] = { "char", 1, SIGNED },     [FL_ELEMENT_UCHAR] = { "uchar", 1, UNSIGNED },
  [FL_ELEMENT_SHORT] = { "short", 2, SIGNED },   [FL_ELEMENT_USHORT] = { "ushort", 2, UNSIGNED },
  [FL_ELEMENT_INT] = { "int", 4, SIGNED },       [FL_ELEMENT_UINT] = { "uint", 4, UNSIGNED },
  [FL_ELEMENT_LONG] = { "long", 8, SIGNED },     [FL_ELEMENT_ULONG] = { "ulong", 8, UNSIGNED },
  [FL_ELEMENT_FLOAT] = { "float", 4, FLOATING }, [FL_ELEMENT_DOUBLE] = { "double", 8, FLOATING },
  [FL_ELEMENT_HALF] = { "half", 2, FLOATING },
};

const char *
fl_element_name (FlElement element)
{
  return elements[element].name;
}

guint
fl_element_size (FlElement element)
{
  return elements[element].size_bytes;
}

gboolean
fl_element_is_float (FlElement element)
{
  return elements[element].family == FLOATING;
}

guint64
fl_element_load (FlElement element, const void *array, gsize index)
{
  const guint8 *bytes = array;
  guint16 bits16;
  guint32 bits32;
  guint64 bits64;

  switch (elements[element].size_bytes) {
  case 1:
    return bytes[index];
  case 2:
    memcpy (&bits16, bytes + 2 * index, 2);
    return bits16;
  case 4:
    memcpy (&bits32, bytes + 4 * index, 4);
    return bits32;
  default:
    memcpy (&bits64, bytes + 8 * index, 8);
    return bits64;
  }
}

static guint64
sign_bit (FlElement element)
{
  return (guint64) 1 << (8 * elements[element].size_bytes - 1);
}

static gint64
sign_extend (FlElement element, guint64 bits)
{
  return (gint64) ((bits ^ sign_bit (element)) - sign_bit (element));
}

void
fl_element_store (FlElement element, void *array, gsize index, guint64 bits)
{
  memcpy ((guint8 *) array + index * elements[element].size_bytes,
          &(guint64){ GUINT64_TO_LE (bits) }, elements[element].size_bytes);
}

static double
half_to_double (guint bits)
{
  int exponent = (int) (bits >> 10 & 31);
  int fraction = (int) (bits & 1023);
  double size;

  if (exponent == 31)
    size = fraction != 0 ? NAN : INFINITY;
  else if (exponent == 0)
    size = ldexp (fraction, -24);
  else
    size = ldexp (fraction + 1024, exponent - 25);
  return bits & 0x8000 ? -size : size;
}

static guint
half_from_double (double value)
{
  guint sign = signbit (value) ? 0x8000 : 0;
  int exponent;

  if (!(fabs (value) < 65520))
    return sign | (isnan (value) ? 0x7e00 : 0x7c00);
  exponent = value != 0 ? MAX (ilogb (value), -14) : -14;
  /* A fraction that rounds up to 2048 carries into the exponent by itself. */
  return sign | (((exponent + 14) << 10) + (guint) nearbyint (ldexp (fabs (value), 10 - exponent)));
}

static guint64
all_bits (FlElement element)
{
  return sign_bit (element) - 1 + sign_bit (element);
}

guint64
fl_element_from_double (FlElement element, double value)
{
  gboolean is_signed = elements[element].family == SIGNED;
  double beyond = (is_signed ? 1.0 : 2.0) * (double) sign_bit (element);
  float single = (float) value;

  if (element == FL_ELEMENT_HALF)
    return half_from_double (value);
  if (elements[element].family == FLOATING)
    return fl_element_load (element, element == FL_ELEMENT_FLOAT ? (void *) &single : &value, 0);
  if (value >= beyond)
    return all_bits (element) >> is_signed;
  if (!is_signed || isnan (value))
    return value > 0 ? (guint64) value : 0;
  return (guint64) (gint64) MAX (value, -beyond) & all_bits (element);
}

double
fl_element_to_double (FlElement element, guint64 bits)
{
  guint32 bits32 = bits;
  float single;
  double value;

  if (element == FL_ELEMENT_HALF)
    return half_to_double (bits);
  if (element == FL_ELEMENT_FLOAT) {
    memcpy (&single, &bits32, sizeof single);
    return single;
  }
  if (element == FL_ELEMENT_DOUBLE) {
    memcpy (&value, &bits, sizeof value);
    return value;
  }
  return elements[element].family == SIGNED ? (double) sign_extend (element, bits) : (double) bits;
}

/* Maps bits to a number that grows with the value. Both zeros map to the same one. */
static guint64
rank (FlElement element, guint64 bits)
{
  guint64 sign = sign_bit (element);

  switch (elements[element].family) {
  case SIGNED:
    return bits ^ sign;
  case FLOATING:
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
  default:
    return bits;
  }
}

guint64
fl_element_distance (FlElement element, guint64 a, guint64 b)
{
  if (isnan (fl_element_to_double (element, a)) || isnan (fl_element_to_double (element, b)))
    return G_MAXUINT64;
  a = rank (element, a);
  b = rank (element, b);
  return a > b ? a - b : b - a;
}

static char *
format_float (FlElement element, double value)
{
  gboolean single = element != FL_ELEMENT_DOUBLE;
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "";

  if (isnan (value))
    return g_strdup ("nan");

  for (int digits = single ? 6 : 15; digits <= (single ? 9 : 17); digits++) {
    char format[8];
    double parsed;

    g_snprintf (format, sizeof format, "%%.%dg", digits);
    parsed = g_ascii_strtod (g_ascii_formatd (text, sizeof text, format, value), NULL);
    if ((single ? (float) parsed : parsed) == value)
      break;
  }
  return g_strdup (text);
}

char *
fl_element_format (FlElement element, guint64 bits)
{
  switch (elements[element].family) {
  case SIGNED:
    return g_strdup_printf ("%" G_GINT64_FORMAT, sign_extend (element, bits));
  case UNSIGNED:
    return g_strdup_printf ("%" G_GUINT64_FORMAT, bits);
  default:
    return format_float (element, fl_element_to_double (element, bits));
  }
}

char *
fl_element_format_hex (FlElement element, guint64 bits)
{
  return g_strdup_printf ("%0*" G_GINT64_MODIFIER "x", 2 * (int) fl_element_size (element), bits);
}

char *
fl_element_format_exactly (FlElement element, guint64 bits)
{
  if (isnan (fl_element_to_double (element, bits)) && bits != fl_element_from_double (element, NAN))
    return g_strdup_printf ("nan(%" G_GINT64_MODIFIER "x)", bits);
  return fl_element_format (element, bits);
}

static gboolean
parse_float (FlElement element, const char *text, guint64 *bits)
{
  char *end;

  if (g_ascii_strncasecmp (text, "nan(", 4) == 0) {
    *bits = g_ascii_strtoull (text + 4, &end, 16);
    return g_str_equal (end, ")") && *bits <= all_bits (element) &&
           isnan (fl_element_to_double (element, *bits));
  }
  *bits = fl_element_from_double (element, g_ascii_strtod (text, &end));
  /* It may have the suffix that it has in a kernel. */
  return end != text && (*end == '\0' || g_ascii_strcasecmp (end, "f") == 0);
}

/* Hexadecimal digits give the bits, so they may set the sign. */
static guint64
get_greatest_magnitude (FlElement element, gboolean negative, gboolean is_hex)
{
  gboolean is_signed = elements[element].family == SIGNED;

  if (negative)
    return is_signed ? sign_bit (element) : 0;
  return is_signed && !is_hex ? sign_bit (element) - 1 : all_bits (element);
}

static gboolean
parse_whole (FlElement element, const char *text, guint64 *bits)
{
  gboolean negative = *text == '-';
  const char *digits = text + (negative || *text == '+');
  gboolean is_hex = g_ascii_strncasecmp (digits, "0x", 2) == 0;
  guint64 most = get_greatest_magnitude (element, negative, is_hex);
  char *end;

  errno = 0;
  *bits = g_ascii_strtoull (digits, &end, is_hex ? 16 : 10);
  if (!g_ascii_isdigit (*digits) || *end != '\0' || errno != 0 || *bits > most)
    return FALSE;
  *bits = (negative ? -*bits : *bits) & all_bits (element);
  return TRUE;
}

gboolean
fl_element_parse (FlElement element, const char *text, guint64 *bits, GError **error)
{
  gboolean is_valid = fl_element_is_float (element) ? parse_float (element, text, bits)
                                                    : parse_whole (element, text, bits);
  g_autofree char *start = NULL;
  g_autofree char *printable = NULL;

  if (is_valid)
    return TRUE;
  start = g_strndup (text, 60);
  printable = fl_text_to_line (start);
  if (strchr (text, ',') != NULL)
    return fl_fail (
        error, FL_ERROR_INPUT,
        _ ("“%s” has a comma. Write decimals with a point, and put spaces between numbers."),
        printable);
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a value of type %s."), printable,
                  fl_element_name (element));
}

guint64
fl_element_poison (FlElement element)
{
  if (element == FL_ELEMENT_HALF)
    return 0xfdad;
  return ((guint64) 0xfff4dead << 32 | FL_POISON) & all_bits (element);
}
