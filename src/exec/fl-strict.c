#include "fl-strict.h"

#include "fl-code.h"

void
fl_case_prepend (FlCase *work, const char *prelude)
{
  GString *source = g_string_new (prelude);

  fl_code_append_place (source, work->source_name, 1);
  fl_text_take (&work->source, g_string_free (g_string_append (source, work->source), FALSE));
}

gboolean
fl_case_mentions (const FlCase *work, const char *pattern)
{
  g_autofree char *code = fl_code_blank (work->source);

  return fl_code_matches (code, pattern);
}

gboolean
fl_case_rename_calls (FlCase *work, const char *names, const char *replacement)
{
  g_autofree char *pattern = g_strdup_printf ("\\b%s(?=\\s*\\()", names);

  if (!fl_case_mentions (work, pattern))
    return FALSE;
  fl_text_take (&work->source, fl_code_replace (work->source, pattern, replacement));
  return TRUE;
}

static void
drop_options (FlCase *work, const char *pattern)
{
  g_autofree char *options = fl_code_replace (work->options->str, pattern, "");

  g_string_assign (work->options, options);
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
    fl_text_take (&strict->source,
                  fl_code_replace (strict->source,
                                   "(pragma\\s+OPENCL\\s+FP_CONTRACT\\s+)(ON|DEFAULT)", "\\1OFF"));
    fl_case_prepend (strict, "#pragma OPENCL FP_CONTRACT OFF\n");
  }
  return strict;
}

FlCase *
fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *witness = fl_case_make_strict (work, FL_STRICT_ALL, device);

  fl_case_add_option (witness, "-cl-opt-disable");
  /* A test that is meant for one device may still be witnessed by another. */
  g_clear_pointer (&witness->needs.device_pattern, g_free);
  g_clear_pointer (&witness->needs.platform_pattern, g_free);
  return witness;
}
