/* libpng's simplified interface is not used, since it corrects gamma and so alters samples. */
#include "fl-array.h"

#include <glib/gi18n.h>
#include <png.h>

typedef struct {
  const guint8 *next;
  gsize left_bytes;
} Input;

static void
on_read (png_struct *png, png_byte *to, size_t size_bytes)
{
  Input *input = png_get_io_ptr (png);

  if (size_bytes > input->left_bytes) {
    fl_fail (png_get_error_ptr (png), FL_ERROR_INPUT, _ ("The PNG is damaged or cut short."));
    png_longjmp (png, 1);
  }
  memcpy (to, input->next, size_bytes);
  input->next += size_bytes;
  input->left_bytes -= size_bytes;
}

static void
on_error (png_struct *png, const char *message)
{
  char *cause = fl_text_to_line (message);

  /* Translators: %s is libpng's own message, in English. */
  fl_fail (png_get_error_ptr (png), FL_ERROR_INPUT, _ ("The PNG is damaged or cut short: %s."),
           cause);
  g_free (cause);
  png_longjmp (png, 1);
}

static void
on_warning (png_struct *png, const char *message)
{
  g_debug ("libpng: %s", message);
}

/* An error jumps out of this function, so it must own nothing. */
static gboolean
decode (png_struct *png, png_info *info, FlArray *array, GError **error)
{
  FlType type;
  guint8 *samples;
  int passes;

  /* Skips all but the pixels and their transparency: profiles and texts can inflate hugely. */
  png_set_keep_unknown_chunks (png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info (png, info);

  /* Looks up the palette, widens 1, 2 and 4 bits to 8, and turns tRNS into alpha. */
  png_set_expand (png);
  png_set_swap (png);
  passes = png_set_interlace_handling (png);
  png_read_update_info (png, info);

  type = (FlType){
    .element = png_get_bit_depth (png, info) == 16 ? FL_ELEMENT_USHORT : FL_ELEMENT_UCHAR,
    .channels = png_get_channels (png, info),
  };
  samples = fl_picture_allocate (array, type, png_get_image_width (png, info),
                                 png_get_image_height (png, info), error);
  if (samples == NULL)
    return FALSE;
  for (int pass = 0; pass < passes; pass++)
    for (gsize y = 0; y < array->height; y++)
      png_read_row (png, samples + y * array->width * fl_type_size (type), NULL);
  return TRUE;
}

static gboolean
try_to_decode (png_struct *png, png_info *info, FlArray *array, GError **error)
{
  if (setjmp (png_jmpbuf (png)) != 0)
    return FALSE;
  return decode (png, info, array, error);
}

gboolean
fl_png_read (GBytes *file, FlArray *array, GError **error)
{
  Input input = { .next = g_bytes_get_data (file, NULL), .left_bytes = g_bytes_get_size (file) };
  png_struct *png = png_create_read_struct (PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_info *info = png_create_info_struct (png);
  gboolean decoded;

  png_set_read_fn (png, &input, on_read);
  if (info != NULL)
    decoded = try_to_decode (png, info, array, error);
  else
    decoded = fl_fail (error, FL_ERROR_INPUT, _ ("There is not enough memory to read the PNG."));
  png_destroy_read_struct (&png, &info, NULL);
  return decoded;
}
