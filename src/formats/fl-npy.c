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
  gboolean big_endian;
  gboolean by_columns;
  guint n_axes;
  guint64 axes[MAX_AXES];
  guint64 count;
} Header;

void
fl_array_clear (FlArray *self)
{
  g_clear_pointer (&self->values, g_bytes_unref);
}

gboolean
fl_npy_is (GBytes *file)
{
  return g_bytes_get_size (file) >= 6 && memcmp (g_bytes_get_data (file, NULL), MAGIC, 6) == 0;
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

  header->big_endian = code[0] == '>';
  /* A complex number is two floats, and a boolean one byte. */
  if (g_str_equal (bare, "c8") || g_str_equal (bare, "c16")) {
    header->axes[header->n_axes++] = 2;
    header->count *= 2;
    bare = g_str_equal (bare, "c8") ? "f4" : "f8";
    if (header->by_columns)
      bare = "";
  }
  for (header->element = 0; header->element < FL_N_ELEMENTS; header->element++)
    if (g_str_equal (g_str_equal (bare, "b1") ? "u1" : bare, codes[header->element]))
      return TRUE;
  return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy type “%s” is not one of OpenCL’s numbers."),
                  printable);
}

static gboolean
parse_header (const char *text, Header *header, GError **error)
{
  const char *shape = find_value (text, "shape");

  header->count = 1;
  header->by_columns = g_str_has_prefix (find_value (text, "fortran_order"), "True");
  if (*shape++ != '(')
    return fail_as_damaged (error);
  while (g_ascii_isdigit (*(shape += strspn (shape, " ,L"))) && header->n_axes < MAX_AXES - 1) {
    guint64 length = g_ascii_strtoull (shape, (char **) &shape, 10);

    if (length == 0)
      return fl_fail (error, FL_ERROR_INPUT, _ ("The NumPy array is empty."));
    if (!fl_check_buffer_size (length, error) ||
        !fl_check_buffer_size (header->count *= length, error))
      return FALSE;
    header->axes[header->n_axes++] = length;
  }
  return (*shape == ')' || fail_as_damaged (error)) &&
         parse_type (find_value (text, "descr"), header, error);
}

static GBytes *
rearrange (const Header *header, const guint8 *from)
{
  gsize size = fl_element_size (header->element);
  guint8 *to = g_malloc (header->count * size);

  for (guint64 i = 0; i < header->count; i++) {
    guint64 source = header->by_columns ? 0 : i, rest = i;

    for (guint axis = header->n_axes; header->by_columns && axis-- > 0; rest /= header->axes[axis])
      source = source * header->axes[axis] + rest % header->axes[axis];
    for (gsize byte = 0; byte < size; byte++)
      to[i * size + byte] = from[source * size + (header->big_endian ? size - 1 - byte : byte)];
  }
  return g_bytes_new_take (to, header->count * size);
}

gboolean
fl_npy_read (GBytes *file, FlArray *array, GError **error)
{
  gsize size_bytes, start, length;
  const guint8 *data = g_bytes_get_data (file, &size_bytes);
  g_autofree char *text = NULL;
  Header header = { 0 };
  guint axes;

  if (size_bytes < 12)
    return fail_as_damaged (error);
  start = data[6] == 1 ? 10 : 12;
  length = fl_element_load (data[6] == 1 ? FL_ELEMENT_USHORT : FL_ELEMENT_UINT, data + 8, 0);
  if (length > size_bytes - start)
    return fail_as_damaged (error);
  text = g_strndup ((const char *) data + start, length);
  if (!parse_header (text, &header, error))
    return FALSE;
  start += length;
  length = header.count * fl_element_size (header.element);
  if (length > size_bytes - start)
    return fail_as_damaged (error);

  axes = header.n_axes;
  *array = (FlArray){ { header.element, 1 } };
  if (axes >= 3 && header.axes[axes - 1] <= 4)
    array->type.channels = header.axes[--axes];
  array->width = axes > 0 ? header.axes[axes - 1] : 1;
  array->height = header.count / array->type.channels / array->width;
  /* A copy, since the values need not be aligned in the file. */
  array->values = header.big_endian || header.by_columns ? rearrange (&header, data + start)
                                                         : g_bytes_new (data + start, length);
  return TRUE;
}

GBytes *
fl_npy_write (const FlBuffer *buffer, GBytes *values)
{
  GString *file = g_string_new_len (MAGIC "\x01\x00..", 10);

  g_string_append_printf (file, "{'descr': '<%s', 'fortran_order': False, 'shape': (",
                          codes[buffer->element]);
  if (buffer->height > 1)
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
