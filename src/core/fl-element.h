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
} FlElement;

/* The OpenCL C name. */
const char *fl_element_name (FlElement element);
guint fl_element_size (FlElement element);
gboolean fl_element_is_float (FlElement element);

guint64 fl_element_load (FlElement element, const void *array, gsize index);
double fl_element_to_double (FlElement element, guint64 bits);

/* How many representable values apart two are: ULP for floats. G_MAXUINT64 if either is NaN. */
guint64 fl_element_distance (FlElement element, guint64 a, guint64 b);

/* Decimal text that reads back to the same bits, whatever the locale. */
char *fl_element_format (FlElement element, guint64 bits);
char *fl_element_format_hex (FlElement element, guint64 bits);

/* What an output holds before its launch: a NaN as float and as double, and in no byte zero. */
#define FL_POISON 0xfffadeadu
guint64 fl_element_poison (FlElement element);
