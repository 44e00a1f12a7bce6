#include "fl-values.h"

#include "fl-error.h"
#include "fl-lines.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* The dot keeps it apart from a field of that name. */
#define PADDING_NAME ".padding"

static void
add_lanes (GArray *lanes, FlType type, guint offset_bytes)
{
  for (guint i = 0; i < type.channels - type.padded; i++) {
    FlLane lane = { .element = type.element,
                    .offset_bytes = offset_bytes + i * fl_element_size (type.element) };

    g_array_append_val (lanes, lane);
  }
}

GArray *
fl_type_list_lanes (FlType type)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (FlLane));

  if (type.fields == NULL) {
    add_lanes (lanes, type, 0);
    return lanes;
  }
  for (guint i = 0; i < type.fields->n_fields; i++)
    add_lanes (lanes, type.fields->fields[i].type, type.fields->fields[i].offset_bytes);
  return lanes;
}

/* The offsets, as guint, of the bytes of a cell that belong to no lane. */
static GArray *
list_padding (FlType type)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (type);
  GArray *offsets = g_array_new (FALSE, FALSE, sizeof (guint));
  guint offset = 0;

  for (guint i = 0; i < lanes->len; i++) {
    const FlLane *lane = &g_array_index (lanes, FlLane, i);

    for (; offset < lane->offset_bytes; offset++)
      g_array_append_val (offsets, offset);
    offset += fl_element_size (lane->element);
  }
  for (; offset < fl_type_size (type); offset++)
    g_array_append_val (offsets, offset);
  return offsets;
}

gboolean
fl_values_have_zero_padding (FlType type, const void *values, gsize cells)
{
  g_autoptr (GArray) padding = list_padding (type);
  const guint8 *cell = values;

  for (gsize i = 0; i < cells; i++, cell += fl_type_size (type))
    for (guint j = 0; j < padding->len; j++)
      if (cell[g_array_index (padding, guint, j)] != 0)
        return FALSE;
  return TRUE;
}

GArray *
fl_values_parse (GArray *lanes, const char *text, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;

  for (char *word = fl_next_word (&rest); word != NULL; word = fl_next_word (&rest)) {
    FlElement element = g_array_index (lanes, FlLane, numbers->len % lanes->len).element;
    guint64 bits;

    if (!fl_element_parse (element, word, &bits, error))
      return NULL;
    g_array_append_val (numbers, bits);
  }
  return g_steal_pointer (&numbers);
}

gboolean
fl_cell_parse (FlType type, const char *text, void *cell, GError **error)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (type);
  g_autoptr (GArray) numbers = fl_values_parse (lanes, text, error);

  if (numbers == NULL)
    return FALSE;
  if (numbers->len != lanes->len) {
    g_autofree char *name =
        type.fields != NULL ? g_strdup (type.fields->name) : fl_type_format (type);

    return fl_fail (error, FL_ERROR_INPUT, _ ("The number of values is %u, but a %s has %u."),
                    numbers->len, name, lanes->len);
  }
  for (guint i = 0; i < lanes->len; i++) {
    const FlLane *lane = &g_array_index (lanes, FlLane, i);

    fl_element_store (lane->element, (guint8 *) cell + lane->offset_bytes, 0,
                      g_array_index (numbers, guint64, i));
  }
  return TRUE;
}

char *
fl_values_format (FlType type, const void *values, gsize cells)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (type);
  GString *text = g_string_new (NULL);
  const guint8 *cell = values;

  for (gsize i = 0; i < cells; i++, cell += fl_type_size (type)) {
    for (guint j = 0; j < lanes->len; j++) {
      const FlLane *lane = &g_array_index (lanes, FlLane, j);
      guint64 bits = fl_element_load (lane->element, cell + lane->offset_bytes, 0);
      g_autofree char *number = fl_element_format_exactly (lane->element, bits);

      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", number);
    }
  }
  return g_string_free (text, FALSE);
}

gboolean
fl_hex_parse (const char *text, GByteArray *bytes)
{
  text += strspn (text, " \t");
  while (g_ascii_isxdigit (text[0]) && g_ascii_isxdigit (text[1])) {
    guint8 byte = g_ascii_xdigit_value (text[0]) * 16 + g_ascii_xdigit_value (text[1]);

    g_byte_array_append (bytes, &byte, 1);
    text += 2 + strspn (text + 2, " \t");
  }
  return *text == '\0';
}

static gboolean
parse_padding (const FlStruct *layout, const char *text, guint8 *value, GError **error)
{
  g_autoptr (GArray) padding = list_padding (fl_struct_get_type (layout));
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  if (!fl_hex_parse (text, bytes) || bytes->len != padding->len)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The padding of “%s” takes %u hexadecimal digits."),
                    layout->name, 2 * padding->len);
  for (guint i = 0; i < padding->len; i++)
    value[g_array_index (padding, guint, i)] = bytes->data[i];
  return TRUE;
}

static gboolean
parse_field (const FlStruct *layout, const char *name, const char *text, guint8 *value,
             GError **error)
{
  g_autofree char *printable = NULL;

  if (g_str_equal (name, PADDING_NAME))
    return parse_padding (layout, text, value, error);
  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *field = &layout->fields[i];

    if (!g_str_equal (field->name, name))
      continue;
    if (fl_cell_parse (field->type, text, value + field->offset_bytes, error))
      return TRUE;
    g_prefix_error (error, _ ("Field “%s”: "), name);
    return FALSE;
  }
  printable = fl_text_to_line (name);
  return fl_fail (error, FL_ERROR_INPUT, _ ("The struct “%s” has no field “%s”."), layout->name,
                  printable);
}

/* Cuts the last word off @text, and returns a copy of it. */
static char *
cut_last_word (char *text)
{
  char *word = text + strlen (g_strchomp (text));
  char *copy;

  while (word > text && !g_ascii_isspace (word[-1]))
    word--;
  copy = g_strdup (word);
  *word = '\0';
  return copy;
}

gboolean
fl_fields_parse (const FlStruct *layout, const char *text, void *value, GError **error)
{
  /* Each part between two equals signs has one field's numbers and then the next field's name. */
  g_auto (GStrv) parts = g_strsplit (text, "=", FL_MAX_CHANNELS + 2);
  g_autofree char *name = NULL;

  if (parts[0] == NULL)
    return TRUE;
  name = cut_last_word (parts[0]);
  if (parts[1] == NULL || *g_strstrip (parts[0]) != '\0')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Fields are given by name, as in “mass=1 position=0 0 0”."));
  for (guint i = 1; parts[i] != NULL; i++) {
    g_autofree char *current = g_steal_pointer (&name);

    if (parts[i + 1] != NULL)
      name = cut_last_word (parts[i]);
    if (!parse_field (layout, current, parts[i], value, error))
      return FALSE;
  }
  return TRUE;
}

char *
fl_fields_format (const FlStruct *layout, const void *value)
{
  FlType type = fl_struct_get_type (layout);
  GString *text = g_string_new (NULL);
  const guint8 *bytes = value;

  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *field = &layout->fields[i];
    g_autofree char *numbers = fl_values_format (field->type, bytes + field->offset_bytes, 1);

    g_string_append_printf (text, "%s%s=%s", i > 0 ? " " : "", field->name, numbers);
  }
  if (!fl_values_have_zero_padding (type, value, 1)) {
    g_autoptr (GArray) padding = list_padding (type);

    g_string_append (text, " " PADDING_NAME "=");
    for (guint i = 0; i < padding->len; i++)
      g_string_append_printf (text, "%02x", bytes[g_array_index (padding, guint, i)]);
  }
  return g_string_free (text, FALSE);
}
