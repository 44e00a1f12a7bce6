/* The layout of a struct of OpenCL C. Bytes that belong to no field are padding. */
#pragma once

#include "fl-type.h"

typedef struct {
  /* As it would be written after a dot. Inner structs are flattened: "box.corners[1].x". */
  const char *name;
  FlType type; /* A number, a vector or an array of numbers; never a struct. */
  guint offset_bytes;
} FlField;

/* Layouts are interned: they last as long as the process, any thread may read them, and equal ones
 * have the same address. */
struct _FlStruct {
  const char *name; /* One word. */
  guint size_bytes;
  guint n_fields;
  const FlField *fields; /* In the order of their offsets. */
};

/* Copies what it needs. Fails unless the fields are in order, apart and inside the struct. */
const FlStruct *fl_struct_intern (const char *name, guint size_bytes, const FlField *fields,
                                  guint n_fields, GError **error);

static inline FlType
fl_struct_get_type (const FlStruct *self)
{
  return (FlType){ .element = FL_ELEMENT_UCHAR, .channels = self->size_bytes, .fields = self };
}
