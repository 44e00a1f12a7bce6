#include "fl-array.h"

#include <glib/gi18n.h>
#include <setjmp.h>
#include <stdio.h>

/* It needs stdio.h before it. */
#include <jpeglib.h>

#include <jerror.h>

/* Each scan of a progressive file costs a pass over the picture. Encoders write about ten. */
#define MAX_SCANS 100

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  struct jpeg_progress_mgr progress;
  jmp_buf on_failure;
  GError **error;
} Decoder;

static void
on_error (j_common_ptr jpeg)
{
  Decoder *self = jpeg->client_data;
  char cause[JMSG_LENGTH_MAX];

  jpeg->err->format_message (jpeg, cause);
  fl_fail (self->error, FL_ERROR_INPUT, _ ("The JPEG cannot be read: %s."), cause);
  longjmp (self->on_failure, 1);
}

/* Cameras and phones write such flaws into headers, and every pixel is still there. */
static gboolean
is_harmless (const Decoder *self)
{
  int warning = self->errors.msg_code;
  gboolean is_before_pixels = self->jpeg.input_scan_number == 0;

  return warning == JWRN_JFIF_MAJOR || warning == JWRN_NOT_SEQUENTIAL ||
         (warning == JWRN_EXTRANEOUS_DATA && is_before_pixels);
}

/* A negative level is a warning, after which libjpeg would make up the missing pixels. */
static void
on_message (j_common_ptr jpeg, int level)
{
  if (level < 0 && !is_harmless (jpeg->client_data))
    on_error (jpeg);
}

static void
on_progress (j_common_ptr jpeg)
{
  Decoder *self = jpeg->client_data;

  if (self->jpeg.input_scan_number <= MAX_SCANS)
    return;
  fl_fail (self->error, FL_ERROR_INPUT, _ ("The JPEG has more scans than the limit of %d."),
           MAX_SCANS);
  longjmp (self->on_failure, 1);
}

/* An error jumps out of this function, so it must own nothing. */
static gboolean
decode (Decoder *self, GBytes *file, FlArray *array)
{
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  FlType type = { .element = FL_ELEMENT_UCHAR };
  guint8 *samples;

  jpeg_create_decompress (jpeg);
  jpeg->progress = &self->progress;
  jpeg_mem_src (jpeg, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  jpeg_read_header (jpeg, TRUE);
  if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
    return fl_fail (self->error, FL_ERROR_INPUT,
                    _ ("The JPEG is in CMYK or another unusual colour space. Save it as RGB."));

  type.channels = jpeg->num_components;
  samples = fl_picture_allocate (array, type, jpeg->image_width, jpeg->image_height, self->error);
  if (samples == NULL)
    return FALSE;
  jpeg_start_decompress (jpeg);
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = samples + (gsize) jpeg->output_scanline * array->width * type.channels;

    jpeg_read_scanlines (jpeg, &row, 1);
  }
  return TRUE;
}

static gboolean
try_to_decode (Decoder *self, GBytes *file, FlArray *array)
{
  if (setjmp (self->on_failure) != 0)
    return FALSE;
  return decode (self, file, array);
}

gboolean
fl_jpeg_read (GBytes *file, FlArray *array, GError **error)
{
  Decoder self = { .error = error, .progress.progress_monitor = on_progress };
  gboolean decoded;

  self.jpeg.client_data = &self;
  self.jpeg.err = jpeg_std_error (&self.errors);
  self.errors.error_exit = on_error;
  self.errors.emit_message = on_message;
  decoded = try_to_decode (&self, file, array);
  jpeg_destroy_decompress (&self.jpeg);
  return decoded;
}
