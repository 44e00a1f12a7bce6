/* The table of types in an answer to FL_CLC_TREE. */
#pragma once

#include "fl-ast.h"

typedef struct {
  GArray *records;     /* FlTypeRecord */
  GHashTable *indices; /* The GBytes of a record → its index. */
} FlTypeTable;

void fl_type_table_init (FlTypeTable *self);
void fl_type_table_clear (FlTypeTable *self);

/* Returns its index. libclang gives the array that a parameter was written as, in place of the
 * pointer that it is, so the caller says whether an array can be meant. */
guint fl_type_table_add (FlTypeTable *self, CXType type, gboolean may_be_array);

static inline const FlTypeRecord *
fl_type_table_get (const FlTypeTable *self, guint index)
{
  return &g_array_index (self->records, FlTypeRecord, index);
}
