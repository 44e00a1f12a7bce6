#include "fl-image.h"

#include "fl-error.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* The numbers are OpenCL's constants. Front ends build without its headers. */
const FlImageTypeInfo fl_image_types[FL_N_IMAGE_TYPES] = {
  [FL_IMAGE_NONE] = { "none", "", 0x10f0, 0, FALSE },
  [FL_IMAGE_1D] = { "1d", "image1d_t", 0x10f4, 1, FALSE },
  [FL_IMAGE_1D_BUFFER] = { "1d-buffer", "image1d_buffer_t", 0x10f6, 1, FALSE },
  [FL_IMAGE_1D_ARRAY] = { "1d-array", "image1d_array_t", 0x10f5, 2, TRUE },
  [FL_IMAGE_2D] = { "2d", "image2d_t", 0x10f1, 2, FALSE },
  [FL_IMAGE_2D_ARRAY] = { "2d-array", "image2d_array_t", 0x10f3, 3, TRUE },
  [FL_IMAGE_3D] = { "3d", "image3d_t", 0x10f2, 3, FALSE },
};

const FlChannelOrder fl_channel_orders[] = {
  { "R", "r", 0x10b0 },
  { "A", "a", 0x10b1 },
  { "RG", "rg", 0x10b2 },
  { "RA", "ra", 0x10b3 },
  { "RGB", "rgb", 0x10b4 },
  { "RGBA", "rgba", 0x10b5 },
  { "BGRA", "bgra", 0x10b6 },
  { "ARGB", "argb", 0x10b7 },
  { "INTENSITY", "i", 0x10b8 },
  { "LUMINANCE", "l", 0x10b9 },
  { "Rx", "rx", 0x10ba },
  { "RGx", "rgx", 0x10bb },
  { "RGBx", "rgbx", 0x10bc },
  { "DEPTH", "d", 0x10bd },
  { "sRGB", "rgb", 0x10bf, .is_srgb = TRUE },
  { "sRGBx", "rgbx", 0x10c0, .is_srgb = TRUE },
  { "sRGBA", "rgba", 0x10c1, .is_srgb = TRUE },
  { "sBGRA", "bgra", 0x10c2, .is_srgb = TRUE },
  { "ABGR", "abgr", 0x10c3 },
  { NULL },
};

const FlChannelType fl_channel_types[] = {
  { "SNORM_INT8", 0x10d0, FL_CHANNEL_SNORM, FL_ELEMENT_CHAR },
  { "SNORM_INT16", 0x10d1, FL_CHANNEL_SNORM, FL_ELEMENT_SHORT },
  { "UNORM_INT8", 0x10d2, FL_CHANNEL_UNORM, FL_ELEMENT_UCHAR },
  { "UNORM_INT16", 0x10d3, FL_CHANNEL_UNORM, FL_ELEMENT_USHORT },
  { "UNORM_SHORT_565", 0x10d4, FL_CHANNEL_UNORM, FL_ELEMENT_USHORT, { 5, 6, 5 } },
  { "UNORM_SHORT_555", 0x10d5, FL_CHANNEL_UNORM, FL_ELEMENT_USHORT, { 5, 5, 5 } },
  { "UNORM_INT_101010", 0x10d6, FL_CHANNEL_UNORM, FL_ELEMENT_UINT, { 10, 10, 10 } },
  { "SIGNED_INT8", 0x10d7, FL_CHANNEL_SIGNED, FL_ELEMENT_CHAR },
  { "SIGNED_INT16", 0x10d8, FL_CHANNEL_SIGNED, FL_ELEMENT_SHORT },
  { "SIGNED_INT32", 0x10d9, FL_CHANNEL_SIGNED, FL_ELEMENT_INT },
  { "UNSIGNED_INT8", 0x10da, FL_CHANNEL_UNSIGNED, FL_ELEMENT_UCHAR },
  { "UNSIGNED_INT16", 0x10db, FL_CHANNEL_UNSIGNED, FL_ELEMENT_USHORT },
  { "UNSIGNED_INT32", 0x10dc, FL_CHANNEL_UNSIGNED, FL_ELEMENT_UINT },
  { "HALF_FLOAT", 0x10dd, FL_CHANNEL_FLOAT, FL_ELEMENT_HALF },
  { "FLOAT", 0x10de, FL_CHANNEL_FLOAT, FL_ELEMENT_FLOAT },
  { "UNORM_INT_101010_2", 0x10e0, FL_CHANNEL_UNORM, FL_ELEMENT_UINT, { 10, 10, 10, 2 } },
  { NULL },
};

FlImageType
fl_image_type_from_name (const char *type_name)
{
  g_autoptr (GString) name = g_string_new (type_name);

  g_string_replace (name, "_depth_t", "_t", 1);
  for (FlImageType type = FL_IMAGE_1D; type < FL_N_IMAGE_TYPES; type++)
    if (g_str_equal (name->str, fl_image_types[type].type_name))
      return type;
  return FL_IMAGE_NONE;
}

gboolean
fl_image_format_from_cl (guint32 order, guint32 type, FlImageFormat *format)
{
  *format = (FlImageFormat){ 0 };
  for (const FlChannelOrder *row = fl_channel_orders; row->name != NULL; row++)
    if (row->cl_value == order)
      format->order = row;
  for (const FlChannelType *row = fl_channel_types; row->name != NULL; row++)
    if (row->cl_value == type)
      format->type = row;
  return format->order != NULL && format->type != NULL;
}

static gboolean
is_called (const char *name, const char *text)
{
  if (g_ascii_strncasecmp (text, "CL_", strlen ("CL_")) == 0)
    text += strlen ("CL_");
  return g_ascii_strcasecmp (name, text) == 0;
}

/* A packed type has room for certain channels only. */
static gboolean
order_fits_type (FlImageFormat format)
{
  const char *order = format.order->name;

  if (format.type->packed_bits[3] > 0)
    return g_str_equal (order, "RGBA");
  if (format.type->packed_bits[0] > 0)
    return g_str_equal (order, "RGB") || g_str_equal (order, "RGBx");
  return TRUE;
}

gboolean
fl_image_format_parse (const char *order, const char *type, FlImageFormat *format, GError **error)
{
  g_autofree char *order_line = fl_text_to_line (order);
  g_autofree char *type_line = fl_text_to_line (type);
  FlImageFormat found = { 0 };

  for (const FlChannelOrder *row = fl_channel_orders; row->name != NULL; row++)
    if (is_called (row->name, order_line))
      found.order = row;
  for (const FlChannelType *row = fl_channel_types; row->name != NULL; row++)
    if (is_called (row->name, type_line))
      found.type = row;

  if (found.order == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a channel order such as R or RGBA."),
                    order_line);
  if (found.type == NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is not a channel type such as UNORM_INT8 or FLOAT."), type_line);
  if (!order_fits_type (found))
    return fl_fail (error, FL_ERROR_INPUT, _ ("OpenCL has no image format %s %s."),
                    found.order->name, found.type->name);
  *format = found;
  return TRUE;
}

char *
fl_image_format_to_text (FlImageFormat format)
{
  return g_strdup_printf ("%s %s", format.order->name, format.type->name);
}

FlType
fl_image_format_get_pixel_type (FlImageFormat format)
{
  gboolean is_packed = format.type->packed_bits[0] > 0;

  return (FlType){ .element = format.type->element,
                   .channels = is_packed ? 1 : strlen (format.order->channels) };
}
