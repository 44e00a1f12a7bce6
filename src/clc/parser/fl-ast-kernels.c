#include "fl-ast-kernels.h"

#include "fl-ast-types.h"
#include "fl-clc-protocol.h"
#include "fl-signature.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static const char *const qualifiers[] = {
  "const",      "volatile",    "restrict",     "__global",     "__local",
  "__constant", "__private",   "__generic",    "read_only",    "write_only",
  "read_write", "__read_only", "__write_only", "__read_write", NULL,
};

/* Follows an image from a kernel's parameter into the functions that it is passed to. */
typedef struct {
  GArray *parameters; /* CXCursor: those that it has been seen to reach. */
  CXCursor current;
  gboolean as_float;
  gboolean as_signed;
  gboolean as_unsigned;
} ImageUses;

static void
add_parameter (ImageUses *self, CXCursor parameter)
{
  for (guint i = 0; i < self->parameters->len; i++)
    if (clang_equalCursors (fl_ast_cursor (self->parameters, i), parameter))
      return;
  g_array_append_val (self->parameters, parameter);
}

static void
note_image_function (ImageUses *self, const char *name)
{
  const char *ending;

  if (!g_str_has_prefix (name, "read_image") && !g_str_has_prefix (name, "write_image"))
    return;
  ending = strstr (name, "image") + strlen ("image");
  self->as_float |= g_str_equal (ending, "f") || g_str_equal (ending, "h");
  self->as_signed |= g_str_equal (ending, "i");
  self->as_unsigned |= g_str_equal (ending, "ui");
}

static enum CXChildVisitResult
visit_image_use (CXCursor cursor, CXCursor parent, CXClientData data)
{
  ImageUses *self = data;

  if (clang_getCursorKind (cursor) != CXCursor_CallExpr)
    return CXChildVisit_Recurse;
  for (int i = 0; i < clang_Cursor_getNumArguments (cursor); i++) {
    CXCursor argument = fl_ast_strip (clang_Cursor_getArgument (cursor, i));
    CXCursor definition = clang_getCursorDefinition (clang_getCursorReferenced (cursor));
    g_autofree char *name = NULL;

    if (!clang_equalCursors (clang_getCursorReferenced (argument), self->current))
      continue;
    name = fl_ast_dup_name (cursor);
    note_image_function (self, name);
    if (i < clang_Cursor_getNumArguments (definition))
      add_parameter (self, clang_Cursor_getArgument (definition, i));
  }
  return CXChildVisit_Recurse;
}

static FlChannelClass
find_channel_class (CXCursor parameter)
{
  g_autoptr (GArray) parameters = g_array_new (FALSE, FALSE, sizeof (CXCursor));
  ImageUses uses = { .parameters = parameters };

  add_parameter (&uses, parameter);
  for (guint i = 0; i < parameters->len; i++) {
    uses.current = fl_ast_cursor (parameters, i);
    clang_visitChildren (clang_getCursorSemanticParent (uses.current), visit_image_use, &uses);
  }
  /* A kernel that uses several families may choose among them by the image's format. */
  if (uses.as_float || uses.as_signed == uses.as_unsigned)
    return FL_CHANNEL_UNORM;
  return uses.as_signed ? FL_CHANNEL_SIGNED : FL_CHANNEL_UNSIGNED;
}

static char *
dup_unqualified_name (CXType type)
{
  g_autofree char *spelling = fl_ast_take_text (clang_getTypeSpelling (type));
  GString *name = g_string_new (NULL);

  for (const char *at = spelling; *at != '\0';) {
    g_autofree char *word = g_strndup (at, MAX (strspn (at, WORD_CHARACTERS), 1));

    at += strlen (word);
    if (g_strv_contains (qualifiers, word))
      at += strspn (at, " ");
    else
      g_string_append (name, word);
  }
  return g_strstrip (g_string_free (name, FALSE));
}

/* One word, without "struct" or "union". */
static char *
dup_struct_name (const char *type_name)
{
  if (g_str_has_prefix (type_name, "struct ") || g_str_has_prefix (type_name, "union "))
    type_name = strchr (type_name, ' ') + 1;
  return g_strcanon (g_strdup (type_name), WORD_CHARACTERS, '_');
}

/* Keeps the name that the source gives to what is pointed to, even if the pointer is a typedef. */
static CXType
get_pointee (CXType pointer)
{
  for (;;) {
    if (pointer.kind == CXType_Elaborated)
      pointer = clang_Type_getNamedType (pointer);
    else if (pointer.kind == CXType_Typedef)
      pointer = clang_getTypedefDeclUnderlyingType (clang_getTypeDeclaration (pointer));
    else if (pointer.kind == CXType_Pointer)
      return clang_getPointeeType (pointer);
    else
      return clang_getPointeeType (clang_getCanonicalType (pointer));
  }
}

/* An array of arrays of numbers is one run of them. */
static FlType
convert_nested_type (CXType type)
{
  long long size_bytes = clang_Type_getSizeOf (type);
  FlType numbers;

  type = clang_getCanonicalType (type);
  if (type.kind != CXType_ConstantArray)
    return fl_ast_convert_type (type);
  while (type.kind == CXType_ConstantArray)
    type = clang_getCanonicalType (clang_getElementType (type));
  numbers = fl_ast_convert_type (type);
  if (numbers.channels == 0 || numbers.padded || size_bytes <= 0 ||
      size_bytes / fl_element_size (numbers.element) > FL_MAX_CHANNELS)
    return (FlType){ 0 };
  numbers.channels = size_bytes / fl_element_size (numbers.element);
  return numbers;
}

static void
describe_data (GVariantDict *properties, CXType type)
{
  g_autofree char *name = dup_unqualified_name (type);
  FlType numbers = convert_nested_type (type);
  long long size_bytes = clang_Type_getSizeOf (type);
  GVariant *fields = fl_ast_write_fields (type);

  if (numbers.channels == 0 && size_bytes > 0 && size_bytes <= FL_MAX_CHANNELS) {
    numbers = (FlType){ .element = FL_ELEMENT_UCHAR, .channels = size_bytes };
    g_variant_dict_insert (properties, "is-struct", "b", TRUE);
  }
  g_variant_dict_insert (properties, "type-name", "s", name);
  g_variant_dict_insert_value (properties, "type", fl_ast_write_type (numbers));
  if (fields != NULL) {
    g_autofree char *word = dup_struct_name (name);

    g_variant_dict_insert (properties, "struct-name", "s", word);
    g_variant_dict_insert_value (properties, "fields", fields);
  }
}

static FlSlotKind
describe_pointer (GVariantDict *properties, CXType declared)
{
  CXType target = clang_getPointeeType (clang_getCanonicalType (declared));
  guint space = clang_getAddressSpace (target);

  describe_data (properties, get_pointee (declared));
  g_variant_dict_insert (properties, "read-only", "b",
                         space == FL_SPACE_CONSTANT || clang_isConstQualifiedType (target));
  return space == FL_SPACE_LOCAL ? FL_SLOT_LOCAL : FL_SLOT_BUFFER;
}

static FlSlotKind
describe_object (GVariantDict *properties, CXCursor parameter)
{
  CXType type = fl_ast_get_type (parameter);
  g_autofree char *spelling = fl_ast_take_text (clang_getTypeSpelling (type));
  g_autofree char *name = dup_unqualified_name (type);
  FlImageType image_type = fl_image_type_from_name (name);

  g_variant_dict_insert (properties, "type-name", "s", name);
  if (image_type == FL_IMAGE_NONE)
    return type.kind == CXType_OCLSampler ? FL_SLOT_SAMPLER : FL_SLOT_OBJECT;
  g_variant_dict_insert (properties, "image-type", "u", image_type);
  g_variant_dict_insert (properties, "channel-class", "u", find_channel_class (parameter));
  g_variant_dict_insert (properties, "read-only", "b", strstr (spelling, "read_only") != NULL);
  g_variant_dict_insert (properties, "write-only", "b", strstr (spelling, "write_only") != NULL);
  return FL_SLOT_IMAGE;
}

static GVariant *
describe_parameter (CXCursor parameter)
{
  g_autofree char *name = fl_ast_dup_name (parameter);
  CXType declared = clang_getCursorType (parameter);
  CXType type = clang_getCanonicalType (declared);
  FlSlotKind kind = FL_SLOT_VALUE;
  GVariantDict properties;

  g_variant_dict_init (&properties, NULL);
  g_variant_dict_insert (&properties, "name", "s", name);
  if (type.kind == CXType_Pointer) {
    kind = describe_pointer (&properties, declared);
  } else if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray) {
    /* libclang gives the array that was written, and not the pointer that it means. */
    kind = clang_getAddressSpace (type) == FL_SPACE_LOCAL ? FL_SLOT_LOCAL : FL_SLOT_BUFFER;
    describe_data (&properties,
                   clang_getElementType (declared.kind == type.kind ? declared : type));
  } else if (type.kind == CXType_Record || fl_ast_convert_type (type).channels > 0) {
    describe_data (&properties, declared);
  } else {
    kind = describe_object (&properties, parameter);
  }
  g_variant_dict_insert (&properties, "kind", "u", kind);
  return g_variant_dict_end (&properties);
}

/* libclang does not expose the __kernel attribute, but prints it. */
static gboolean
is_kernel (CXCursor function)
{
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy (function);
  g_autofree char *text = NULL;
  g_auto (GStrv) words = NULL;

  clang_PrintingPolicy_setProperty (policy, CXPrintingPolicy_TerseOutput, TRUE);
  text = fl_ast_take_text (clang_getCursorPrettyPrinted (function, policy));
  clang_PrintingPolicy_dispose (policy);
  words = g_strsplit (g_strcanon (text, WORD_CHARACTERS, ' '), " ", -1);
  return g_strv_contains ((const char *const *) words, "kernel") ||
         g_strv_contains ((const char *const *) words, "__kernel");
}

GVariant *
fl_ast_describe_kernels (const FlAst *ast)
{
  g_autoptr (GArray) functions = fl_ast_list_functions (ast);
  GVariantBuilder kernels;

  g_variant_builder_init (&kernels, G_VARIANT_TYPE (FL_CLC_KERNELS_TYPE));
  for (guint i = 0; i < functions->len; i++) {
    CXCursor function = fl_ast_cursor (functions, i);
    g_autofree char *name = fl_ast_dup_name (function);
    GVariantBuilder parameters;

    if (!clang_isCursorDefinition (function) || clang_isInvalidDeclaration (function))
      continue;
    if (!is_kernel (function) && !is_kernel (clang_getCanonicalCursor (function)))
      continue;
    g_variant_builder_init (&parameters, G_VARIANT_TYPE ("aa{sv}"));
    for (int j = 0; j < clang_Cursor_getNumArguments (function); j++)
      g_variant_builder_add_value (&parameters,
                                   describe_parameter (clang_Cursor_getArgument (function, j)));
    g_variant_builder_add (&kernels, "(saa{sv})", name, &parameters);
  }
  return g_variant_builder_end (&kernels);
}
