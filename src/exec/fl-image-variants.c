#include "fl-image-variants.h"

#include "fl-component.h"
#include "fl-kernel-facts.h"
#include "fl-resource.h"
#include "fl-rewrite.h"

#define SPIRV_HEADER_WORDS 5
#define SPIRV_OP_CONSTANT_SAMPLER 45

/* An instruction's first word has its length and its opcode. The operands of OpConstantSampler are
 * a type, a result, the addressing, whether it is normalized, and whether it is linear. */
static void
note_spirv_samplers (FlSamplerFacts *self, GBytes *module)
{
  gsize count = g_bytes_get_size (module) / sizeof (guint32);
  const void *words = g_bytes_get_data (module, NULL);
  gsize length;

  for (gsize at = SPIRV_HEADER_WORDS; at + 5 < count; at += MAX (length, 1)) {
    guint32 first = fl_element_load (FL_ELEMENT_UINT, words, at);

    length = first >> 16;
    if ((first & 0xffff) != SPIRV_OP_CONSTANT_SAMPLER)
      continue;
    self->normalized |= fl_element_load (FL_ELEMENT_UINT, words, at + 4) != 0;
    self->linear |= fl_element_load (FL_ELEMENT_UINT, words, at + 5) != 0;
  }
}

static FlSamplerFacts
find_samplers (const FlCase *work)
{
  FlSamplerFacts found = fl_case_find_facts (work, NULL).samplers;

  for (guint i = 0; i < work->programs->len; i++)
    if (fl_case_program (work, i)->spirv != NULL)
      note_spirv_samplers (&found, fl_case_program (work, i)->spirv);
  return found;
}

static gboolean
is_converted (const FlBuffer *buffer)
{
  gboolean is_half_image = fl_buffer_is_image (buffer) && buffer->element == FL_ELEMENT_HALF;

  /* Reading a half is exact. */
  return fl_buffer_is_normalized (buffer) || (is_half_image && buffer->use != FL_USE_INPUT);
}

gboolean
fl_case_filters_without_addressing (const FlCase *work)
{
  return fl_case_has_images (work) && find_samplers (work).linear_unaddressed;
}

FlImageFreedoms
fl_case_find_image_freedoms (const FlCase *work)
{
  FlImageFreedoms freedoms = 0;
  FlSamplerFacts samplers;

  if (!fl_case_has_images (work))
    return 0;
  for (guint i = 0; i < work->buffers->len; i++)
    if (is_converted (fl_case_buffer (work, i)))
      freedoms |= FL_IMAGE_FREEDOM_CONVERSION;
  samplers = find_samplers (work);
  if (samplers.linear || samplers.normalized)
    freedoms |= FL_IMAGE_FREEDOM_FILTERING;
  return freedoms;
}

/* The stand-ins have no form for depth images, multisampled ones or mipmaps. */
static gboolean
can_be_rewritten (const FlCase *work)
{
  return !fl_case_find_facts (work, NULL).uses_special_images;
}

/* Filtering errs only for the given @samplers. */
static void
add_stand_ins (FlCase *work, int conversion, FlSamplerFacts samplers, guint turn)
{
  g_autofree char *functions = fl_resource_dup_text ("exec/image-allowance.cl");
  g_autoptr (GString) prelude = g_string_new (NULL);

  g_string_append_printf (prelude, "#define FAULTLINE_TURN %u\n", turn);
  g_string_append_printf (prelude, "#define FAULTLINE_CONVERSION (%d)\n", conversion);
  g_string_append_printf (prelude, "#define FAULTLINE_LINEAR %d\n", samplers.linear);
  g_string_append_printf (prelude, "#define FAULTLINE_NORMALIZED %d\n", samplers.normalized);
  g_string_append_printf (prelude, "#define FAULTLINE_UNNORMALIZED %d\n",
                          samplers.linear_unnormalized);
  g_string_append (prelude, functions);
  fl_case_prepend (work, prelude->str);
}

void
fl_case_round_image_writes (FlCase *work)
{
  gboolean converts = FALSE;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    converts |= buffer->use != FL_USE_INPUT && is_converted (buffer);
  }
  if (converts && can_be_rewritten (work) &&
      fl_case_redefine (work, "write_imagef", "faultline_write_imagef"))
    add_stand_ins (work, 0, (FlSamplerFacts){ 0 }, 0);
}

static gboolean
vary (FlCase *work, int conversion, FlSamplerFacts samplers, guint turn)
{
  if (!can_be_rewritten (work))
    return FALSE;
  fl_case_redefine (work, "read_imagef", "faultline_read_imagef");
  fl_case_redefine (work, "write_imagef", "faultline_write_imagef");
  add_stand_ins (work, conversion, samplers, turn);
  return TRUE;
}

gboolean
fl_case_vary_conversions (FlCase *work, guint turn)
{
  return vary (work, turn % 2 == 0 ? 1 : -1, (FlSamplerFacts){ 0 }, turn / 2);
}

gboolean
fl_case_vary_filtering (FlCase *work, guint turn)
{
  return vary (work, 0, find_samplers (work), turn);
}
