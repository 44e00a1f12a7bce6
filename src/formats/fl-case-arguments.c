#include "fl-case-arguments.h"

#include "fl-lines.h"
#include "fl-values.h"

#include <glib/gi18n.h>

const FlChoice fl_coordinate_choices[] = {
  [FALSE] = { "unnormalized", N_ ("In pixels") },
  [TRUE] = { "normalized", N_ ("From 0 to 1") },
  { NULL },
};

static gboolean
parse_buffer (FlLaunch *self, const FlCase *work, char *rest, GError **error)
{
  const char *name = fl_next_word (&rest);
  int index = fl_case_find_buffer (work, name != NULL ? name : "");
  FlArgument argument = { .kind = FL_ARGUMENT_OUTPUT, .buffer = index };

  if (index < 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There is no buffer “%s”."),
                    name != NULL ? name : "");
  for (const char *word = fl_next_word (&rest); word != NULL; word = fl_next_word (&rest)) {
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
parse_image (FlLaunch *self, const FlCase *work, char *rest, GError **error)
{
  const char *name = g_strstrip (rest);
  int index = fl_case_find_buffer (work, name);

  if (index < 0 || !fl_buffer_is_image (fl_case_buffer (work, index)))
    return fl_fail (error, FL_ERROR_INPUT, _ ("There is no image “%s”."), name);
  fl_launch_add_image (self, index);
  return TRUE;
}

static gboolean
read_sampler_word (const char *word, FlSampler *sampler, GError **error)
{
  g_autofree char *id = g_strdelimit (g_strdup (word), "-", '_');
  int normalized = fl_choices_find (fl_coordinate_choices, id);
  int addressing = fl_choices_find (fl_addressing_choices, id);
  int filter = fl_choices_find (fl_filter_choices, id);

  if (normalized >= 0) {
    sampler->normalized = normalized;
  } else if (addressing >= 0) {
    sampler->addressing = addressing;
  } else if (filter >= 0) {
    sampler->filter = filter;
  } else {
    g_autofree char *coordinates = fl_choices_join (fl_coordinate_choices);
    g_autofree char *modes = fl_choices_join (fl_addressing_choices);
    g_autofree char *filters = fl_choices_join (fl_filter_choices);

    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” does not describe a sampler. The words are: %s; %s; %s."), word,
                    coordinates, modes, filters);
  }
  return TRUE;
}

gboolean
fl_sampler_parse (const char *text, FlSampler *sampler, GError **error)
{
  g_autofree char *copy = g_strdup (text);
  FlSampler found = *sampler;
  char *rest = copy;

  for (const char *word = fl_next_word (&rest); word != NULL; word = fl_next_word (&rest))
    if (!read_sampler_word (word, &found, error))
      return FALSE;
  *sampler = found;
  return TRUE;
}

static gboolean
parse_sampler (FlLaunch *self, const char *text, GError **error)
{
  FlSampler sampler = { .addressing = FL_ADDRESS_CLAMP_TO_EDGE, .filter = FL_FILTER_NEAREST };

  if (!fl_sampler_parse (text, &sampler, error))
    return FALSE;
  fl_launch_add_sampler (self, sampler);
  return TRUE;
}

static gboolean
parse_bytes (FlLaunch *self, const char *text, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  if (!fl_hex_parse (text, bytes) || bytes->len == 0 || bytes->len > FL_MAX_VALUE_BYTES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Bytes are 1 to %d pairs of hexadecimal digits."),
                    FL_MAX_VALUE_BYTES);
  fl_launch_add_value (self, bytes->data, bytes->len);
  return TRUE;
}

static gboolean
parse_local (FlLaunch *self, char *text, GError **error)
{
  guint64 size_bytes = 0;

  if (!fl_option_parse_count ("local", g_strstrip (text), 1, G_MAXINT, &size_bytes, error))
    return FALSE;
  fl_launch_add_local (self, size_bytes);
  return TRUE;
}

static gboolean
parse_struct (FlLaunch *self, const FlDraft *draft, char *rest, GError **error)
{
  const char *name = fl_next_word (&rest);
  const FlStruct *layout = fl_draft_find_struct (draft, name != NULL ? name : "", error);
  g_autofree void *value = NULL;

  if (layout == NULL)
    return FALSE;
  value = g_malloc0 (layout->size_bytes);
  if (!fl_fields_parse (layout, g_strstrip (rest), value, error))
    return FALSE;
  fl_launch_add_typed (self, fl_struct_get_type (layout), value);
  return TRUE;
}

static gboolean
parse_value (FlLaunch *self, const char *type_name, const char *text, GError **error)
{
  g_autofree void *value = NULL;
  FlType type;

  if (!fl_type_parse (type_name, &type, error))
    return FALSE;
  value = g_malloc0 (fl_type_size (type));
  if (!fl_cell_parse (type, text, value, error))
    return FALSE;
  fl_launch_add_typed (self, type, value);
  return TRUE;
}

gboolean
fl_launch_parse_argument (FlLaunch *self, const FlDraft *draft, const char *text, GError **error)
{
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;
  const char *word = fl_next_word (&rest);

  if (self->arguments->len == FL_MAX_ARGUMENTS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A launch may have up to %d arguments."),
                    FL_MAX_ARGUMENTS);
  if (fl_word_is (word, "buffer"))
    return parse_buffer (self, draft->work, rest, error);
  if (fl_word_is (word, "image"))
    return parse_image (self, draft->work, rest, error);
  if (fl_word_is (word, "sampler"))
    return parse_sampler (self, rest, error);
  if (fl_word_is (word, "struct"))
    return parse_struct (self, draft, rest, error);
  if (fl_word_is (word, "bytes"))
    return parse_bytes (self, rest, error);
  if (fl_word_is (word, "local"))
    return parse_local (self, rest, error);
  if (!fl_word_is (word, "null"))
    return parse_value (self, word != NULL ? word : "", rest, error);
  g_array_append_val (self->arguments, ((FlArgument){ .kind = FL_ARGUMENT_NULL }));
  return TRUE;
}

static char *
format_value (const FlArgument *argument, const guint8 *value)
{
  FlType type = argument->type;
  GString *text;

  if (type.fields != NULL) {
    g_autofree char *fields = fl_fields_format (type.fields, value);

    return g_strdup_printf ("struct %s %s", type.fields->name, fields);
  }
  if (type.channels > 0 && fl_values_have_zero_padding (type, value, 1)) {
    g_autofree char *name = fl_type_format (type);
    g_autofree char *numbers = fl_values_format (type, value, 1);

    return g_strdup_printf ("%s %s", name, numbers);
  }
  text = g_string_new ("bytes");
  for (guint i = 0; i < argument->size_bytes; i++)
    g_string_append_printf (text, "%s%02x", i % 4 == 0 ? " " : "", value[i]);
  return g_string_free (text, FALSE);
}

static char *
format_memory_object (const FlArgument *argument, const FlBuffer *buffer)
{
  GString *text = g_string_new (argument->as_image ? "image " : "buffer ");

  g_string_append (text, buffer->name);
  if (argument->part_offset > 0)
    g_string_append_printf (text, " from %" G_GUINT64_FORMAT, argument->part_offset);
  if (argument->part_bytes > 0)
    g_string_append_printf (text, " size %" G_GUINT64_FORMAT, argument->part_bytes);
  return g_string_free (text, FALSE);
}

char *
fl_launch_format_argument (const FlLaunch *self, const FlCase *work, guint index)
{
  const FlArgument *argument = fl_launch_argument (self, index);

  switch (argument->kind) {
  case FL_ARGUMENT_VALUE:
    return format_value (argument, self->values->data + argument->value_offset);
  case FL_ARGUMENT_INPUT:
  case FL_ARGUMENT_OUTPUT:
    return format_memory_object (argument, fl_case_buffer (work, argument->buffer));
  case FL_ARGUMENT_LOCAL:
    return g_strdup_printf ("local %u", argument->size_bytes);
  case FL_ARGUMENT_SAMPLER:
    return g_strdup_printf ("sampler %s %s %s",
                            fl_coordinate_choices[argument->sampler.normalized != FALSE].id,
                            fl_addressing_choices[argument->sampler.addressing].id,
                            fl_filter_choices[argument->sampler.filter].id);
  default:
    return g_strdup ("null");
  }
}
