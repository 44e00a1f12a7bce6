/* The format is described in NumPy's numpy.lib.format. */
#include "fl-array.h"

#include <glib/gi18n.h>

#define MAGIC "\x93NUMPY"
#define MAX_AXES 32
#define HEADER_ALIGNMENT 64

static const char *const codes[FL_N_ELEMENTS] = {
  [FL_ELEMENT_CHAR] = "i1",   [FL_ELEMENT_UCHAR] = "u1", [FL_ELEMENT_SHORT] = "i2",
  [FL_ELEMENT_USHORT] = "u2", [FL_ELEMENT_INT] = "i4",   [FL_ELEMENT_UINT] = "u4",
  [FL_ELEMENT_LONG] = "i8",   [FL_ELEMENT_ULONG] = "u8", [FL_ELEMENT_FLOAT] = "f4",
  [FL_ELEMENT_DOUBLE] = "f8", [FL_ELEMENT_HALF] = "f2",
};

typedef struct {
  FlElement element;
  guint parts; /* The elements in one number: two if it is complex. */
  gboolean big_endian;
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

static gboolean
fail_as_damaged (GError **error)
{
  return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy file is damaged or cut short."));
}

/* The text after a key of the header's dictionary, or "". */
static const char *
find_value (const char *header, const char *key)
{
  const char *found = strstr (header, key);

  return found != NULL ? found + strlen (key) + strspn (found + strlen (key), "'\": ") : "";
}

static gboolean
parse_type (const char *text, Header *header, GError **error)
{
  g_autofree char *code = g_strndup (text, MIN (strcspn (text, "'\""), 16));
  g_autofree char *printable = fl_text_to_line (code);
  const char *bare = code + (code[0] != '\0' && strchr ("<>|=", code[0]) != NULL);

  if (code[0] == '[')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The NumPy array is structured. Save a view of it as plain numbers."));
  header->big_endian = code[0] == '>';
  header->parts = bare[0] == 'c' ? 2 : 1;
  if (g_str_equal (bare, "c8"))
    bare = "f4";
  else if (g_str_equal (bare, "c16"))
    bare = "f8";
  else if (g_str_equal (bare, "b1"))
    bare = "u1";
  for (header->element = 0; header->element < FL_N_ELEMENTS; header->element++)
    if (g_str_equal (bare, codes[header->element]))
      return TRUE;
  return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy type “%s” is not one of OpenCL’s numbers."),
                  printable);
}

static gboolean
parse_shape (const char *text, Header *header, GError **error)
{
  /* Python 2 wrote an L after each length. */
  const char *separators = " ,L";

  if (*text != '(')
    return fail_as_damaged (error);
  text += 1 + strspn (text + 1, separators);
  header->count = 1;
  while (g_ascii_isdigit (*text) && header->n_axes < MAX_AXES) {
    guint64 length = g_ascii_strtoull (text, (char **) &text, 10);

    if (length == 0)
      return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy array is empty."));
    if (!fl_check_buffer_size (length, error))
      return FALSE;
    header->count *= length;
    if (!fl_check_buffer_size (header->count * header->parts, error))
      return FALSE;
    header->axes[header->n_axes++] = length;
    text += strspn (text, separators);
  }
  return *text == ')' || fail_as_damaged (error);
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
    return fail_as_damaged (error);

  text = g_strndup ((const char *) data + text_offset, text_bytes);
  header->by_columns = g_str_has_prefix (find_value (text, "fortran_order"), "True");
  if (!parse_type (find_value (text, "descr"), header, error) ||
      !parse_shape (find_value (text, "shape"), header, error))
    return FALSE;

  values_bytes = header->count * header->parts * fl_element_size (header->element);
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
  gsize element_bytes = fl_element_size (header->element);
  gsize number_bytes = element_bytes * header->parts;
  /* Flipping these bits of an offset reverses the bytes of each element. */
  gsize reversal = header->big_endian ? element_bytes - 1 : 0;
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

  if (header.parts > 1)
    header.axes[n_axes++] = header.parts;
  if (n_axes <= G_N_ELEMENTS (array->axes)) {
    array->n_axes = n_axes;
    for (guint i = 0; i < n_axes; i++)
      array->axes[i] = header.axes[i];
  }
  if (n_axes >= 2) {
    array->first_axis = header.axes[0];
    array->last_axis = header.axes[n_axes - 1];
  }
  array->type = (FlType){ .element = header.element, .channels = 1 };
  if (n_axes >= 3 && array->last_axis <= 4) {
    array->type.channels = array->last_axis;
    n_axes--;
  }
  array->width = n_axes > 0 ? header.axes[n_axes - 1] : 1;
  array->height = header.count * header.parts / array->type.channels / array->width;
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
    return fail_as_damaged (error);

  take_shape (header, array);
  /* A copy either way, since the values need not be aligned in the file. */
  if (header.big_endian || header.by_columns)
    array->values = rearrange (&header, values);
  else
    array->values = g_bytes_new (values, header.values_bytes);
  return TRUE;
}

GBytes *
fl_npy_write (const FlBuffer *buffer, GBytes *values)
{
  GString *file = g_string_new_len (MAGIC "\x01\x00..", 10);

  g_string_append_printf (file, "{'descr': '<%s', 'fortran_order': False, 'shape': (",
                          codes[buffer->element]);
  if (buffer->image.slices > 1)
    g_string_append_printf (file, "%u, %u, ", buffer->image.slices,
                            buffer->height / buffer->image.slices);
  else if (buffer->height > 1)
    g_string_append_printf (file, "%u, ", buffer->height);
  g_string_append_printf (file, "%u,", buffer->width);
  if (buffer->channels > 1)
    g_string_append_printf (file, " %u", buffer->channels);
  g_string_append (file, "), }");
  while ((file->len + 1) % HEADER_ALIGNMENT != 0)
    g_string_append_c (file, ' ');
  g_string_append_c (file, '\n');
  fl_element_store (FL_ELEMENT_USHORT, file->str + 8, 0, file->len - 10);
  g_string_append_len (file, g_bytes_get_data (values, NULL), (gssize) g_bytes_get_size (values));
  return g_string_free_to_bytes (file);
}
