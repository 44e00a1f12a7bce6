#include "fl-component.h"
#include "fl-piglit.h"
#include "fl-plain-values.h"
#include "fl-text.h"
#include "fl-values.h"

#define LINE_BREAK " \\\n  "

static void
write_buffer (GString *text, const char *key, guint index, FlElement element, const void *values,
              gsize size_bytes)
{
  gboolean repeats = fl_plain_is_constant (element, values, size_bytes);

  g_string_append_printf (text, "%s: %u buffer %s[%zu]%s", key, index, fl_element_name (element),
                          size_bytes / fl_element_size (element), repeats ? " repeat" : "");
  fl_plain_append (text, element, values, repeats ? fl_element_size (element) : size_bytes,
                   LINE_BREAK);
}

/* The bits of the least (@side 0) or the greatest value that element @index may have. */
static guint64
find_limit (const FlBuffer *buffer, const FlResults *results, gsize index, guint side)
{
  const FlTolerance *tolerance = &buffer->tolerance;
  FlElement element = buffer->element;
  double value, room;

  if (buffer->allowance != FL_ALLOWANCE_TOLERANCE)
    return fl_element_load (element, g_bytes_get_data (results->permitted[side], NULL), index);
  value = fl_element_to_double (
      element, fl_element_load (element, g_bytes_get_data (results->expected, NULL), index));
  room = MAX (tolerance->absolute, tolerance->relative * ABS (value));
  return fl_element_from_double (element, side == 0 ? value - room : value + room);
}

/* piglit has one tolerance for a buffer, and it works only in ULP. */
static guint64
measure_allowance (const FlBuffer *buffer, const FlResults *results)
{
  const void *values = g_bytes_get_data (results->expected, NULL);
  guint64 most = buffer->allowance == FL_ALLOWANCE_TOLERANCE ? buffer->tolerance.ulp : 0;

  if (buffer->allowance == FL_ALLOWANCE_NONE)
    return 0;
  for (gsize i = 0; i < fl_buffer_elements (buffer); i++) {
    guint64 expected = fl_element_load (buffer->element, values, i);

    for (guint side = 0; side < 2; side++) {
      guint64 limit = find_limit (buffer, results, i, side);

      if (limit != expected)
        most = MAX (most,
                    MIN (fl_element_distance (buffer->element, expected, limit), (1u << 24) - 1));
    }
  }
  return most;
}

static void
write_tolerance (GString *text, FlElement element, guint64 allowance)
{
  if (allowance > 0)
    g_string_append_printf (text, " tolerance %" G_GUINT64_FORMAT "%s", allowance,
                            fl_element_is_float (element) ? " ulp" : "");
}

/* Cells that stay unwritten expect the poison, so the buffer begins with that. */
static GBytes *
dup_contents (const FlBuffer *buffer)
{
  void *poison;

  if (buffer->contents != NULL)
    return g_bytes_ref (buffer->contents);
  poison = g_malloc0 (fl_buffer_size (buffer));
  for (gsize i = 0; i < fl_buffer_count_values (buffer); i++)
    fl_buffer_store_value (buffer, poison, i, fl_buffer_get_value_poison (buffer, i));
  return g_bytes_new_take (poison, fl_buffer_size (buffer));
}

static gboolean
write_buffers (GString *text, guint index, const FlBuffer *buffer, const FlResults *results)
{
  g_autoptr (GBytes) contents = dup_contents (buffer);
  const void *before = g_bytes_get_data (contents, NULL);
  gsize size_bytes = fl_buffer_size (buffer);
  gboolean is_output = buffer->use == FL_USE_OUTPUT;
  guint64 allowance =
      is_output && results->expected != NULL ? measure_allowance (buffer, results) : 0;
  FlElement element = fl_plain_element (buffer->element, before, size_bytes);

  if (is_output && results->expected == NULL)
    return FALSE;
  /* Both lines must name one type, and any finite garbage serves as poison. */
  if (is_output && (element == buffer->element || buffer->contents == NULL))
    element =
        fl_plain_element (buffer->element, g_bytes_get_data (results->expected, NULL), size_bytes);
  if (is_output && buffer->contents == NULL && fl_element_is_float (element))
    g_string_append_printf (text, "arg_in: %u buffer %s[%zu] repeat nan", index,
                            fl_element_name (element), fl_buffer_elements (buffer));
  else
    write_buffer (text, "arg_in", index, element, before, size_bytes);
  g_string_append_c (text, '\n');
  if (!is_output)
    return TRUE;

  write_buffer (text, "arg_out", index, element, g_bytes_get_data (results->expected, NULL),
                size_bytes);
  write_tolerance (text, element, allowance);
  g_string_append_c (text, '\n');
  return TRUE;
}

/* piglit compares every byte of an output. */
static gboolean
has_padding (const FlBuffer *buffer)
{
  g_autofree guint8 *mask = fl_buffer_dup_cell_mask (buffer);

  return buffer->padded || mask != NULL;
}

/* A struct without padding whose numbers are all of one type goes as those; others go as bytes,
 * which can have no tolerance. */
static gboolean
write_structs (GString *text, guint index, const FlBuffer *buffer, const FlResults *results)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (fl_buffer_get_type (buffer));
  g_autoptr (FlBuffer) numbers = fl_buffer_copy (buffer);
  FlElement element = g_array_index (lanes, FlLane, 0).element;
  gboolean is_uniform = !has_padding (buffer);

  for (guint i = 0; i < lanes->len; i++)
    is_uniform &= g_array_index (lanes, FlLane, i).element == element;
  if (is_uniform)
    fl_buffer_set_type (numbers, (FlType){ .element = element, .channels = lanes->len });
  else if (buffer->use == FL_USE_OUTPUT && buffer->allowance != FL_ALLOWANCE_NONE)
    return FALSE;
  return write_buffers (text, index, numbers, results);
}

static gboolean
knows_format (FlImageFormat format)
{
  static const char *const orders[] = { "R",  "A",    "INTENSITY", "LUMINANCE", "RG",
                                        "RA", "RGBA", "ARGB",      "BGRA",      NULL };

  return g_strv_contains (orders, format.order->name) && format.type->packed_bits[0] == 0;
}

/* An output image cannot be given contents, so it must not depend on them. */
static gboolean
is_wholly_written (const FlBuffer *image, GBytes *expected)
{
  g_autoptr (GBytes) contents = dup_contents (image);
  const guint8 *before = g_bytes_get_data (contents, NULL);
  const guint8 *after = g_bytes_get_data (expected, NULL);
  gsize cell_bytes = fl_buffer_cell_size (image);

  for (gsize at = 0; at < fl_buffer_size (image); at += cell_bytes)
    if (memcmp (before + at, after + at, cell_bytes) == 0)
      return FALSE;
  return image->contents == NULL;
}

static gboolean
write_image (GString *text, guint index, const FlBuffer *image, const FlResults *results)
{
  gboolean is_output = image->use == FL_USE_OUTPUT;
  GBytes *pixels = is_output ? results->expected : image->contents;
  const void *values;
  FlElement element;

  if (image->image.type != FL_IMAGE_2D || image->image.from_buffer || pixels == NULL ||
      !knows_format (image->image.format) || (is_output && !is_wholly_written (image, pixels)))
    return FALSE;
  values = g_bytes_get_data (pixels, NULL);
  element = fl_plain_element (image->element, values, fl_buffer_size (image));
  g_string_append_printf (text, "%s: %u image %s", is_output ? "arg_out" : "arg_in", index,
                          fl_element_name (element));
  if (image->channels > 1)
    g_string_append_printf (text, "%u", image->channels);
  fl_plain_append (text, element, values, fl_buffer_size (image), LINE_BREAK);
  g_string_append_printf (text,
                          LINE_BREAK "image_type 2d image_width %u image_height %u" LINE_BREAK
                                     "image_channel_order %s image_channel_data_type %s",
                          image->width, image->height, image->image.format.order->name,
                          image->image.format.type->name);
  if (is_output)
    write_tolerance (text, element, measure_allowance (image, results));
  g_string_append_c (text, '\n');
  return TRUE;
}

static gboolean
write_memory_object (GString *text, guint index, const FlArgument *argument, const FlTest *test)
{
  const FlBuffer *buffer = fl_case_buffer (test->work, argument->buffer);
  const FlResults *results = &test->results[argument->buffer];

  if (buffer->use == FL_USE_OUTPUT && has_padding (buffer))
    return FALSE;
  if (argument->as_image)
    return write_image (text, index, buffer, results);
  if (buffer->fields != NULL)
    return write_structs (text, index, buffer, results);
  return write_buffers (text, index, buffer, results);
}

static void
write_sampler (GString *text, guint index, FlSampler sampler)
{
  g_string_append_printf (
      text, "arg_in: %u sampler normalized_coords %d addressing_mode %s filter_mode %s\n", index,
      sampler.normalized != FALSE, fl_addressing_choices[sampler.addressing].id,
      fl_filter_choices[sampler.filter].id);
}

static gboolean
takes_image (const FlLaunch *launch)
{
  for (guint i = 0; i < launch->arguments->len; i++)
    if (fl_launch_argument (launch, i)->as_image)
      return TRUE;
  return FALSE;
}

static gboolean
write_value (GString *text, guint index, const FlArgument *argument, const void *value)
{
  FlElement element = fl_plain_argument_element (argument);
  guint lanes;

  element = fl_plain_element (element, value, argument->size_bytes);
  lanes = argument->size_bytes / fl_element_size (element);
  if (lanes > 16 || (lanes & (lanes - 1)) != 0)
    return FALSE;
  g_string_append_printf (text, lanes > 1 ? "arg_in: %u %s%u" : "arg_in: %u %s", index,
                          fl_element_name (element), lanes);
  fl_plain_append (text, element, value, argument->size_bytes, " ");
  g_string_append_c (text, '\n');
  return TRUE;
}

static gboolean
write_argument (GString *text, const FlTest *test, const FlLaunch *launch, guint index)
{
  const FlArgument *argument = fl_launch_argument (launch, index);

  if (argument->kind == FL_ARGUMENT_VALUE)
    return write_value (text, index, argument, launch->values->data + argument->value_offset);
  if (fl_argument_is_buffer (argument))
    return write_memory_object (text, index, argument, test);
  if (argument->kind == FL_ARGUMENT_SAMPLER) {
    write_sampler (text, index, argument->sampler);
    return TRUE;
  }
  g_string_append_printf (text, "arg_in: %u buffer uchar[%zu] NULL\n", index,
                          argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes
                                                              : sizeof (gpointer));
  return TRUE;
}

static void
write_sizes (GString *text, const char *key, const guint64 sizes[3])
{
  g_autofree char *numbers = fl_format_sizes (sizes, 3, " ");

  g_string_append_printf (text, "%s: %s\n", key,
                          (sizes[0] | sizes[1] | sizes[2]) != 0 ? numbers : "NULL");
}

char *
fl_piglit_format (const FlTest *test)
{
  const FlCase *work = test->work;
  const FlLaunch *launch = fl_case_get_plain_launch (work);
  g_autoptr (GString) text = g_string_new ("/*!\n[config]\n");
  g_autoptr (GString) source = g_string_new (fl_case_main_source (work)->text);
  g_autofree char *options = fl_text_to_line (fl_case_program (work, 0)->options->str);

  if (launch == NULL || strchr (options, '#') != NULL || strstr (options, "*/") != NULL ||
      g_str_has_suffix (options, "\\"))
    return NULL;
  g_string_append_printf (text, "name: %s\nclc_version_min: 10\n", launch->kernel);
  if (takes_image (launch))
    g_string_append (text, "need_image_support: true\n");
  if (*options != '\0')
    g_string_append_printf (text, "build_options: %s\n", options);
  g_string_append_printf (text, "\n[test]\nname: %s\nkernel_name: %s\ndimensions: %u\n",
                          launch->kernel, launch->kernel, launch->dimensions);
  write_sizes (text, "global_size", launch->global_size);
  write_sizes (text, "local_size", launch->local_size);
  write_sizes (text, "global_offset", launch->global_offset);
  for (guint i = 0; i < launch->arguments->len; i++)
    if (!write_argument (text, test, launch, i))
      return NULL;

  /* piglit's configuration reaches to the last such mark in the file. The compiler joins the
   * two lines again, so that even a string stays what it was. */
  g_string_replace (source, "!*/", "!\\\n*/", 0);
  return g_strconcat (text->str, "!*/\n\n", source->str, NULL);
}
