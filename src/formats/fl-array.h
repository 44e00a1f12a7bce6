/* Arrays from files: NumPy's .npy and .npz, and BMP, JPEG and PNG pictures. Any thread may read
 * one. A reader checks the size that a file claims before it decodes anything. The caller clears
 * the array, whether or not the reader succeeded. */
#pragma once

#include "fl-case.h"
#include "fl-error.h"

/* Room for a header, and for doubles that become floats. */
#define FL_MAX_DATA_FILE_BYTES (2 * FL_MAX_BUFFER_BYTES + 65536)

typedef struct {
  FlType type;
  guint width;
  guint height;
  GBytes *values; /* Little-endian, row after row from the top. */

  /* A picture's samples are uchar or ushort. Its one to four channels are grey; grey and alpha;
   * red, green and blue; or those and alpha. */
  gboolean is_picture;

  /* The lengths of a NumPy array's outer axes; 0 unless it has two or more. */
  guint first_axis;
  guint last_axis;

  /* The lengths of all its axes, outermost first; 0 of them if there are more than four. */
  guint n_axes;
  guint axes[4];
} FlArray;

typedef gboolean (*FlArrayReadFunc) (GBytes *file, FlArray *array, GError **error);

void fl_array_clear (FlArray *self);

gboolean fl_npy_read (GBytes *file, FlArray *array, GError **error);
/* Finds the size of a whole .npy file from its beginning, which must hold the header. */
gboolean fl_npy_measure (GBytes *beginning, gsize *size_bytes, GError **error);

/* The first keeps every byte, padding too, for a case. The second is for people: a vector of three
 * has three numbers, and a struct its fields. */
GBytes *fl_npy_write (const FlBuffer *buffer, GBytes *values);
GBytes *fl_npy_export (const FlBuffer *buffer, GBytes *values);

gboolean fl_npz_read (GBytes *file, FlArray *array, GError **error);
gboolean fl_bmp_read (GBytes *file, FlArray *array, GError **error);
gboolean fl_jpeg_read (GBytes *file, FlArray *array, GError **error);
gboolean fl_png_read (GBytes *file, FlArray *array, GError **error);

/* Makes @picture a black one and returns its samples, which it owns. NULL if it is too large. */
guint8 *fl_picture_allocate (FlArray *picture, FlType type, guint32 width, guint32 height,
                             GError **error);

/* These return the contents of @buffer, and give it the type or format and the shape that it
 * lacks. */
GBytes *fl_picture_fit (const FlArray *picture, FlBuffer *buffer, GError **error);
GBytes *fl_numbers_fit (const FlArray *array, FlBuffer *buffer, GError **error);
/* For an array whose type is a struct. */
GBytes *fl_records_fit (const FlArray *array, FlBuffer *buffer, GError **error);

/* Floats are rounded. Returns FALSE if the number would overflow, or lose a fraction. */
gboolean fl_number_convert (FlElement from, guint64 bits, FlElement to, guint64 *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlArray, fl_array_clear)
