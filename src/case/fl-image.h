/* The kinds of image that OpenCL has, and what their pixels look like in memory. */
#pragma once

#include "fl-type.h"

typedef enum {
  FL_IMAGE_NONE, /* A plain buffer. */
  FL_IMAGE_1D,
  FL_IMAGE_1D_BUFFER,
  FL_IMAGE_1D_ARRAY,
  FL_IMAGE_2D,
  FL_IMAGE_2D_ARRAY,
  FL_IMAGE_3D,
  FL_N_IMAGE_TYPES,
} FlImageType;

typedef struct {
  const char *id;        /* "2d-array" */
  const char *type_name; /* "image2d_array_t" */
  guint32 cl_value;      /* Its cl_mem_object_type. */
  guint dimensions;      /* Of its coordinates; an array's layer counts as one. */
  gboolean is_array;
} FlImageTypeInfo;

extern const FlImageTypeInfo fl_image_types[FL_N_IMAGE_TYPES];

/* FL_IMAGE_NONE if @type_name is no image type of OpenCL C. Depth images count as 2-D ones. */
FlImageType fl_image_type_from_name (const char *type_name);

typedef struct {
  const char *name; /* "RGBA": OpenCL's name without "CL_". */
  /* A letter for each channel, in the order of memory: r, g, b, a, i (intensity), l (luminance),
   * d (depth), or x for one that means nothing. */
  const char *channels;
  guint32 cl_value;
  gboolean is_srgb;
} FlChannelOrder;

typedef enum {
  FL_CHANNEL_UNORM, /* Whole numbers that stand for 0 to 1. */
  FL_CHANNEL_SNORM, /* Likewise for -1 to 1. */
  FL_CHANNEL_SIGNED,
  FL_CHANNEL_UNSIGNED,
  FL_CHANNEL_FLOAT,
} FlChannelClass;

typedef struct {
  const char *name; /* "UNORM_INT8": OpenCL's name without "CL_". */
  guint32 cl_value;
  FlChannelClass class;
  FlElement element;     /* Of a channel; or of the whole pixel, if it is packed. */
  guint8 packed_bits[4]; /* Of each channel, from the highest used bits down; or zeros. */
} FlChannelType;

/* Each ends with a NULL name. */
extern const FlChannelOrder fl_channel_orders[];
extern const FlChannelType fl_channel_types[];

/* It points into those tables. */
typedef struct {
  const FlChannelOrder *order;
  const FlChannelType *type;
} FlImageFormat;

/* FALSE if either value is unknown. */
gboolean fl_image_format_from_cl (guint32 order, guint32 type, FlImageFormat *format);

/* Takes names in any letter case, with or without "CL_". Refuses a pair that OpenCL forbids. */
gboolean fl_image_format_parse (const char *order, const char *type, FlImageFormat *format,
                                GError **error);

/* "RGBA UNORM_INT8" */
char *fl_image_format_to_text (FlImageFormat format);

/* What one pixel is in memory. */
FlType fl_image_format_get_pixel_type (FlImageFormat format);

/* What makes a memory object an image. Its cells are the pixels, row after row and slice after
 * slice with no gaps, so its height counts the rows of all slices, or the layers of a 1-D array. */
typedef struct {
  FlImageType type;
  FlImageFormat format;
  guint slices; /* The depth of a 3-D image or the layers of a 2-D array; otherwise 1. */

  /* A 2-D image that is made from a buffer, as FL_IMAGE_1D_BUFFER always is. A kernel may then be
   * given either. The last @unused_columns cells of each row are not part of the image. */
  gboolean from_buffer;
  guint unused_columns;
} FlImage;

static inline gboolean
fl_image_has_buffer (const FlImage *self)
{
  return self->type == FL_IMAGE_1D_BUFFER || self->from_buffer;
}
