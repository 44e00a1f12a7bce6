/* A launch's arguments as text. */
#include "fl-case-keys.h"
#include "fl-lines.h"
#include "fl-recipe.h"

#include <glib/gi18n.h>

static gboolean
parse_buffer (FlLaunch *self, const FlCase *work, char *rest, GError **error)
{
  const char *name = fl_next_word (&rest), *word;
  int index = fl_case_find_buffer (work, name != NULL ? name : "");
  FlArgument argument = { FL_ARGUMENT_OUTPUT, index };

  if (index < 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There is no buffer “%s”."),
                    name != NULL ? name : "");
  while ((word = fl_next_word (&rest)) != NULL) {
    gboolean is_start = fl_word_is (word, "from");
    const char *number = fl_next_word (&rest);

    if (number == NULL || (!is_start && !fl_word_is (word, "size")))
      return fl_fail (
          error, FL_ERROR_INPUT,
          _ ("A part of a buffer is written in bytes, as in “buffer data from 1024 size 256”."));
    if (!fl_option_parse_count (word, number, !is_start, FL_MAX_BUFFER_BYTES,
                                is_start ? &argument.part_offset : &argument.part_bytes, error))
      return FALSE;
  }
  g_array_append_val (self->arguments, argument);
  return TRUE;
}

static gboolean
parse_bytes (FlLaunch *self, const char *text, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  for (text += strspn (text, " \t"); g_ascii_isxdigit (text[0]) && g_ascii_isxdigit (text[1]);
       text += 2 + strspn (text + 2, " \t"))
    g_byte_array_append (
        bytes, &(guint8){ g_ascii_xdigit_value (text[0]) * 16 + g_ascii_xdigit_value (text[1]) },
        1);
  if (*text != '\0' || bytes->len == 0 || bytes->len > FL_MAX_VALUE_BYTES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Bytes are 1 to %d pairs of hexadecimal digits."),
                    FL_MAX_VALUE_BYTES);
  fl_launch_add_value (self, bytes->data, bytes->len);
  return TRUE;
}

static gboolean
parse_value (FlLaunch *self, const char *type_name, const char *text, GError **error)
{
  g_autoptr (GByteArray) values = g_byte_array_new ();
  FlType type;
  guint count;

  if (!fl_type_parse (type_name, &type, error) ||
      !fl_values_parse (type.element, text, values, error))
    return FALSE;
  count = values->len / fl_element_size (type.element);
  if (count != type.channels - type.padded)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The number of values is %u, but a %s has %u."),
                    count, type_name, type.channels - type.padded);
  if (type.padded)
    g_byte_array_append (values, (const guint8[8]){ 0 }, fl_element_size (type.element));
  fl_launch_add_typed (self, type, values->data);
  return TRUE;
}

gboolean
fl_launch_parse_argument (FlLaunch *self, const FlCase *work, const char *text, GError **error)
{
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;
  const char *word = fl_next_word (&rest);
  guint64 size_bytes = 0;

  if (self->arguments->len == FL_MAX_ARGUMENTS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A launch may have up to %d arguments."),
                    FL_MAX_ARGUMENTS);
  if (fl_word_is (word, "buffer"))
    return parse_buffer (self, work, rest, error);
  if (fl_word_is (word, "bytes"))
    return parse_bytes (self, rest, error);
  if (fl_word_is (word, "null"))
    g_array_append_val (self->arguments, ((FlArgument){ FL_ARGUMENT_NULL }));
  else if (!fl_word_is (word, "local"))
    return parse_value (self, word != NULL ? word : "", rest, error);
  else if (fl_option_parse_count ("local", g_strstrip (rest), 1, G_MAXINT, &size_bytes, error))
    fl_launch_add_local (self, size_bytes);
  else
    return FALSE;
  return TRUE;
}

static void
append_value (GString *text, const FlArgument *argument, const guint8 *value)
{
  FlType type = argument->type;
  g_autofree char *name = NULL, *values = NULL;

  if (type.channels > 0 && (!type.padded || fl_element_load (type.element, value, 3) == 0)) {
    g_string_printf (text, "%s %s", name = fl_type_format (type),
                     values = fl_values_format (type, value, 1));
    return;
  }
  g_string_assign (text, "bytes");
  for (guint i = 0; i < argument->size_bytes; i++)
    g_string_append_printf (text, "%s%02x", i % 4 == 0 ? " " : "", value[i]);
}

char *
fl_launch_format_argument (const FlLaunch *self, const FlCase *work, guint index)
{
  const FlArgument *argument = fl_launch_argument (self, index);
  GString *text = g_string_new ("null");

  if (argument->kind == FL_ARGUMENT_VALUE)
    append_value (text, argument, self->values->data + argument->value_offset);
  else if (argument->kind == FL_ARGUMENT_LOCAL)
    g_string_printf (text, "local %u", argument->size_bytes);
  else if (argument->kind != FL_ARGUMENT_NULL)
    g_string_printf (text, "buffer %s", fl_case_buffer (work, argument->buffer)->name);
  if (argument->part_offset > 0)
    g_string_append_printf (text, " from %" G_GUINT64_FORMAT, argument->part_offset);
  if (argument->part_bytes > 0)
    g_string_append_printf (text, " size %" G_GUINT64_FORMAT, argument->part_bytes);
  return g_string_free (text, FALSE);
}
