#include "fl-element.h"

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

double
fl_element_to_double (FlElement element, guint64 bits)
{
  guint32 bits32 = bits;
  float single;
  double value;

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
  gboolean single = element == FL_ELEMENT_FLOAT;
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

guint64
fl_element_poison (FlElement element)
{
  guint64 both_halves = (guint64) FL_POISON << 32 | FL_POISON;

  return both_halves & (sign_bit (element) - 1 + sign_bit (element));
}
