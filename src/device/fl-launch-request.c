#include "fl-launch-request.h"

#include "fl-protocol.h"

static GVariant *
byte_array (const void *bytes, gsize size_bytes)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size_bytes, 1);
}

static GVariant *
size_array (const guint64 *sizes, guint dimensions)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, sizes, dimensions, sizeof *sizes);
}

static GVariant *
argument_value (const FlLaunch *launch, const FlArgument *argument)
{
  guint8 sampler[] = { argument->sampler.normalized != FALSE, argument->sampler.addressing,
                       argument->sampler.filter };
  guint64 part[] = { argument->part_offset, argument->part_bytes };

  if (argument->kind == FL_ARGUMENT_VALUE)
    return byte_array (launch->values->data + argument->value_offset, argument->size_bytes);
  if (argument->kind == FL_ARGUMENT_SAMPLER)
    return byte_array (sampler, sizeof sampler);
  return byte_array (part, argument->part_bytes > 0 ? sizeof part : 0);
}

static GVariant *
argument_array (const FlLaunch *launch)
{
  GVariantBuilder array;

  g_variant_builder_init (&array, G_VARIANT_TYPE ("a(yuay)"));
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    gboolean is_image = fl_argument_is_buffer (argument) && argument->as_image;
    GVariant *fields[] = {
      g_variant_new_byte (argument->kind | (is_image ? FL_ARGUMENT_AS_IMAGE : 0)),
      g_variant_new_uint32 (argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes
                                                                : argument->buffer),
      argument_value (launch, argument),
    };

    g_variant_builder_add_value (&array, g_variant_new_tuple (fields, G_N_ELEMENTS (fields)));
  }
  return g_variant_builder_end (&array);
}

GVariant *
fl_launch_to_request (const FlLaunch *launch, guint program)
{
  return g_variant_new ("(us@at@at@at@a(yuay))", program, launch->kernel,
                        size_array (launch->global_offset, launch->dimensions),
                        size_array (launch->global_size, launch->dimensions),
                        size_array (launch->local_size, launch->dimensions),
                        argument_array (launch));
}
