#include "fl-variants.h"

#include "fl-code.h"
#include "fl-strict.h"
#include "fl-text.h"

/* The error that OpenCL C permits in the full profile, in ULP. It sets none for the geometric and
 * common functions at the end, which are a few operations each. */
static const struct {
  const char *names;
  guint ulp;
} library[] = {
  { "cbrt|log1p|rsqrt", 2 },
  { "exp|exp2|exp10|expm1|log|log2|log10|sqrt", 3 },
  { "sin|cos|sinpi|cospi|asin|acos|sinh|cosh|asinh|acosh|hypot", 4 },
  { "tan|tanh|atan|atanh|asinpi|acospi|atanpi", 5 },
  { "atan2|atan2pi|tanpi", 6 },
  { "pow|pown|powr|rootn|erf|erfc|tgamma|lgamma", 16 },
  { "dot|length|distance|normalize|mix|smoothstep|degrees|radians|fast_length|fast_distance|fast_"
    "normalize",
    4 },
};

gboolean
fl_case_has_spirv (const FlCase *work)
{
  for (guint i = 0; i < work->programs->len; i++)
    if (fl_case_program (work, i)->spirv != NULL)
      return TRUE;
  return FALSE;
}

gboolean
fl_case_has_images (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_buffer_is_image (fl_case_buffer (work, i)))
      return TRUE;
  return FALSE;
}

gboolean
fl_case_may_divide (const FlCase *work)
{
  return fl_case_has_spirv (work) || fl_case_mentions (work, "/|sqrt");
}

static gboolean
options_match (const FlProgram *program, const char *pattern)
{
  for (guint i = 0; i < program->sources->len; i++) {
    const char *options = fl_program_source (program, i)->options;

    if (options != NULL && fl_code_matches (options, pattern))
      return TRUE;
  }
  return fl_code_matches (program->options->str, pattern);
}

gboolean
fl_case_uses_floats (const FlCase *work)
{
  for (guint i = 0; i < work->programs->len; i++)
    if (options_match (fl_case_program (work, i), "float|double|half"))
      return TRUE;
  return fl_case_has_spirv (work) ||
         fl_case_mentions (work, "(\\b|_)(float|double|half)|_imagef\\b|\\d\\.|\\.\\d");
}

gboolean
fl_case_uses_groups (const FlCase *work)
{
  return fl_case_has_spirv (work) ||
         fl_case_mentions (
             work,
             "get_(local|group|num_groups|enqueued|sub_group)|barrier|\\b(__)?local\\b|work_group");
}

FlCase *
fl_case_nudge_library (const FlCase *work, guint turn)
{
  /* By the call's place in the source, for differences that cancel; or by the value, for loops. */
  static const char *const signs[FL_NUDGE_TURNS] = { "1", "(site & 1 ? 1 : -1)",
                                                     "(site & 2 ? 1 : -1)",
                                                     "sign (sin (faultline_r * 1e7f))" };
  g_autoptr (FlCase) nudged = fl_case_copy (work);
  g_autofree char *prelude = NULL;
  gboolean found = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (library); i++) {
    /* The call with its arguments, however they nest. */
    g_autofree char *pattern = g_strdup_printf (
        "(?<![\\w.@])(?:native_|half_)?(%s)\\s*(\\((?:[^()]++|(?2))*\\))", library[i].names);
    g_autofree char *replacement =
        g_strdup_printf ("faultline_nudge (@\\1 \\2, %u, __COUNTER__)", library[i].ulp);

    for (guint depth = 0; depth < 8 && fl_case_mentions (nudged, pattern); depth++) {
      fl_case_replace_code (nudged, pattern, replacement);
      found = TRUE;
    }
  }
  if (!found)
    return NULL;
  fl_case_replace_code (nudged, "(faultline_nudge \\()@", "\\1");
  prelude =
      g_strdup_printf ("#define faultline_nudge(call, ulp, site) ({ __typeof__ (call) faultline_r "
                       "= call; faultline_r + faultline_r * (%s * ulp * (sizeof faultline_r / "
                       "vec_step (faultline_r) == 8 ? 0x1p-52f : 0x1p-23f)); })\n",
                       signs[turn]);
  fl_case_prepend (nudged, prelude);
  return g_steal_pointer (&nudged);
}

FlCase *
fl_case_replace_mul24 (const FlCase *work, gboolean cut)
{
  g_autoptr (FlCase) replaced = fl_case_copy (work);

  if (!fl_case_rename_calls (replaced, "(mul24|mad24)", "faultline_\\1"))
    return NULL;
  fl_case_prepend (replaced, "#define faultline_mad24(a, b, c) (faultline_mul24 (a, b) + (c))\n");
  fl_case_prepend (replaced,
                   cut ? "#define faultline_mul24(a, b) (((a) << 8 >> 8) * ((b) << 8 >> 8))\n"
                       : "#define faultline_mul24(a, b) ((a) * (b))\n");
  return g_steal_pointer (&replaced);
}

FlCase *
fl_case_saturate_conversions (const FlCase *work)
{
  g_autoptr (FlCase) saturated = fl_case_copy (work);

  return fl_case_uses_floats (work) &&
                 fl_case_rename_calls (saturated,
                                       "(convert_u?(?:char|short|int|long)\\d*)((?:_rt[enpz])?)",
                                       "\\1_sat\\2")
             ? g_steal_pointer (&saturated)
             : NULL;
}

static GBytes *
widen_values (const void *floats, gsize count)
{
  double *doubles = g_new (double, count);

  for (gsize i = 0; i < count; i++)
    doubles[i] =
        fl_element_to_double (FL_ELEMENT_FLOAT, fl_element_load (FL_ELEMENT_FLOAT, floats, i));
  return g_bytes_new_take (doubles, count * sizeof *doubles);
}

static gboolean
widen_argument (const FlCase *work, FlLaunch *launch, guint index, const FlSlot *slot)
{
  FlArgument *argument = fl_launch_argument (launch, index);
  gboolean is_float = slot->type.element == FL_ELEMENT_FLOAT;

  /* The case may hold floats as mere bits. */
  if (fl_argument_is_buffer (argument))
    return argument->part_offset + argument->part_bytes == 0 &&
           (slot->type.channels == 0 ||
            is_float == (fl_case_buffer (work, argument->buffer)->element == FL_ELEMENT_FLOAT));
  if (argument->kind == FL_ARGUMENT_LOCAL)
    argument->size_bytes *= 2;
  if (argument->kind == FL_ARGUMENT_VALUE && is_float) {
    g_autoptr (GBytes) wide = widen_values (launch->values->data + argument->value_offset,
                                            argument->size_bytes / sizeof (float));

    fl_launch_add_value (launch, g_bytes_get_data (wide, NULL), g_bytes_get_size (wide));
    fl_launch_move_last_argument (launch, index);
  }
  return TRUE;
}

static gboolean
has_structs (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->fields != NULL)
      return TRUE;
  return FALSE;
}

FlCase *
fl_case_widen (const FlCase *work, GPtrArray *signatures)
{
  g_autoptr (FlCase) wide = fl_case_copy (work);

  if (fl_case_has_spirv (work) || fl_case_has_images (work) || has_structs (work))
    return NULL;
  if (fl_case_mentions (work, "\\bas_\\w+\\s*\\(|\\b(struct|union)\\b|half") ||
      !fl_case_mentions (work, "float"))
    return NULL;
  for (guint i = 0; i < wide->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (wide, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++)
      if (signature == NULL || !signature->described ||
          !widen_argument (work, launch, j, fl_signature_slot (signature, j)))
        return NULL;
  }
  for (guint i = 0; i < wide->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (wide, i);
    g_autoptr (GBytes) contents = NULL;

    if (buffer->element != FL_ELEMENT_FLOAT)
      continue;
    if (buffer->contents != NULL)
      contents =
          widen_values (g_bytes_get_data (buffer->contents, NULL), fl_buffer_elements (buffer));
    fl_buffer_set_contents (buffer, contents);
    buffer->element = FL_ELEMENT_DOUBLE;
  }
  fl_case_replace_options (wide, "\\bfloat(\\d*)\\b", "double\\1");
  fl_case_replace_code (wide, "(\\b|convert_)float(?=\\d*(\\b|_rt))", "\\1double");
  /* Constants too, or they would not mix with double in calls and vectors. */
  fl_case_replace_code (
      wide, "(?<![\\w.])((\\d+\\.\\d*|\\.\\d+)([eE][-+]?\\d+)?|\\d+[eE][-+]?\\d+)[fF]\\b",
      "((double) \\0)");
  fl_case_prepend (wide, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  return g_steal_pointer (&wide);
}

FlCase *
fl_case_regroup (const FlCase *work)
{
  FlCase *regrouped = fl_case_copy (work);

  for (guint i = 0; i < regrouped->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (regrouped, i);
    gboolean is_single = launch->local_size[0] > 0 && fl_launch_count_group (launch) == 1;

    for (guint axis = 0; axis < launch->dimensions; axis++)
      launch->local_size[axis] = !is_single;
  }
  return regrouped;
}
