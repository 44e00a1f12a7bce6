#include "fl-ast-tree-types.h"

#include "fl-ast-types.h"

static guint
add_record (FlTypeTable *self, const FlTypeRecord *record)
{
  g_autoptr (GBytes) key = g_bytes_new (record, sizeof *record);
  gpointer known;

  if (g_hash_table_lookup_extended (self->indices, key, NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_hash_table_insert (self->indices, g_steal_pointer (&key),
                       GUINT_TO_POINTER (self->records->len));
  g_array_append_val (self->records, *record);
  return self->records->len - 1;
}

void
fl_type_table_init (FlTypeTable *self)
{
  self->records = g_array_new (FALSE, FALSE, sizeof (FlTypeRecord));
  self->indices =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  add_record (self, &(FlTypeRecord){ 0 });
}

void
fl_type_table_clear (FlTypeTable *self)
{
  g_array_unref (self->records);
  g_hash_table_unref (self->indices);
}

static FlTypeClass
classify (CXType type)
{
  switch (type.kind) {
  case CXType_Bool:
    return FL_CLASS_BOOL;
  case CXType_Pointer:
    return FL_CLASS_POINTER;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
    return FL_CLASS_ARRAY;
  case CXType_Record:
    return FL_CLASS_RECORD;
  case CXType_OCLSampler:
    return FL_CLASS_SAMPLER;
  default:
    break;
  }
  if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW)
    return FL_CLASS_IMAGE;
  return fl_ast_convert_type (type).channels > 0 ? FL_CLASS_NUMBER : FL_CLASS_OTHER;
}

static FlSpace
find_space (CXType type)
{
  guint space = clang_getAddressSpace (type);

  return space <= FL_SPACE_PRIVATE ? space : FL_SPACE_NONE;
}

/* Clang keeps the qualifiers of an array's elements on the array. */
static guint
add_element (FlTypeTable *self, CXType array)
{
  guint index = fl_type_table_add (self, clang_getElementType (array), TRUE);
  FlTypeRecord element = *fl_type_table_get (self, index);

  element.space = MAX (element.space, find_space (array));
  element.is_const |= clang_isConstQualifiedType (array) != 0;
  return add_record (self, &element);
}

guint
fl_type_table_add (FlTypeTable *self, CXType type, gboolean may_be_array)
{
  FlTypeRecord record = { 0 };

  type = clang_getCanonicalType (type);
  if (type.kind == CXType_Invalid)
    return 0;
  record.class = classify (type);
  if (record.class == FL_CLASS_ARRAY)
    record.target = add_element (self, type);
  else if (record.class == FL_CLASS_POINTER)
    record.target = fl_type_table_add (self, clang_getPointeeType (type), TRUE);
  if (record.class == FL_CLASS_ARRAY && !may_be_array) {
    record.class = FL_CLASS_POINTER;
    return add_record (self, &record);
  }

  record.space = find_space (type);
  record.is_const = clang_isConstQualifiedType (type) != 0;
  if (record.class != FL_CLASS_OTHER) {
    record.size_bytes = CLAMP (clang_Type_getSizeOf (type), 0, G_MAXINT);
    record.alignment_bytes = CLAMP (clang_Type_getAlignOf (type), 1, G_MAXINT);
  }
  if (record.class == FL_CLASS_NUMBER) {
    FlType numbers = fl_ast_convert_type (type);

    record.element = numbers.element;
    record.lanes = MIN (numbers.channels - numbers.padded, 16);
  }
  return add_record (self, &record);
}
