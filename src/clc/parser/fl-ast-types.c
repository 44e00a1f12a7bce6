#include "fl-ast-types.h"

#include "fl-clc-protocol.h"

#define MOST_DEPTH 64

typedef struct {
  char *name;
  FlType type;
  guint offset_bytes;
  char *first_number;
} Field;

static void add_fields (GArray *fields, CXType type, const char *name, guint offset_bytes,
                        guint depth);

/* FL_N_ELEMENTS if it is no plain number. */
static FlElement
convert_element (CXType type)
{
  static const FlElement signed_elements[] = {
    [1] = FL_ELEMENT_CHAR, [2] = FL_ELEMENT_SHORT, [4] = FL_ELEMENT_INT, [8] = FL_ELEMENT_LONG
  };
  static const FlElement unsigned_elements[] = {
    [1] = FL_ELEMENT_UCHAR, [2] = FL_ELEMENT_USHORT, [4] = FL_ELEMENT_UINT, [8] = FL_ELEMENT_ULONG
  };
  long long size_bytes;

  type = clang_getCanonicalType (type);
  if (type.kind == CXType_Enum)
    type = clang_getCanonicalType (clang_getEnumDeclIntegerType (clang_getTypeDeclaration (type)));
  if (type.kind == CXType_Half || type.kind == CXType_Float16)
    return FL_ELEMENT_HALF;
  if (type.kind == CXType_Float)
    return FL_ELEMENT_FLOAT;
  if (type.kind == CXType_Double)
    return FL_ELEMENT_DOUBLE;
  if (type.kind == CXType_Atomic)
    return convert_element (clang_Type_getValueType (type));
  if (type.kind < CXType_Bool || type.kind > CXType_Int128)
    return FL_N_ELEMENTS;

  size_bytes = clang_Type_getSizeOf (type);
  if (size_bytes < 1 || size_bytes > 8)
    return FL_N_ELEMENTS;
  return type.kind >= CXType_Char_S ? signed_elements[size_bytes] : unsigned_elements[size_bytes];
}

static gboolean
is_vector (CXType type)
{
  return type.kind == CXType_ExtVector || type.kind == CXType_Vector;
}

FlType
fl_ast_convert_type (CXType type)
{
  FlType converted = { 0 };
  long long count = 1;

  type = clang_getCanonicalType (type);
  if (is_vector (type) || type.kind == CXType_ConstantArray) {
    count = clang_getNumElements (type);
    converted.padded = is_vector (type) && count == 3;
    type = clang_getElementType (type);
  }
  converted.element = convert_element (type);
  if (converted.element == FL_N_ELEMENTS || count < 1 || count > FL_MAX_CHANNELS)
    return (FlType){ 0 };
  converted.channels = count + converted.padded;
  return converted;
}

GVariant *
fl_ast_write_type (FlType type)
{
  return g_variant_new (FL_CLC_NUMBERS, type.element, type.channels, type.padded);
}

static void
field_clear (gpointer data)
{
  g_free (((Field *) data)->name);
  g_free (((Field *) data)->first_number);
}

static GArray *
fields_new (void)
{
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (Field));

  g_array_set_clear_func (fields, field_clear);
  return fields;
}

static void
add_field (GArray *fields, const char *name, FlType type, guint offset_bytes,
           const char *first_number)
{
  Field field = { .name = g_strdup (name),
                  .type = type,
                  .offset_bytes = offset_bytes,
                  .first_number = g_strdup (first_number) };

  g_array_append_val (fields, field);
}

static enum CXVisitorResult
collect_member (CXCursor member, CXClientData members)
{
  g_array_append_val ((GArray *) members, member);
  return CXVisit_Continue;
}

static GArray *
list_members (CXType record)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (CXCursor));

  clang_Type_visitFields (record, collect_member, members);
  return members;
}

static void
add_member (GArray *fields, CXCursor member, const char *outer_name, guint outer_offset_bytes,
            guint depth)
{
  g_autofree char *own_name = fl_ast_dup_name (member);
  long long offset_bits = clang_Cursor_getOffsetOfField (member);
  g_autofree char *name = NULL;

  /* An anonymous struct or union has no name, or in newer versions of clang a description. */
  if (strchr (own_name, ' ') != NULL)
    *own_name = '\0';
  name =
      g_strconcat (outer_name, *outer_name != '\0' && *own_name != '\0' ? "." : "", own_name, NULL);
  if (offset_bits >= 0)
    add_fields (fields, clang_getCursorType (member), name, outer_offset_bytes + offset_bits / 8,
                depth + 1);
}

static guint
count_bytes_in_use (GArray *fields)
{
  guint size_bytes = 0;

  for (guint i = 0; i < fields->len; i++) {
    FlType type = g_array_index (fields, Field, i).type;

    size_bytes += (type.channels - type.padded) * fl_element_size (type.element);
  }
  return size_bytes;
}

/* Which member was written last is not known. Reading an integer's bits as a float, or taking one
 * member's data for another's padding, could hide a wrong value. */
static void
add_union (GArray *fields, CXType type, const char *name, guint offset_bytes, guint depth)
{
  g_autoptr (GArray) members = list_members (type);
  g_autoptr (GArray) all = fields_new ();
  FlType bytes = { .element = FL_ELEMENT_UCHAR, .channels = clang_Type_getSizeOf (type) };
  gboolean is_mixed = FALSE;
  guint first = 0, count = 0; /* The fields of the first member that fills it. */

  for (guint i = 0; i < members->len; i++) {
    guint before = all->len, bytes_before = count_bytes_in_use (all);

    add_member (all, fl_ast_cursor (members, i), name, offset_bytes, depth);
    if (count == 0 && count_bytes_in_use (all) - bytes_before == bytes.channels) {
      first = before;
      count = all->len - before;
    }
  }
  for (guint i = 0; i < all->len; i++)
    is_mixed |=
        g_array_index (all, Field, i).type.element != g_array_index (all, Field, 0).type.element;

  if (all->len > 0 && (is_mixed || count == 0)) {
    add_field (fields, *name != '\0' ? name : g_array_index (all, Field, 0).name, bytes,
               offset_bytes, "");
    return;
  }
  for (guint i = first; i < first + count; i++) {
    const Field *field = &g_array_index (all, Field, i);

    add_field (fields, field->name, field->type, field->offset_bytes, field->first_number);
  }
}

static void
add_fields (GArray *fields, CXType type, const char *name, guint offset_bytes, guint depth)
{
  FlType numbers = fl_ast_convert_type (type);

  type = clang_getCanonicalType (type);
  if (clang_Type_getSizeOf (type) <= 0)
    return;

  if (numbers.channels > 0) {
    gboolean has_parts = is_vector (type) || type.kind == CXType_ConstantArray;
    g_autofree char *first_number = g_strconcat (name, has_parts ? "[0]" : "", NULL);

    add_field (fields, name, numbers, offset_bytes, first_number);
  } else if (depth == MOST_DEPTH) {
    FlType bytes = { .element = FL_ELEMENT_UCHAR, .channels = clang_Type_getSizeOf (type) };

    add_field (fields, name, bytes, offset_bytes, "");
  } else if (type.kind == CXType_ConstantArray) {
    CXType element = clang_getElementType (type);

    for (guint i = 0; i < clang_getNumElements (type); i++) {
      g_autofree char *element_name = g_strdup_printf ("%s[%u]", name, i);

      add_fields (fields, element, element_name, offset_bytes + i * clang_Type_getSizeOf (element),
                  depth + 1);
    }
  } else if (clang_getCursorKind (clang_getTypeDeclaration (type)) == CXCursor_UnionDecl) {
    add_union (fields, type, name, offset_bytes, depth);
  } else if (type.kind == CXType_Record) {
    g_autoptr (GArray) members = list_members (type);

    for (guint i = 0; i < members->len; i++)
      add_member (fields, fl_ast_cursor (members, i), name, offset_bytes, depth);
  }
}

GVariant *
fl_ast_write_fields (CXType type)
{
  g_autoptr (GArray) fields = fields_new ();
  GVariantBuilder listed;

  type = clang_getCanonicalType (type);
  if (type.kind != CXType_Record || clang_Type_getSizeOf (type) > FL_MAX_CHANNELS)
    return NULL;
  add_fields (fields, type, "", 0, 0);
  if (fields->len == 0)
    return NULL;

  g_variant_builder_init (&listed, G_VARIANT_TYPE (FL_CLC_FIELDS_TYPE));
  for (guint i = 0; i < fields->len; i++) {
    const Field *field = &g_array_index (fields, Field, i);

    g_variant_builder_add (&listed, "(s@" FL_CLC_NUMBERS "us)", field->name,
                           fl_ast_write_type (field->type), field->offset_bytes,
                           field->first_number);
  }
  return g_variant_builder_end (&listed);
}
