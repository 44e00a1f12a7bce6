/* The scalar types that buffers hold. Values travel as their bits, in the low end of a guint64. */
#pragma once

#include <glib.h>

typedef enum {
  FL_ELEMENT_CHAR,
  FL_ELEMENT_UCHAR,
  FL_ELEMENT_SHORT,
  FL_ELEMENT_USHORT,
  FL_ELEMENT_INT,
  FL_ELEMENT_UINT,
  FL_ELEMENT_LONG,
  FL_ELEMENT_ULONG,
  FL_ELEMENT_FLOAT,
  FL_ELEMENT_DOUBLE,
  FL_ELEMENT_HALF,
  FL_N_ELEMENTS,
} FlElement;

/* The OpenCL C name. */
const char *fl_element_name (FlElement element);
guint fl_element_size (FlElement element);
gboolean fl_element_is_float (FlElement element);

guint64 fl_element_load (FlElement element, const void *array, gsize index);
double fl_element_to_double (FlElement element, guint64 bits);
void fl_element_store (FlElement element, void *array, gsize index, guint64 bits);

/* Floats round to nearest; whole numbers are cut off and saturate. */
guint64 fl_element_from_double (FlElement element, double value);

/* How many representable values apart two are: ULP for floats. G_MAXUINT64 if either is NaN. */
guint64 fl_element_distance (FlElement element, guint64 a, guint64 b);

/* Decimal text that reads back to the same bits, whatever the locale. */
char *fl_element_format (FlElement element, guint64 bits);
char *fl_element_format_hex (FlElement element, guint64 bits);

/* Also keeps a NaN's bits, as "nan(7fc00001)". */
char *fl_element_format_exactly (FlElement element, guint64 bits);

/* Reads that, or 0x and the bits of a whole number. */
gboolean fl_element_parse (FlElement element, const char *text, guint64 *bits, GError **error);

/* What an output holds before its launch. No byte of it is zero. As a float it is a signalling NaN,
 * which arithmetic changes, so that a cell computed from poison differs from one left alone. */
#define FL_POISON 0xffbadeadu
guint64 fl_element_poison (FlElement element);
