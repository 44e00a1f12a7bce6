/* The format is described in NumPy's numpy.lib.format. */
#include "fl-array.h"
#include "fl-npy-types.h"

#include <glib/gi18n.h>

#define MAGIC "\x93NUMPY"
#define MAX_AXES 32
#define HEADER_ALIGNMENT 64

typedef struct {
  FlNpyType type;
  gboolean by_columns;
  guint n_axes;
  guint64 axes[MAX_AXES + 1]; /* With room for an axis of the parts. */
  guint64 count;              /* Of numbers. */
  gsize values_offset;
  gsize values_bytes;
} Header;

void
fl_array_clear (FlArray *self)
{
  g_clear_pointer (&self->values, g_bytes_unref);
}

/* The text after a key of the header's dictionary, or "". */
static const char *
find_value (const char *header, const char *key)
{
  const char *found = strstr (header, key);

  return found != NULL ? found + strlen (key) + strspn (found + strlen (key), "'\": ") : "";
}

/* Blanks the type out, since a field may have the name of another key. */
static gboolean
take_type (char *text, Header *header, GError **error)
{
  const char *start = find_value (text, "descr");
  const char *end;

  if (!fl_npy_type_parse (start, &header->type, &end, error))
    return FALSE;
  if (end > start)
    memset (text + (start - text), ' ', end - start);
  return TRUE;
}

static gboolean
parse_shape (const char *text, Header *header, GError **error)
{
  /* Python 2 wrote an L after each length. */
  const char *separators = " ,L";

  if (*text != '(')
    return fl_npy_fail_as_damaged (error);
  text += 1 + strspn (text + 1, separators);
  header->count = 1;
  while (g_ascii_isdigit (*text) && header->n_axes < MAX_AXES) {
    guint64 length = g_ascii_strtoull (text, (char **) &text, 10);

    if (length == 0)
      return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy array is empty."));
    if (!fl_check_buffer_size (length, error))
      return FALSE;
    header->count *= length;
    if (!fl_check_buffer_size (header->count * header->type.parts, error))
      return FALSE;
    header->axes[header->n_axes++] = length;
    text += strspn (text, separators);
  }
  return *text == ')' || fl_npy_fail_as_damaged (error);
}

static gboolean
read_header (GBytes *file, Header *header, GError **error)
{
  gsize size_bytes;
  const guint8 *data = g_bytes_get_data (file, &size_bytes);
  g_autofree char *text = NULL;
  gsize text_offset, text_bytes;
  guint64 values_bytes;

  if (size_bytes < 12 || memcmp (data, MAGIC, strlen (MAGIC)) != 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("This is not a NumPy file."));
  text_offset = data[6] == 1 ? 10 : 12;
  text_bytes = fl_element_load (data[6] == 1 ? FL_ELEMENT_USHORT : FL_ELEMENT_UINT, data + 8, 0);
  if (text_bytes > size_bytes - text_offset)
    return fl_npy_fail_as_damaged (error);

  text = g_strndup ((const char *) data + text_offset, text_bytes);
  if (!take_type (text, header, error) || !parse_shape (find_value (text, "shape"), header, error))
    return FALSE;
  header->by_columns = g_str_has_prefix (find_value (text, "fortran_order"), "True");

  values_bytes = header->count * header->type.parts * fl_element_size (header->type.element);
  if (values_bytes > FL_MAX_DATA_FILE_BYTES)
    return fl_check_buffer_size (values_bytes, error);
  header->values_offset = text_offset + text_bytes;
  header->values_bytes = values_bytes;
  return TRUE;
}

/* Where a Fortran-ordered file has the number that C order has at @index. */
static guint64
find_by_columns (const Header *header, guint64 index)
{
  guint64 place = 0;

  for (guint axis = header->n_axes; axis-- > 0;) {
    place = place * header->axes[axis] + index % header->axes[axis];
    index /= header->axes[axis];
  }
  return place;
}

/* Returns the values in C order, little-endian. */
static GBytes *
rearrange (const Header *header, const guint8 *values)
{
  gsize element_bytes = fl_element_size (header->type.element);
  gsize number_bytes = element_bytes * header->type.parts;
  /* Flipping these bits of an offset reverses the bytes of each element. */
  gsize reversal = header->type.big_endian ? element_bytes - 1 : 0;
  guint8 *to = g_malloc (header->values_bytes);

  for (guint64 i = 0; i < header->count; i++) {
    guint64 place = header->by_columns ? find_by_columns (header, i) : i;

    for (gsize byte = 0; byte < number_bytes; byte++)
      to[i * number_bytes + byte] = values[place * number_bytes + (byte ^ reversal)];
  }
  return g_bytes_new_take (to, header->values_bytes);
}

static void
take_shape (Header header, FlArray *array)
{
  guint n_axes = header.n_axes;

  if (header.type.fields != NULL) {
    array->type = fl_struct_get_type (header.type.fields);
    array->width = n_axes > 0 ? header.axes[n_axes - 1] : 1;
    array->height = header.count / array->width;
    return;
  }
  if (header.type.parts > 1)
    header.axes[n_axes++] = header.type.parts;
  if (n_axes <= G_N_ELEMENTS (array->axes)) {
    array->n_axes = n_axes;
    for (guint i = 0; i < n_axes; i++)
      array->axes[i] = header.axes[i];
  }
  if (n_axes >= 2) {
    array->first_axis = header.axes[0];
    array->last_axis = header.axes[n_axes - 1];
  }
  array->type = (FlType){ .element = header.type.element, .channels = 1 };
  if (n_axes >= 3 && array->last_axis <= 4) {
    array->type.channels = array->last_axis;
    n_axes--;
  }
  array->width = n_axes > 0 ? header.axes[n_axes - 1] : 1;
  array->height = header.count * header.type.parts / array->type.channels / array->width;
}

gboolean
fl_npy_measure (GBytes *beginning, gsize *size_bytes, GError **error)
{
  Header header = { 0 };

  if (!read_header (beginning, &header, error))
    return FALSE;
  *size_bytes = header.values_offset + header.values_bytes;
  return TRUE;
}

gboolean
fl_npy_read (GBytes *file, FlArray *array, GError **error)
{
  Header header = { 0 };
  const guint8 *values;

  if (!read_header (file, &header, error))
    return FALSE;
  values = g_bytes_get_region (file, 1, header.values_offset, header.values_bytes);
  if (values == NULL)
    return fl_npy_fail_as_damaged (error);

  take_shape (header, array);
  /* A copy either way, since the values need not be aligned in the file. */
  if (header.type.big_endian || header.by_columns)
    array->values = rearrange (&header, values);
  else
    array->values = g_bytes_new (values, header.values_bytes);
  return TRUE;
}

/* Version 1 has two bytes for the length of the header, and version 2 has four. */
static GString *
begin_file (GString *header)
{
  gboolean is_long = header->len + HEADER_ALIGNMENT > G_MAXUINT16;
  GString *file =
      g_string_new_len (is_long ? MAGIC "\x02\x00...." : MAGIC "\x01\x00..", is_long ? 12 : 10);

  while ((file->len + header->len + 1) % HEADER_ALIGNMENT != 0)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');
  fl_element_store (is_long ? FL_ELEMENT_UINT : FL_ELEMENT_USHORT, file->str + 8, 0, header->len);
  return g_string_append_len (file, header->str, (gssize) header->len);
}

/* @dimensions is the least number of axes that count cells. A cell is @layout if that is given, or
 * else @lanes elements, which may leave out the last of the buffer's. */
static GBytes *
write_file (const FlBuffer *buffer, GBytes *values, guint dimensions, const FlStruct *layout,
            guint lanes)
{
  g_autoptr (GString) header = g_string_new ("{'descr': ");
  guint slices = MAX (buffer->image.slices, 1);
  gsize cell_bytes = fl_buffer_cell_size (buffer);
  gsize kept_bytes =
      layout != NULL ? cell_bytes : (gsize) lanes * fl_element_size (buffer->element);
  gsize size_bytes;
  const char *cells = g_bytes_get_data (values, &size_bytes);
  GString *file;

  fl_npy_type_append (header, buffer->element, layout);
  g_string_append (header, ", 'fortran_order': False, 'shape': (");
  if (slices > 1 || dimensions == 3)
    g_string_append_printf (header, "%u, %u, ", slices, buffer->height / slices);
  else if (buffer->height > 1 || dimensions == 2)
    g_string_append_printf (header, "%u, ", buffer->height);
  g_string_append_printf (header, "%u,", buffer->width);
  if (layout == NULL && lanes > 1)
    g_string_append_printf (header, " %u", lanes);
  g_string_append (header, "), }");

  file = begin_file (header);
  if (kept_bytes == cell_bytes)
    return g_string_free_to_bytes (g_string_append_len (file, cells, (gssize) size_bytes));
  for (gsize offset = 0; offset < size_bytes; offset += cell_bytes)
    g_string_append_len (file, cells + offset, (gssize) kept_bytes);
  return g_string_free_to_bytes (file);
}

GBytes *
fl_npy_write (const FlBuffer *buffer, GBytes *values)
{
  return write_file (buffer, values, 1, NULL, buffer->channels);
}

GBytes *
fl_npy_export (const FlBuffer *buffer, GBytes *values)
{
  guint dimensions =
      fl_buffer_is_image (buffer) ? fl_image_types[buffer->image.type].dimensions : 1;
  gboolean has_padding = buffer->padded && !fl_buffer_is_image (buffer);

  return write_file (buffer, values, dimensions, buffer->fields, buffer->channels - has_padding);
}
