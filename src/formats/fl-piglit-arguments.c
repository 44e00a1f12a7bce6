#include "fl-case-keys.h"
#include "fl-lines.h"
#include "fl-piglit-private.h"

#include <glib/gi18n.h>

/* piglit reads a leading zero as octal, and cuts a number down to its type without complaint. */
static gboolean
append_number (GString *list, FlElement element, const char *word, GError **error)
{
  g_autofree char *text = NULL;
  char *end = NULL;
  guint64 bits = fl_element_is_float (element) ? 0 : g_ascii_strtoull (word, &end, 0), stored = 0;

  if ((end == NULL || *end != '\0') && !fl_element_parse (element, word, &bits, error))
    return FALSE;
  fl_element_store (element, &stored, 0, bits);
  g_string_append_printf (list, " %s", text = fl_element_format_exactly (element, stored));
  return TRUE;
}

/* Without "ulp", piglit takes a float's bits for a count of ULP, which passes anything. What its
 * author meant is an absolute tolerance. */
static gboolean
read_tolerance (FlBuffer *buffer, char *rest, GError **error)
{
  const char *number = fl_next_word (&rest), *unit = fl_next_word (&rest);
  g_autofree char *text =
      g_strconcat (number != NULL ? number : "", " ", unit != NULL ? unit : "absolute", NULL);

  return fl_buffer_set_key (buffer, "tolerance", text, error);
}

static FlBuffer *
find_or_add_buffer (FlDraft *test, guint index, guint line)
{
  g_autofree char *name = g_strdup_printf ("arg%u", index);
  FlBuffer *buffer;

  if (fl_case_find_buffer (test->work, name) >= 0)
    return fl_case_buffer (test->work, fl_case_find_buffer (test->work, name));
  buffer = fl_draft_add_buffer (test, name, (FlType){ FL_ELEMENT_UCHAR }, 0, 1);
  buffer->use = FL_USE_SCRATCH;
  fl_draft_get_buffer (test, buffer)->line = line;
  *fl_launch_argument (fl_case_launch (test->work, 0), index) =
      (FlArgument){ FL_ARGUMENT_OUTPUT, test->work->buffers->len - 1 };
  return buffer;
}

static gboolean
read_data (FlDraft *test, FlBuffer *buffer, FlPlane plane, char *word, char *rest, GError **error)
{
  g_autoptr (GString) recipe = g_string_new (fl_word_is (word, "repeat") ? "constant" : "values");

  if (fl_word_is (word, "null") || fl_word_is (word, "random"))
    return (plane == FL_PLANE_CONTENTS ||
            fl_fail (error, FL_ERROR_INPUT, _ ("An output needs values."))) &&
           fl_draft_set_buffer_key (test, buffer, "contents",
                                    fl_word_is (word, "random") ? "random" : "", error);
  if (fl_word_is (word, "repeat"))
    word = fl_next_word (&rest);
  for (; word != NULL && !fl_word_is (word, "tolerance"); word = fl_next_word (&rest))
    if (!append_number (recipe, buffer->element, word, error))
      return FALSE;
  /* piglit compares values, not bits, so the two zeros are equal. */
  if (plane == FL_PLANE_EXPECTED && fl_element_is_float (buffer->element))
    buffer->allowance = FL_ALLOWANCE_TOLERANCE;
  return (word == NULL || read_tolerance (buffer, rest, error)) &&
         fl_draft_set_buffer_key (test, buffer, fl_plane_keys[plane], recipe->str, error);
}

/* Only the kernel can tell whether this is a null pointer or so much local memory. */
static gboolean
read_null (FlArgument *argument, const char *type_name, const char *count, GError **error)
{
  guint64 cells = 0;
  FlType type;

  if (!fl_type_parse (type_name, &type, error) ||
      !fl_option_parse_count ("buffer", count, 1, G_MAXINT / fl_type_size (type), &cells, error))
    return FALSE;
  *argument = (FlArgument){ FL_ARGUMENT_NULL, .size_bytes = cells * fl_type_size (type) };
  return TRUE;
}

static gboolean
read_buffer (FlDraft *test, guint index, FlPlane plane, char *rest, guint line, GError **error)
{
  char *type = fl_next_word (&rest), *count = type != NULL ? strchr (type, '[') : NULL, *word;
  FlBuffer *buffer;
  gsize size_bytes;

  if (count == NULL || !g_str_has_suffix (count, "]"))
    return fl_fail (error, FL_ERROR_INPUT, _ ("A buffer is written “buffer TYPE[COUNT] VALUES”."));
  *count++ = '\0';
  count[strlen (count) - 1] = '\0';
  word = fl_next_word (&rest);
  if (fl_word_is (word, "null") && plane == FL_PLANE_CONTENTS)
    return read_null (fl_launch_argument (fl_case_launch (test->work, 0), index), type, count,
                      error);

  buffer = find_or_add_buffer (test, index, line);
  size_bytes = fl_buffer_size (buffer);
  if (!fl_buffer_set_key (buffer, "type", type, error) ||
      !fl_buffer_set_key (buffer, "shape", count, error))
    return FALSE;
  if (size_bytes != 0 && size_bytes != fl_buffer_size (buffer))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Argument %u has one size as an input and another as an output."), index);
  if (plane == FL_PLANE_EXPECTED)
    buffer->use = FL_USE_OUTPUT;
  fl_draft_get_recipe (test, buffer, plane)->line = line;
  return read_data (test, buffer, plane, word, rest, error);
}

static gboolean
read_value (FlDraft *test, guint index, const char *type_name, char *rest, GError **error)
{
  FlLaunch *launch = fl_case_launch (test->work, 0);
  g_autoptr (GString) text = g_string_new (type_name);
  const char *word;
  FlType type;

  if (!fl_type_parse (type_name, &type, error))
    return FALSE;
  while ((word = fl_next_word (&rest)) != NULL)
    if (fl_word_is (word, "null"))
      g_string_printf (text, "local %u", fl_type_size (type));
    else if (!append_number (text, type.element, word, error))
      return FALSE;
  if (!fl_launch_parse_argument (launch, test, text->str, error))
    return FALSE;
  fl_launch_move_last_argument (launch, index);
  return TRUE;
}

gboolean
fl_piglit_read_argument (FlDraft *test, gboolean is_output, const char *text, guint line,
                         GError **error)
{
  FlLaunch *launch = fl_case_launch (test->work, 0);
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;
  const char *number = fl_next_word (&rest), *kind = fl_next_word (&rest);
  guint64 index = 0;

  if (kind == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("An argument is written “INDEX TYPE VALUES”."));
  if (!fl_option_parse_count (is_output ? "arg_out" : "arg_in", number, 0, FL_MAX_ARGUMENTS - 2,
                              &index, error))
    return FALSE;
  while (launch->arguments->len <= index)
    g_array_append_val (launch->arguments, ((FlArgument){ FL_ARGUMENT_MISSING }));

  if (fl_word_is (kind, "image") || fl_word_is (kind, "sampler")) {
    fl_text_take (
        &test->work->refusal,
        g_strdup_printf (_ ("Argument %u is an image or a sampler, which Faultline cannot supply."),
                         (guint) index));
    return TRUE;
  }
  if (fl_word_is (kind, "buffer"))
    return read_buffer (test, index, is_output ? FL_PLANE_EXPECTED : FL_PLANE_CONTENTS, rest, line,
                        error);
  return is_output ? fl_fail (error, FL_ERROR_INPUT, _ ("Only a buffer can be an output."))
                   : read_value (test, index, kind, rest, error);
}
