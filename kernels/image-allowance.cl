/* Stands before a kernel on a CPU reference, whose calls of read_imagef and write_imagef are
 * renamed to the functions below. They make the errors that OpenCL permits there, so that their
 * effect on each output can be measured. These are defined before this text:
 *
 *   FAULTLINE_TURN          from 0; each turn errs in other directions
 *   FAULTLINE_CONVERSION    1 or -1, the direction in which conversions err; 0 if they do not
 *   FAULTLINE_LINEAR        some sampler filters linearly
 *   FAULTLINE_NORMALIZED    some sampler has normalized coordinates
 *   FAULTLINE_UNNORMALIZED  some linear sampler may have coordinates in pixels
 *
 * OpenCL C cannot ask a sampler what it is, so each read allows for every sampler that there is. */

/* Functions that are static and never called are not compiled, so a driver need not have every
 * kind of image. OpenCL C 1.1 has no static functions. */
#if __OPENCL_C_VERSION__ >= 120
#define FAULTLINE_FUNCTION static inline __attribute__ ((overloadable, always_inline))
#else
#define FAULTLINE_FUNCTION inline __attribute__ ((overloadable, always_inline))
#endif

/* What the whole number for 1.0 is in each channel; 0 for an image of floats. */
FAULTLINE_FUNCTION float4
faultline_one (int fl_type)
{
  switch (fl_type) {
  case CLK_SNORM_INT8:
    return 127.0f;
  case CLK_SNORM_INT16:
    return 32767.0f;
  case CLK_UNORM_INT8:
    return 255.0f;
  case CLK_UNORM_INT16:
    return 65535.0f;
  case CLK_UNORM_SHORT_565:
    return (float4) (31.0f, 63.0f, 31.0f, 1.0f);
  case CLK_UNORM_SHORT_555:
    return (float4) (31.0f, 31.0f, 31.0f, 1.0f);
  case CLK_UNORM_INT_101010:
  case 0x10e0: /* CLK_UNORM_INT_101010_2 */
    return (float4) (1023.0f, 1023.0f, 1023.0f, 3.0f);
  default:
    return 0.0f;
  }
}

/* OpenCL C 1.2 has no names for these orders. */
FAULTLINE_FUNCTION bool
faultline_is_srgb (int fl_order)
{
  return fl_order >= 0x10bf && fl_order <= 0x10c2;
}

/* How far apart the values that the image can hold are, near @fl_value. */
FAULTLINE_FUNCTION float4
faultline_step (float4 fl_value, int fl_type, int fl_order)
{
  float4 fl_one = faultline_one (fl_type);

  if (faultline_is_srgb (fl_order)) {
    float4 fl_slope = fmax (2.275f * pow (fabs (fl_value), (float4) 0.5833f), 1.0f / 12.92f);

    fl_slope.w = 1.0f;
    return fl_slope / 255.0f;
  }
  if (fl_one.x > 0.0f)
    return 1.0f / fl_one;
  return fabs (fl_value) * (fl_type == CLK_HALF_FLOAT ? 0x1p-10f : 0x1p-21f);
}

/* A factor from 1 to 1.5 for each channel, with a sign. In the first turn all are 1, which is the
 * worst for a sum of pixels. Later, they vary with the place, which shows in a difference. */
FAULTLINE_FUNCTION float4
faultline_direction (float4 fl_place)
{
  uint4 fl_bits = as_uint4 (fl_place);
  uint4 fl_hash = (uint4) (1, 2, 3, 4) + 4u * FAULTLINE_TURN;
  float4 fl_size;

  if (FAULTLINE_TURN == 0)
    return 1.0f;
  for (int fl_i = 0; fl_i < 4; fl_i++) {
    fl_hash = (fl_hash ^ fl_bits.x) * 0x9e3779b1u;
    fl_hash ^= fl_hash >> 15;
    fl_bits = fl_bits.yzwx;
  }
  fl_size = 1.0f + convert_float4 (fl_hash & 0xffu) / 512.0f;
  return select (fl_size, -fl_size, fl_hash);
}

/* Reading a normalized channel may be 1.5 ULP off, on either side, except for 0 and 1. Reading sRGB
 * may be half a step off. */
FAULTLINE_FUNCTION float4
faultline_vary_read (float4 fl_value, int fl_type, int fl_order)
{
  float4 fl_error = fabs (fl_value) * 0x1.8p-22f;

  if (FAULTLINE_CONVERSION == 0 || faultline_one (fl_type).x == 0.0f)
    return fl_value;
  if (faultline_is_srgb (fl_order))
    fl_error.xyz = 0.5f * faultline_step (fl_value, fl_type, fl_order).xyz;
  return select (fl_value + FAULTLINE_CONVERSION * faultline_direction (fl_value) * fl_error,
                 fl_value, fl_value == 0.0f || fabs (fl_value) == 1.0f);
}

/* OpenCL sets no precision for linear filtering. GPUs keep 8 bits of each weight, so the error is a
 * share of how much the mixed pixels differ. Some drivers also compute in the image's own
 * precision, as llvmpipe does for 8 bits. */
FAULTLINE_FUNCTION float4
faultline_filter_error (float4 fl_value, float4 fl_range, int fl_axes, int fl_type, int fl_order)
{
  float4 fl_error = fl_range * (fl_axes / 256.0f) + faultline_step (fl_value, fl_type, fl_order);

  return select (fabs (fl_value) * 0x1p-21f, fl_error, fl_range > 0.0f && isfinite (fl_range));
}

#define FAULTLINE_FORMAT(fl_image)                                                                 \
  get_image_channel_data_type (fl_image), get_image_channel_order (fl_image)

#define FAULTLINE_UNSAMPLED(fl_image_t, fl_int_t)                                                  \
  FAULTLINE_FUNCTION float4 faultline_read_imagef (fl_image_t fl_image, fl_int_t fl_at)            \
  {                                                                                                \
    return faultline_vary_read (read_imagef (fl_image, fl_at), FAULTLINE_FORMAT (fl_image));       \
  }

/* Scaling a normalized coordinate may round either way at the border between two pixels. Four turns
 * move it to each side in two dimensions. */
FAULTLINE_FUNCTION float4
faultline_nudge (float4 fl_place)
{
  float fl_first = FAULTLINE_TURN & 1 ? -1.0f : 1.0f;
  float fl_second = FAULTLINE_TURN & 2 ? -fl_first : fl_first;

  return (float4) (fl_first, fl_second, fl_first, 0.0f) * fmax (fabs (fl_place), 0.25f) * 0x1p-21f;
}

/* The centre of one of the pixels that a filter mixes; a bit of @fl_corner chooses the side along
 * each axis. A place that is almost at a centre reaches the pixels on both sides of it. */
FAULTLINE_FUNCTION float4
faultline_centre (float4 fl_pixel, int fl_corner)
{
  float4 fl_side = convert_float4 ((int4) fl_corner >> (int4) (0, 1, 2, 3) & 1);

  return floor (fl_pixel - 0.5f + (fl_side - 0.5f) / 32.0f) + fl_side + 0.5f;
}

/* @fl_lanes picks the coordinates out of a float4, of which @fl_axes are filtered, and @fl_size is
 * the image's size along those. */
#define FAULTLINE_SAMPLED(fl_image_t, fl_int_t, fl_float_t, fl_lanes, fl_axes, fl_size)            \
  FAULTLINE_FUNCTION float4 faultline_read_imagef (fl_image_t fl_image, sampler_t fl_sampler,      \
                                                   fl_int_t fl_at)                                 \
  {                                                                                                \
    return faultline_vary_read (read_imagef (fl_image, fl_sampler, fl_at),                         \
                                FAULTLINE_FORMAT (fl_image));                                      \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_FUNCTION float4 faultline_read_imagef (fl_image_t fl_image, sampler_t fl_sampler,      \
                                                   fl_float_t fl_at)                               \
  {                                                                                                \
    int4 fl_is_filtered = (int4) (0, 1, 2, 3) < fl_axes;                                           \
    float4 fl_place = 0.0f, fl_value, fl_least, fl_most, fl_error;                                 \
                                                                                                   \
    fl_place.fl_lanes = fl_at;                                                                     \
    if (FAULTLINE_NORMALIZED)                                                                      \
      fl_place = select (fl_place, fl_place + faultline_nudge (fl_place), fl_is_filtered);         \
    fl_value = fl_least = fl_most = read_imagef (fl_image, fl_sampler, fl_place.fl_lanes);         \
    if (!FAULTLINE_LINEAR)                                                                         \
      return faultline_vary_read (fl_value, FAULTLINE_FORMAT (fl_image));                          \
                                                                                                   \
    for (int fl_scaled = !FAULTLINE_UNNORMALIZED; fl_scaled <= FAULTLINE_NORMALIZED;               \
         fl_scaled++) {                                                                            \
      float4 fl_scale = fl_scaled ? fl_size : (float4) 1.0f;                                       \
                                                                                                   \
      for (int fl_corner = 0; fl_corner < 1 << fl_axes; fl_corner++) {                             \
        float4 fl_centre = faultline_centre (fl_place * fl_scale, fl_corner) / fl_scale;           \
        float4 fl_near = read_imagef (fl_image, fl_sampler,                                        \
                                      select (fl_place, fl_centre, fl_is_filtered).fl_lanes);      \
                                                                                                   \
        fl_least = fmin (fl_least, fl_near);                                                       \
        fl_most = fmax (fl_most, fl_near);                                                         \
      }                                                                                            \
    }                                                                                              \
    fl_error = faultline_filter_error (fl_value, fl_most - fl_least, fl_axes,                      \
                                       FAULTLINE_FORMAT (fl_image));                               \
    return select (fl_value, fl_value + faultline_direction (fl_place) * fl_error,                 \
                   isfinite (fl_value));                                                           \
  }

/* A half may be rounded to the nearest or towards zero, and a denormal one flushed. */
FAULTLINE_FUNCTION float4
faultline_convert_half (float4 fl_value)
{
  int4 fl_is_tiny = fabs (fl_value) < 0x1p-14f;
  uint4 fl_bits = as_uint4 (fl_value * (1.0f + FAULTLINE_CONVERSION * 0x1p-21f));
  float4 fl_tiny = rint (fl_value * 0x1p24f) * 0x1p-24f;

  if (FAULTLINE_CONVERSION < 0)
    fl_tiny = 0.0f * fl_value;
  else
    fl_bits += 0xfffu + (fl_bits >> 13 & 1u);
  return select (fl_value, select (as_float4 (fl_bits & 0xffffe000u), fl_tiny, fl_is_tiny),
                 isfinite (fl_value));
}

/* Writing a normalized channel may be 0.6 of a step off, which is 0.1 more than rounding is. The
 * result lies a quarter of a step beyond the chosen whole number, so that a reference which cuts
 * off, as Oclgrind does, stores the same as one that rounds. */
FAULTLINE_FUNCTION float4
faultline_convert (float4 fl_value, int fl_type, int fl_order)
{
  float fl_error = 0.125f * FAULTLINE_CONVERSION;
  float4 fl_one = faultline_one (fl_type);
  float4 fl_whole;

  if (fl_type == CLK_HALF_FLOAT)
    return faultline_convert_half (fl_value);
  if (fl_one.x == 0.0f)
    return fl_value;
  if (faultline_is_srgb (fl_order))
    return fl_value + fl_error * faultline_step (fl_value, fl_type, fl_order);
  fl_whole = rint (clamp (fl_value, -1.0f, 1.0f) * fl_one + fl_error);
  return select ((fl_whole + 0.25f * sign (fl_whole)) / fl_one, (float4) 0.0f, isnan (fl_value));
}

#define FAULTLINE_WRITE(fl_image_t, fl_int_t)                                                      \
  FAULTLINE_FUNCTION void faultline_write_imagef (fl_image_t fl_image, fl_int_t fl_at,             \
                                                  float4 fl_value)                                 \
  {                                                                                                \
    write_imagef (fl_image, fl_at, faultline_convert (fl_value, FAULTLINE_FORMAT (fl_image)));     \
  }

#define FAULTLINE_SIZE_1D (float4) ((float) get_image_width (fl_image), 1.0f, 1.0f, 1.0f)
#define FAULTLINE_SIZE_2D (float4) (convert_float2 (get_image_dim (fl_image)), 1.0f, 1.0f)
#define FAULTLINE_SIZE_3D fmax (convert_float4 (get_image_dim (fl_image)), 1.0f)

FAULTLINE_SAMPLED (__read_only image2d_t, int2, float2, xy, 2, FAULTLINE_SIZE_2D)
FAULTLINE_SAMPLED (__read_only image3d_t, int4, float4, xyzw, 3, FAULTLINE_SIZE_3D)
FAULTLINE_WRITE (__write_only image2d_t, int2)

#if __OPENCL_C_VERSION__ >= 120
FAULTLINE_SAMPLED (__read_only image1d_t, int, float, x, 1, FAULTLINE_SIZE_1D)
FAULTLINE_SAMPLED (__read_only image1d_array_t, int2, float2, xy, 1, FAULTLINE_SIZE_1D)
FAULTLINE_SAMPLED (__read_only image2d_array_t, int4, float4, xyzw, 2, FAULTLINE_SIZE_2D)
FAULTLINE_UNSAMPLED (__read_only image1d_t, int)
FAULTLINE_UNSAMPLED (__read_only image1d_buffer_t, int)
FAULTLINE_UNSAMPLED (__read_only image1d_array_t, int2)
FAULTLINE_UNSAMPLED (__read_only image2d_t, int2)
FAULTLINE_UNSAMPLED (__read_only image2d_array_t, int4)
FAULTLINE_UNSAMPLED (__read_only image3d_t, int4)
FAULTLINE_WRITE (__write_only image1d_t, int)
FAULTLINE_WRITE (__write_only image1d_buffer_t, int)
FAULTLINE_WRITE (__write_only image1d_array_t, int2)
FAULTLINE_WRITE (__write_only image2d_array_t, int4)
#endif

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
FAULTLINE_WRITE (__write_only image3d_t, int4)
#endif

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
#define FAULTLINE_READ_WRITE(fl_image_t, fl_int_t)                                                 \
  FAULTLINE_UNSAMPLED (__read_write fl_image_t, fl_int_t)                                          \
  FAULTLINE_WRITE (__read_write fl_image_t, fl_int_t)

FAULTLINE_READ_WRITE (image1d_t, int)
FAULTLINE_READ_WRITE (image1d_buffer_t, int)
FAULTLINE_READ_WRITE (image1d_array_t, int2)
FAULTLINE_READ_WRITE (image2d_t, int2)
FAULTLINE_READ_WRITE (image2d_array_t, int4)
#ifdef cl_khr_3d_image_writes
FAULTLINE_READ_WRITE (image3d_t, int4)
#endif
#endif
