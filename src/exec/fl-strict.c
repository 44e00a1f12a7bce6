#include "fl-strict.h"

#include "fl-image-variants.h"

static void
drop_options (FlCase *work, const char *pattern)
{
  fl_case_replace_options (work, pattern, "");
}

static void
use_full_functions (FlCase *work)
{
  fl_case_rename_calls (
      work, "(?:native|half)_(cos|exp|exp2|exp10|log|log2|log10|powr|rsqrt|sin|sqrt|tan)", "\\1");
  if (fl_case_rename_calls (work, "(?:native|half)_(divide|recip)", "faultline_\\1"))
    fl_case_prepend (
        work,
        "#define faultline_divide(a, b) ((a) / (b))\n#define faultline_recip(a) (1.0f / (a))\n");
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
  if (strictness & FL_STRICT_CONTRACTION) {
    if (fl_case_rename_calls (strict, "mad", "faultline_mad"))
      fl_case_prepend (strict, "#define faultline_mad(a, b, c) ((a) * (b) + (c))\n");
    fl_case_replace_code (strict, "(pragma\\s+OPENCL\\s+FP_CONTRACT\\s+)(ON|DEFAULT)", "\\1OFF");
    fl_case_prepend (strict, "#pragma OPENCL FP_CONTRACT OFF\n");
  }
  return strict;
}

FlCase *
fl_case_make_unoptimised (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = fl_case_make_strict (work, FL_STRICT_ALL, device);

  fl_case_add_option (reference, "-cl-opt-disable");
  /* A test that is meant for one device may still be checked on another. */
  g_clear_pointer (&reference->needs.device_pattern, g_free);
  g_clear_pointer (&reference->needs.platform_pattern, g_free);
  return reference;
}

FlCase *
fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = fl_case_make_unoptimised (work, device);

  fl_case_round_image_writes (reference);
  return reference;
}
