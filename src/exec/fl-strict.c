#include "fl-strict.h"

#include "fl-image-variants.h"

static void
drop_options (FlCase *work, const char *pattern)
{
  fl_case_replace_options (work, pattern, "");
}

static gboolean
redefine_approximations (FlCase *work, const char *name, const char *full)
{
  g_autofree char *native = g_strconcat ("native_", name, NULL);
  g_autofree char *half = g_strconcat ("half_", name, NULL);
  gboolean is_used = fl_case_redefine (work, native, full);

  return fl_case_redefine (work, half, full) || is_used;
}

static void
use_full_functions (FlCase *work)
{
  static const char *const names[] = { "cos",   "exp",  "exp2",  "exp10", "log",  "log2",
                                       "log10", "powr", "rsqrt", "sin",   "sqrt", "tan" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    redefine_approximations (work, names[i], names[i]);
  if (redefine_approximations (work, "divide", "faultline_divide"))
    fl_case_prepend (work, "#define faultline_divide(a, b) ((a) / (b))\n");
  if (redefine_approximations (work, "recip", "faultline_recip"))
    fl_case_prepend (work, "#define faultline_recip(a) (1.0f / (a))\n");
}

static char *
turn_off_pragma (const FlTokens *tokens, guint index)
{
  gboolean is_switch =
      tokens->items[index].directive > 1 && fl_tokens_is (tokens, index - 1, "FP_CONTRACT");

  return is_switch ? g_strdup ("OFF") : NULL;
}

static void
forbid_contraction (FlCase *work)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    FlSource *source = g_ptr_array_index (sources, i);

    if (strstr (source->text, "FP_CONTRACT") != NULL)
      fl_source_replace_tokens (source, turn_off_pragma);
  }
  if (fl_case_redefine (work, "mad", "faultline_mad"))
    fl_case_prepend (work, "#define faultline_mad(a, b, c) ((a) * (b) + (c))\n");
  fl_case_prepend (work, "#pragma OPENCL FP_CONTRACT OFF\n");
}

FlCase *
fl_case_make_strict (const FlCase *work, FlStrictness strictness, const FlDeviceInfo *device)
{
  FlCase *strict = fl_case_copy (work);

  if (strictness & FL_STRICT_FAST_MATH)
    drop_options (strict, "-cl-(fast-relaxed-math|unsafe-math-optimizations|finite-math-only|no-"
                          "signed-zeros|mad-enable)");
  if (strictness & FL_STRICT_DENORMALS)
    drop_options (strict, "-cl-denorms-are-zero");
  if ((strictness & FL_STRICT_DIVISION) && device->divides_exactly)
    fl_case_add_option (strict, "-cl-fp32-correctly-rounded-divide-sqrt");
  if (strictness & FL_STRICT_LIBRARY)
    use_full_functions (strict);
  if (strictness & FL_STRICT_CONTRACTION)
    forbid_contraction (strict);
  return strict;
}

/* A test that is meant for one device may still be checked on another. */
static FlCase *
make_strict_for_any_device (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *strict = fl_case_make_strict (work, FL_STRICT_ALL, device);

  g_clear_pointer (&strict->needs.device_pattern, g_free);
  g_clear_pointer (&strict->needs.platform_pattern, g_free);
  return strict;
}

FlCase *
fl_case_make_unoptimised (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = make_strict_for_any_device (work, device);

  fl_case_add_option (reference, "-cl-opt-disable");
  return reference;
}

FlCase *
fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = fl_case_make_unoptimised (work, device);

  fl_case_round_image_writes (reference);
  return reference;
}

FlCase *
fl_case_make_optimised_reference (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = make_strict_for_any_device (work, device);

  fl_case_round_image_writes (reference);
  return reference;
}
