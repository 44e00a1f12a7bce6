#include "fl-image-variants.h"

#include "fl-code.h"
#include "fl-component.h"
#include "fl-resource.h"
#include "fl-rewrite.h"

#define SPIRV_HEADER_WORDS 5
#define SPIRV_OP_CONSTANT_SAMPLER 45

/* Of all samplers in a case, whether they are arguments or stand in its source. */
typedef struct {
  gboolean linear;
  gboolean normalized;
  gboolean linear_unnormalized;
  gboolean linear_unaddressed;
} Samplers;

static void
note_source_samplers (Samplers *self, const char *text)
{
  g_autofree char *code = fl_code_blank (text);
  g_auto (GStrv) statements = g_strsplit (code, ";", -1);
  guint linear = fl_code_count (code, "\\bCLK_FILTER_LINEAR\\b");
  guint normalized = fl_code_count (code, "\\bCLK_NORMALIZED_COORDS_TRUE\\b");
  gboolean has_unnormalized = fl_code_matches (code, "\\bCLK_NORMALIZED_COORDS_FALSE\\b");

  self->linear |= linear > 0;
  self->normalized |= normalized > 0;
  /* A sampler that says nothing of its coordinates has them in pixels. */
  self->linear_unnormalized |= linear > normalized || (linear > 0 && has_unnormalized);
  for (guint i = 0; linear > 0 && statements[i] != NULL; i++)
    self->linear_unaddressed |= strstr (statements[i], "CLK_FILTER_LINEAR") != NULL &&
                                !fl_code_matches (statements[i], "CLK_ADDRESS_(?!NONE)");
}

/* An instruction's first word has its length and its opcode. The operands of OpConstantSampler are
 * a type, a result, the addressing, whether it is normalized, and whether it is linear. */
static void
note_spirv_samplers (Samplers *self, GBytes *module)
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

static void
note_argument_samplers (Samplers *self, const FlLaunch *launch)
{
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    gboolean is_linear = argument->sampler.filter == FL_FILTER_LINEAR;

    if (argument->kind != FL_ARGUMENT_SAMPLER)
      continue;
    self->linear |= is_linear;
    self->normalized |= argument->sampler.normalized;
    self->linear_unnormalized |= is_linear && !argument->sampler.normalized;
    self->linear_unaddressed |= is_linear && argument->sampler.addressing == FL_ADDRESS_NONE;
  }
}

static Samplers
find_samplers (const FlCase *work)
{
  Samplers found = { 0 };

  for (guint i = 0; i < work->launches->len; i++)
    note_argument_samplers (&found, fl_case_launch (work, i));
  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    if (program->spirv != NULL)
      note_spirv_samplers (&found, program->spirv);
    note_source_samplers (&found, program->options->str);
    for (guint j = 0; j < program->sources->len; j++)
      note_source_samplers (&found, fl_program_source (program, j)->text);
  }
  return found;
}

static gboolean
is_converted (const FlBuffer *buffer)
{
  gboolean is_half_image = fl_buffer_is_image (buffer) && buffer->element == FL_ELEMENT_HALF;

  /* Reading a half is exact. */
  return fl_buffer_is_normalized (buffer) || (is_half_image && buffer->use != FL_USE_INPUT);
}

static gboolean
has_image (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_buffer_is_image (fl_case_buffer (work, i)))
      return TRUE;
  return FALSE;
}

gboolean
fl_case_filters_without_addressing (const FlCase *work)
{
  return has_image (work) && find_samplers (work).linear_unaddressed;
}

FlImageFreedoms
fl_case_find_image_freedoms (const FlCase *work)
{
  FlImageFreedoms freedoms = 0;
  Samplers samplers;

  if (!has_image (work))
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
  for (guint i = 0; i < work->programs->len; i++)
    if (fl_case_program (work, i)->spirv != NULL)
      return FALSE;
  return !fl_case_mentions (work, "\\bimage\\w+_(depth|msaa)_t\\b|\\bcl_khr_mipmap_image");
}

/* Filtering errs only for the given @samplers. */
static void
add_stand_ins (FlCase *work, int conversion, Samplers samplers, guint turn)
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
      fl_case_rename_calls (work, "write_imagef", "faultline_write_imagef"))
    add_stand_ins (work, 0, (Samplers){ 0 }, 0);
}

static gboolean
vary (FlCase *work, int conversion, Samplers samplers, guint turn)
{
  if (!can_be_rewritten (work))
    return FALSE;
  fl_case_rename_calls (work, "((?:read|write)_imagef)", "faultline_\\1");
  add_stand_ins (work, conversion, samplers, turn);
  return TRUE;
}

gboolean
fl_case_vary_conversions (FlCase *work, guint turn)
{
  return vary (work, turn % 2 == 0 ? 1 : -1, (Samplers){ 0 }, turn / 2);
}

gboolean
fl_case_vary_filtering (FlCase *work, guint turn)
{
  return vary (work, 0, find_samplers (work), turn);
}
