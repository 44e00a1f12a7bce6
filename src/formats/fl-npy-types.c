#include "fl-npy-types.h"

#include "fl-text.h"

#include <glib/gi18n.h>

static const char *const codes[FL_N_ELEMENTS] = {
  [FL_ELEMENT_CHAR] = "i1",   [FL_ELEMENT_UCHAR] = "u1", [FL_ELEMENT_SHORT] = "i2",
  [FL_ELEMENT_USHORT] = "u2", [FL_ELEMENT_INT] = "i4",   [FL_ELEMENT_UINT] = "u4",
  [FL_ELEMENT_LONG] = "i8",   [FL_ELEMENT_ULONG] = "u8", [FL_ELEMENT_FLOAT] = "f4",
  [FL_ELEMENT_DOUBLE] = "f8", [FL_ELEMENT_HALF] = "f2",
};

/* The fields that have been read so far. */
typedef struct {
  GArray *fields; /* FlField */
  GStringChunk *names;
  guint size_bytes;
} Record;

gboolean
fl_npy_fail_as_damaged (GError **error)
{
  return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy file is damaged or cut short."));
}

static gboolean
parse_number_type (const char *text, FlNpyType *type, GError **error)
{
  g_autofree char *code = g_strndup (text, MIN (strcspn (text, "'\""), 16));
  g_autofree char *printable = fl_text_to_line (code);
  const char *bare = code + (code[0] != '\0' && strchr ("<>|=", code[0]) != NULL);

  type->big_endian = code[0] == '>';
  type->parts = bare[0] == 'c' ? 2 : 1;
  if (g_str_equal (bare, "c8"))
    bare = "f4";
  else if (g_str_equal (bare, "c16"))
    bare = "f8";
  else if (g_str_equal (bare, "b1"))
    bare = "u1";
  for (type->element = 0; type->element < FL_N_ELEMENTS; type->element++)
    if (g_str_equal (bare, codes[type->element]))
      return TRUE;
  return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy type “%s” is not one of OpenCL’s numbers."),
                  printable);
}

/* Passes over spaces and commas, and then over @character if it comes next. */
static gboolean
accept_character (const char **text, char character)
{
  *text += strspn (*text, " ,");
  if (**text != character)
    return FALSE;
  (*text)++;
  return TRUE;
}

/* NULL if no string comes next. */
static char *
read_string (const char **text)
{
  const char *start;
  const char *end;

  if (!accept_character (text, '\'') && !accept_character (text, '"'))
    return NULL;
  start = *text;
  end = strchr (start, start[-1]);
  if (end == NULL)
    return NULL;
  *text = end + 1;
  return g_strndup (start, end - start);
}

/* Returns the product of the lengths in "(2, 3)", 1 if there is no shape, or 0 for a bad one. */
static guint64
read_count (const char **text)
{
  guint64 count = 1;

  if (!accept_character (text, '('))
    return 1;
  while (!accept_character (text, ')')) {
    guint64 length;

    if (!g_ascii_isdigit (**text))
      return 0;
    length = g_ascii_strtoull (*text, (char **) text, 10);
    count = MIN (count * MIN (length, G_MAXINT), G_MAXINT);
  }
  return count;
}

static gboolean
grow_record (Record *record, guint64 size_bytes, GError **error)
{
  if (size_bytes > FL_MAX_CHANNELS - record->size_bytes)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy array’s records have more than %d bytes."),
                    FL_MAX_CHANNELS);
  record->size_bytes += size_bytes;
  return TRUE;
}

/* Reads "'mass', '<f4', (2,))". A field without a name is padding. */
static gboolean
read_field (const char **text, Record *record, GError **error)
{
  g_autofree char *name = read_string (text);
  g_autofree char *code = read_string (text);
  g_autofree char *printable = NULL;
  guint64 count = read_count (text);
  FlField field = { .offset_bytes = record->size_bytes };
  FlNpyType type;

  if (name != NULL && code == NULL && **text == '[')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The NumPy array is structured, with fields inside fields. Give it plain "
                       "fields, or save its bytes."));
  if (name == NULL || code == NULL || count == 0 || !accept_character (text, ')'))
    return fl_npy_fail_as_damaged (error);
  if (*name == '\0' && g_str_has_prefix (code, "|V"))
    return grow_record (record, g_ascii_strtoull (code + 2, NULL, 10), error);

  if (!parse_number_type (code, &type, error))
    return FALSE;
  if (type.big_endian)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The NumPy array is structured, with big-endian fields. Save it as "
                       "little-endian."));
  if (!grow_record (record, count * type.parts * fl_element_size (type.element), error))
    return FALSE;
  printable = fl_text_to_line (name);
  field.name = g_string_chunk_insert (record->names, printable);
  field.type = (FlType){ .element = type.element, .channels = count * type.parts };
  g_array_append_val (record->fields, field);
  return TRUE;
}

static gboolean
parse_fields (const char **text, FlNpyType *type, GError **error)
{
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (FlField));
  g_autoptr (GStringChunk) names = g_string_chunk_new (256);
  Record record = { .fields = fields, .names = names };

  while (accept_character (text, '('))
    if (!read_field (text, &record, error))
      return FALSE;
  if (!accept_character (text, ']') || fields->len == 0)
    return fl_npy_fail_as_damaged (error);
  *type = (FlNpyType){ .element = FL_ELEMENT_UCHAR, .parts = record.size_bytes };
  type->fields =
      fl_struct_intern ("record", record.size_bytes, (FlField *) fields->data, fields->len, error);
  return type->fields != NULL;
}

gboolean
fl_npy_type_parse (const char *text, FlNpyType *type, const char **end, GError **error)
{
  *end = text;
  if (accept_character (end, '['))
    return parse_fields (end, type, error);
  return parse_number_type (text, type, error);
}

/* As a string of Python in plain ASCII, which every version of the format can hold. */
static void
append_name (GString *text, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  g_string_append_c (text, '\'');
  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char (next)) {
    if (g_ascii_isprint (*next) && strchr ("'\\", *next) == NULL)
      g_string_append_c (text, *next);
    else
      g_string_append_printf (text, "\\U%08x", g_utf8_get_char (next));
  }
  g_string_append_c (text, '\'');
}

static void
append_padding (GString *text, guint size_bytes)
{
  if (size_bytes > 0)
    g_string_append_printf (text, "('', '|V%u'), ", size_bytes);
}

void
fl_npy_type_append (GString *text, FlElement element, const FlStruct *layout)
{
  guint end_bytes = 0;

  if (layout == NULL) {
    g_string_append_printf (text, "'<%s'", codes[element]);
    return;
  }
  g_string_append_c (text, '[');
  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *field = &layout->fields[i];
    guint lanes = field->type.channels - field->type.padded;

    append_padding (text, field->offset_bytes - end_bytes);
    g_string_append_c (text, '(');
    append_name (text, field->name);
    g_string_append_printf (text, ", '<%s'", codes[field->type.element]);
    if (lanes > 1)
      g_string_append_printf (text, ", (%u,)", lanes);
    g_string_append (text, "), ");
    end_bytes = field->offset_bytes + lanes * fl_element_size (field->type.element);
  }
  append_padding (text, layout->size_bytes - end_bytes);
  g_string_append_c (text, ']');
}
