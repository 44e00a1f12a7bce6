#include "fl-check-images.h"

#include <glib/gi18n.h>

/* In the order of fl_buffer_get_image_region(). */
static void
get_largest_region (const FlImageLimits *limits, FlImageType type, guint64 largest[3])
{
  const FlImageTypeInfo *info = &fl_image_types[type];

  largest[0] = type == FL_IMAGE_1D_BUFFER ? limits->max_1d_buffer : limits->max_2d[0];
  largest[1] = info->dimensions > 1 ? limits->max_2d[1] : 1;
  largest[2] = 1;
  if (info->is_array)
    largest[info->dimensions - 1] = limits->max_layers;
  if (type == FL_IMAGE_3D)
    memcpy (largest, limits->max_3d, sizeof limits->max_3d);
}

static gboolean
check_size (const FlBuffer *image, const FlDeviceInfo *device, GError **error)
{
  const FlImageTypeInfo *type = &fl_image_types[image->image.type];
  g_autofree char *size = NULL;
  g_autofree char *limit = NULL;
  guint64 region[3], largest[3];

  fl_buffer_get_image_region (image, region);
  get_largest_region (&device->images, image->image.type, largest);
  if (region[0] <= largest[0] && region[1] <= largest[1] && region[2] <= largest[2])
    return TRUE;
  size = fl_format_sizes (region, type->dimensions, "×");
  limit = fl_format_sizes (largest, type->dimensions, "×");
  return fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The image “%s” has %s pixels, and the largest %s of “%s” has %s."),
                  image->name, size, type->type_name, device->name, limit);
}

static gboolean
check_row_pitch (const FlBuffer *image, const FlDeviceInfo *device, GError **error)
{
  guint alignment = device->images.pitch_alignment;

  if (image->image.type != FL_IMAGE_2D || !image->image.from_buffer)
    return TRUE;
  if (alignment == 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("“%s” cannot make a 2-D image from a buffer (cl_khr_image2d_from_buffer), "
                       "as the image “%s” needs."),
                    device->name, image->name);
  if (image->width % alignment != 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    ngettext ("The row pitch of the image “%s” is %u, padding included, and “%s” "
                              "needs a multiple of %u pixel.",
                              "The row pitch of the image “%s” is %u, padding included, and “%s” "
                              "needs a multiple of %u pixels.",
                              alignment),
                    image->name, image->width, device->name, alignment);
  return TRUE;
}

static gboolean
check_3d_writes (const FlBuffer *image, const FlDeviceInfo *device, GError **error)
{
  if (image->image.type != FL_IMAGE_3D || device->images.writes_3d)
    return TRUE;
  return fl_fail (
      error, FL_ERROR_UNSUPPORTED,
      _ ("“%s” cannot write to the 3-D image “%s”: it lacks the extension cl_khr_3d_image_writes."),
      device->name, image->name);
}

gboolean
fl_check_image_needs (const FlCase *work, const FlDeviceInfo *device, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *image = fl_case_buffer (work, i);

    if (!fl_buffer_is_image (image))
      continue;
    if (!device->images.supported)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("“%s” does not support images, and “%s” is one."), device->name,
                      image->name);
    if (device->predates_1_2)
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("Faultline needs OpenCL 1.2 for images, and “%s” has an older version."),
                      device->name);
    if (!check_size (image, device, error) || !check_row_pitch (image, device, error))
      return FALSE;
    /* Otherwise the compiler would refuse the kernel, in words of its own. */
    if (image->use == FL_USE_OUTPUT && !check_3d_writes (image, device, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
check_sampler (FlSampler sampler, const char *name, GError **error)
{
  gboolean repeats =
      sampler.addressing == FL_ADDRESS_REPEAT || sampler.addressing == FL_ADDRESS_MIRRORED_REPEAT;

  if (!repeats || sampler.normalized)
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The sampler “%s” has the addressing mode %s, which OpenCL allows only with "
                     "normalized coordinates."),
                  name, fl_addressing_choices[sampler.addressing].id);
}

static gboolean
check_image_fits_slot (const FlBuffer *image, const FlSlot *slot, GError **error)
{
  FlImageFormat format = image->image.format;
  g_autofree char *format_text = fl_image_format_to_text (format);
  gboolean wants_integers =
      slot->channel_class == FL_CHANNEL_SIGNED || slot->channel_class == FL_CHANNEL_UNSIGNED;
  gboolean wants_depth = g_str_has_suffix (slot->type_name, "_depth_t");

  if (slot->image_type != FL_IMAGE_NONE && slot->image_type != image->image.type)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is of type %s, but “%s” is an %s."), slot->name,
                    slot->type_name, image->name, fl_image_types[image->image.type].type_name);
  if (wants_depth && !g_str_equal (format.order->name, "DEPTH"))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” takes a depth image, but “%s” has the format %s."),
                    slot->name, image->name, format_text);
  if (wants_integers && format.type->class != slot->channel_class)
    return fl_fail (
        error, FL_ERROR_INPUT,
        _ ("The kernel uses “%s” with %s, which OpenCL leaves undefined for the format %s."),
        slot->name,
        slot->channel_class == FL_CHANNEL_SIGNED ? "read_imagei/write_imagei"
                                                 : "read_imageui/write_imageui",
        format_text);
  return TRUE;
}

gboolean
fl_check_image_argument (const FlCase *work, const FlLaunch *launch, guint index,
                         const FlSlot *slot, GError **error)
{
  const FlArgument *argument = fl_launch_argument (launch, index);
  g_autofree char *name = slot != NULL ? g_strdup (slot->name) : g_strdup_printf ("%u", index + 1);
  const FlBuffer *memory;

  if (argument->kind == FL_ARGUMENT_SAMPLER)
    return check_sampler (argument->sampler, name, error);
  if (!fl_argument_is_buffer (argument))
    return TRUE;

  memory = fl_case_buffer (work, argument->buffer);
  if (!argument->as_image) {
    /* For a planted fault, the executor copies the image to a buffer and back. */
    if (!fl_buffer_is_image (memory) || fl_image_has_buffer (&memory->image) || launch->planted)
      return TRUE;
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is given the image “%s” as a buffer, but that image is "
                       "not made from one."),
                    name, memory->name);
  }
  if (!fl_buffer_is_image (memory))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is given the buffer “%s” as an image."), name,
                    memory->name);
  if (argument->part_offset > 0 || argument->part_bytes > 0)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is given part of an image, which OpenCL cannot pass."),
                    name);
  return slot == NULL || check_image_fits_slot (memory, slot, error);
}

/* Where the driver does not describe the kernel, the case's own word on the image must do. */
static FlImageAccess
find_access (const FlBuffer *image, const FlSignature *signature, guint index)
{
  const FlSlot *slot;

  if (signature == NULL || !signature->described || index >= signature->slots->len)
    return image->use == FL_USE_INPUT ? FL_IMAGE_READ : FL_IMAGE_READ_AND_WRITTEN;
  slot = fl_signature_slot (signature, index);
  if (slot->write_only)
    return FL_IMAGE_WRITTEN;
  return slot->read_only ? FL_IMAGE_READ : FL_IMAGE_READ_AND_WRITTEN;
}

FlImageAccess
fl_case_find_image_access (const FlCase *work, GPtrArray *signatures, guint index)
{
  const FlBuffer *image = fl_case_buffer (work, index);
  guint seen = 0;

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);

      if (fl_argument_is_buffer (argument) && argument->as_image && argument->buffer == index)
        seen |= find_access (image, signature, j);
    }
  }
  if (seen == 0 || seen == FL_IMAGE_READ)
    return FL_IMAGE_READ;
  return seen == FL_IMAGE_WRITTEN ? FL_IMAGE_WRITTEN : FL_IMAGE_READ_AND_WRITTEN;
}

static char *
describe_missing_format (const FlDeviceInfo *device, const FlBuffer *image, FlImageAccess access)
{
  g_autofree char *format = fl_image_format_to_text (image->image.format);
  const char *type = fl_image_types[image->image.type].type_name;

  /* Translators: a device, a type such as image2d_t, a format such as RGBA FLOAT, and a name. */
  if (access == FL_IMAGE_READ)
    return g_strdup_printf (_ ("“%s” cannot read an %s of the format %s, as the image “%s” needs."),
                            device->name, type, format, image->name);
  if (access == FL_IMAGE_WRITTEN)
    return g_strdup_printf (
        _ ("“%s” cannot write an %s of the format %s, as the image “%s” needs."), device->name,
        type, format, image->name);
  return g_strdup_printf (
      _ ("“%s” cannot both read and write an %s of the format %s, as the image “%s” needs."),
      device->name, type, format, image->name);
}

gboolean
fl_check_image_format (FlWorker *worker, const FlDeviceInfo *device, const FlBuffer *image,
                       FlImageAccess access, GError **error)
{
  FlImageFormat wanted = image->image.format;
  g_autoptr (GString) similar = g_string_new (NULL);
  g_autoptr (GArray) formats = NULL;
  g_autofree char *words = NULL;

  if (access != FL_IMAGE_READ && !check_3d_writes (image, device, error))
    return FALSE;
  formats = fl_worker_list_image_formats (worker, image->image.type, access, error);
  if (formats == NULL)
    return FALSE;
  for (guint i = 0; i < formats->len; i++) {
    FlImageFormat format = g_array_index (formats, FlImageFormat, i);

    if (format.order == wanted.order && format.type == wanted.type)
      return TRUE;
    if (format.type == wanted.type)
      g_string_append_printf (similar, "%s%s", similar->len > 0 ? ", " : "", format.order->name);
  }

  words = describe_missing_format (device, image, access);
  if (similar->len == 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", words);
  /* Translators: the first is a sentence which says that a device lacks an image format. */
  return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("%s It has %s with these channel orders: %s."),
                  words, wanted.type->name, similar->str);
}
