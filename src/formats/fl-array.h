/* Arrays from files: NumPy's .npy, BMP and PNG. */
#pragma once

#include "fl-case.h"
#include "fl-error.h"

typedef struct {
  FlType type;
  guint width;
  guint height;
  GBytes *values; /* Little-endian, row after row from the top. */
} FlArray;

void fl_array_clear (FlArray *self);

gboolean fl_npy_is (GBytes *file);
gboolean fl_npy_read (GBytes *file, FlArray *array, GError **error);
GBytes *fl_npy_write (const FlBuffer *buffer, GBytes *values);

/* Pictures become uchar4: red, green, blue and alpha. */
gboolean fl_bmp_read (GBytes *file, FlArray *array, GError **error);
gboolean fl_png_read (GBytes *file, FlArray *array, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlArray, fl_array_clear)
