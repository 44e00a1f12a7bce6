/* Numbers, vectors and structs as text. Any thread may call these; the caller owns the results. */
#pragma once

#include "fl-struct.h"

/* One number of a cell. */
typedef struct {
  FlElement element;
  guint offset_bytes;
} FlLane;

/* The FlLane of a cell in order, without the padding of structs and of vectors of three. */
GArray *fl_type_list_lanes (FlType type);

/* Whether every byte that belongs to no lane is zero, so that a list of numbers loses nothing. */
gboolean fl_values_have_zero_padding (FlType type, const void *values, gsize cells);

/* Returns the bits of each number that @text lists, as guint64. They take the types of @lanes in
 * turn, starting again after the last. */
GArray *fl_values_parse (GArray *lanes, const char *text, GError **error);

/* Reads exactly one cell's numbers into @cell. A failure changes nothing. */
gboolean fl_cell_parse (FlType type, const char *text, void *cell, GError **error);

/* Lists the numbers of @cells cells. */
char *fl_values_format (FlType type, const void *values, gsize cells);

/* Reads "mass=1 position=0 0 0" into the struct at @value, whose other fields stay as they are. */
gboolean fl_fields_parse (const FlStruct *layout, const char *text, void *value, GError **error);

/* Text that gives @value, when it is read into zeros. That includes padding that is not zero. */
char *fl_fields_format (const FlStruct *layout, const void *value);

/* Appends the bytes that pairs of hexadecimal digits spell. FALSE if there is anything else. */
gboolean fl_hex_parse (const char *text, GByteArray *bytes);
