/* The type of a cell or of an argument: a number, a vector, an array or a struct. */
#pragma once

#include "fl-element.h"

#define FL_MAX_CHANNELS 4096

typedef struct _FlStruct FlStruct;

/* A plain value, which may be copied freely. */
typedef struct {
  FlElement element;
  guint channels;  /* 0 if the type is not known. */
  gboolean padded; /* A vector of three: the fourth element means nothing. */

  /* If it is not NULL, the type is that struct, stored as so many uchar. See fl-struct.h. */
  const FlStruct *fields;
} FlType;

guint fl_type_size (FlType type);

/* "float", "uchar4", or "uchar[20]" for any other number of elements. */
gboolean fl_type_parse (const char *text, FlType *type, GError **error);
char *fl_type_format (FlType type);

/* An element within any one of the three is right. */
typedef struct {
  guint64 ulp;
  double absolute;
  double relative;
} FlTolerance;

gboolean fl_tolerance_admits (const FlTolerance *self, FlElement element, guint64 actual,
                              guint64 expected);
char *fl_tolerance_format (const FlTolerance *self);
