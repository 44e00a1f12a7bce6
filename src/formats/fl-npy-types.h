/* NumPy's descriptions of types, as the header of a .npy file holds them. Any thread may call
 * these. */
#pragma once

#include "fl-error.h"
#include "fl-struct.h"

typedef struct {
  FlElement element;
  guint parts; /* The elements in one number: two if it is complex, and a record's bytes. */
  gboolean big_endian;
  const FlStruct *fields; /* Of a structured array; otherwise NULL. */
} FlNpyType;

/* Reads "<f4'", which follows a quote, or a list of fields. Stores where that ends in @end. */
gboolean fl_npy_type_parse (const char *text, FlNpyType *type, const char **end, GError **error);

/* Appends "'<f4'", or for a struct the list of its fields and the padding between them. */
void fl_npy_type_append (GString *text, FlElement element, const FlStruct *layout);

gboolean fl_npy_fail_as_damaged (GError **error);
