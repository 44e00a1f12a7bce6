#include "fl-piglit-arguments.h"

#include "fl-case-keys.h"
#include "fl-lines.h"

#include <glib/gi18n.h>

/* piglit reads a leading zero as octal, and cuts a number down to its type without a warning. The
 * bits that @word has as a @written are listed as an @element, which is of the same size. */
static gboolean
append_number (GString *list, FlElement written, FlElement element, const char *word,
               GError **error)
{
  g_autofree char *text = NULL;
  char *end = NULL;
  guint64 bits = fl_element_is_float (written) ? 0 : g_ascii_strtoull (word, &end, 0), stored = 0;

  if ((end == NULL || *end != '\0') && !fl_element_parse (written, word, &bits, error))
    return FALSE;
  fl_element_store (element, &stored, 0, bits);
  text = fl_element_format_exactly (element, stored);
  g_string_append_printf (list, " %s", text);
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
read_data (FlDraft *test, FlBuffer *buffer, FlElement written, FlPlane plane, const char *word,
           char *rest, GError **error)
{
  g_autoptr (GString) recipe = g_string_new (fl_word_is (word, "repeat") ? "constant" : "values");
  gboolean is_random = fl_word_is (word, "random");

  if (is_random || fl_word_is (word, "null")) {
    if (plane != FL_PLANE_CONTENTS)
      return fl_fail (error, FL_ERROR_INPUT, _ ("An output needs values."));
    return fl_draft_set_buffer_key (test, buffer, "contents", is_random ? "random" : "", error);
  }
  if (fl_word_is (word, "repeat"))
    word = fl_next_word (&rest);
  for (; word != NULL && !fl_word_is (word, "tolerance"); word = fl_next_word (&rest))
    if (!append_number (recipe, written, buffer->element, word, error))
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
fail_as_given_twice (guint index, GError **error)
{
  return fl_fail (error, FL_ERROR_INPUT, _ ("Argument %u is an image, and is given twice."), index);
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
  if (fl_buffer_is_image (buffer))
    return fail_as_given_twice (index, error);
  if (!fl_buffer_set_key (buffer, "type", type, error) ||
      !fl_buffer_set_key (buffer, "shape", count, error))
    return FALSE;
  if (size_bytes != 0 && size_bytes != fl_buffer_size (buffer))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Argument %u has one size as an input and another as an output."), index);
  if (plane == FL_PLANE_EXPECTED)
    buffer->use = FL_USE_OUTPUT;
  fl_draft_get_recipe (test, buffer, plane)->line = line;
  return read_data (test, buffer, buffer->element, plane, word, rest, error);
}

/* Finds the value of each of the @keys, which may come in any order. Returns FALSE if one is
 * missing; otherwise @rest is left at whatever follows them. */
static gboolean
read_properties (char **rest, const char *const *keys, const char **values)
{
  guint count = g_strv_length ((GStrv) keys);

  for (guint i = 0; i < count; i++) {
    const char *key = fl_next_word (rest), *value = fl_next_word (rest);

    for (guint j = 0; j < count; j++)
      if (fl_word_is (key, keys[j]))
        values[j] = value;
  }
  for (guint i = 0; i < count; i++)
    if (values[i] == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
describe_image (FlBuffer *image, char **rest, GError **error)
{
  enum {
    TYPE,
    WIDTH,
    HEIGHT,
    ORDER,
    DATA_TYPE,
    N_KEYS
  };
  static const char *const keys[] = {
    "image_type", "image_width", "image_height", "image_channel_order", "image_channel_data_type",
    NULL
  };
  const char *values[N_KEYS] = { NULL };
  g_autofree char *format = NULL, *shape = NULL;
  guint64 width = 0, height = 0;

  if (!read_properties (rest, keys, values))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("An image needs image_type, image_width, image_height, image_channel_order "
                       "and image_channel_data_type after its values."));
  if (!fl_word_is (values[TYPE], "2d"))
    return fl_fail (error, FL_ERROR_INPUT, _ ("piglit has only images of type 2d."));
  if (!fl_element_parse (FL_ELEMENT_UINT, values[WIDTH], &width, error) ||
      !fl_element_parse (FL_ELEMENT_UINT, values[HEIGHT], &height, error))
    return FALSE;
  format = g_strconcat (values[ORDER], " ", values[DATA_TYPE], NULL);
  shape = g_strdup_printf ("%u %u", (guint) width, (guint) height);
  image->image = (FlImage){ .type = FL_IMAGE_2D, .slices = 1 };
  return fl_buffer_set_key (image, "format", format, error) &&
         fl_buffer_set_key (image, "shape", shape, error);
}

/* The values are the pixels as they are stored. The description follows them, and a tolerance
 * follows that. */
static gboolean
read_image (FlDraft *test, guint index, FlPlane plane, char *rest, guint line, GError **error)
{
  const char *type_name = fl_next_word (&rest);
  char *description = strstr (rest, "image_");
  g_autofree char *values = NULL, *data = NULL;
  FlBuffer *image = find_or_add_buffer (test, index, line);
  const char *first_word;
  FlType type;

  if (image->width > 0)
    return fail_as_given_twice (index, error);
  if (description == NULL)
    description = rest + strlen (rest);
  values = g_strndup (rest, description - rest);
  if (!fl_type_parse (type_name != NULL ? type_name : "", &type, error) ||
      !describe_image (image, &description, error))
    return FALSE;
  if (type.channels != image->channels || type.padded ||
      fl_type_size (type) != fl_buffer_cell_size (image))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The image’s format has no pixels of type %s."),
                    type_name);

  fl_launch_argument (fl_case_launch (test->work, 0), index)->as_image = TRUE;
  if (plane == FL_PLANE_EXPECTED)
    image->use = FL_USE_OUTPUT;
  fl_draft_get_recipe (test, image, plane)->line = line;
  data = g_strconcat (values, " ", description, NULL);
  rest = data;
  first_word = fl_next_word (&rest);
  return read_data (test, image, type.element, plane, first_word, rest, error);
}

static gboolean
read_sampler (FlDraft *test, guint index, char *rest, GError **error)
{
  enum {
    NORMALIZED,
    ADDRESSING,
    FILTER,
    N_KEYS
  };
  static const char *const keys[] = { "normalized_coords", "addressing_mode", "filter_mode", NULL };
  FlParameter normalized = { .key = keys[NORMALIZED], .kind = FL_PARAMETER_SWITCH };
  FlArgument argument = { .kind = FL_ARGUMENT_SAMPLER };
  const char *values[N_KEYS] = { NULL };
  g_autofree char *modes = NULL;
  gint64 is_normalized = 0;

  if (!read_properties (&rest, keys, values) || fl_next_word (&rest) != NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A sampler needs normalized_coords, addressing_mode and filter_mode."));
  modes = g_strconcat (values[ADDRESSING], " ", values[FILTER], NULL);
  if (!fl_parameter_parse (&normalized, values[NORMALIZED], &is_normalized, error) ||
      !fl_sampler_parse (modes, &argument.sampler, error))
    return FALSE;
  argument.sampler.normalized = is_normalized != 0;
  *fl_launch_argument (fl_case_launch (test->work, 0), index) = argument;
  return TRUE;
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
    else if (!append_number (text, type.element, type.element, word, error))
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
  FlPlane plane = is_output ? FL_PLANE_EXPECTED : FL_PLANE_CONTENTS;
  guint64 index = 0;

  if (kind == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("An argument is written “INDEX TYPE VALUES”."));
  if (!fl_option_parse_count (is_output ? "arg_out" : "arg_in", number, 0, FL_MAX_ARGUMENTS - 2,
                              &index, error))
    return FALSE;
  while (launch->arguments->len <= index)
    g_array_append_val (launch->arguments, ((FlArgument){ FL_ARGUMENT_MISSING }));

  if (fl_word_is (kind, "buffer"))
    return read_buffer (test, index, plane, rest, line, error);
  if (fl_word_is (kind, "image"))
    return read_image (test, index, plane, rest, line, error);
  if (is_output)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Only a buffer or an image can be an output."));
  if (fl_word_is (kind, "sampler"))
    return read_sampler (test, index, rest, error);
  return read_value (test, index, kind, rest, error);
}
