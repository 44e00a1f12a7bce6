#include "fl-strict.h"

#include "fl-code.h"

void
fl_case_prepend (FlCase *work, const char *prelude)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    FlSource *source = g_ptr_array_index (sources, i);
    GString *text = g_string_new (prelude);

    fl_code_append_place (text, source->name, 1);
    g_string_append (text, source->text);
    fl_text_take (&source->text, g_string_free (text, FALSE));
  }
}

gboolean
fl_case_mentions (const FlCase *work, const char *pattern)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    const FlSource *source = g_ptr_array_index (sources, i);
    g_autofree char *code = fl_code_blank (source->text);

    if (fl_code_matches (code, pattern))
      return TRUE;
  }
  return FALSE;
}

void
fl_case_replace_code (FlCase *work, const char *pattern, const char *replacement)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    FlSource *source = g_ptr_array_index (sources, i);

    fl_text_take (&source->text, fl_code_replace (source->text, pattern, replacement));
  }
}

static void
replace_in_text (char **text, const char *pattern, const char *replacement)
{
  if (*text != NULL)
    fl_text_take (text, fl_code_replace (*text, pattern, replacement));
}

void
fl_case_replace_options (FlCase *work, const char *pattern, const char *replacement)
{
  for (guint i = 0; i < work->programs->len; i++) {
    FlProgram *program = fl_case_program (work, i);
    g_autofree char *options = fl_code_replace (program->options->str, pattern, replacement);

    g_string_assign (program->options, options);
    replace_in_text (&program->link_options, pattern, replacement);
    for (guint j = 0; j < program->sources->len; j++)
      replace_in_text (&fl_program_source (program, j)->options, pattern, replacement);
  }
}

gboolean
fl_case_rename_calls (FlCase *work, const char *names, const char *replacement)
{
  g_autofree char *pattern = g_strdup_printf ("\\b%s(?=\\s*\\()", names);

  if (!fl_case_mentions (work, pattern))
    return FALSE;
  fl_case_replace_code (work, pattern, replacement);
  return TRUE;
}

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
fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device)
{
  FlCase *reference = fl_case_make_strict (work, FL_STRICT_ALL, device);

  fl_case_add_option (reference, "-cl-opt-disable");
  /* A test that is meant for one device may still be checked on another. */
  g_clear_pointer (&reference->needs.device_pattern, g_free);
  g_clear_pointer (&reference->needs.platform_pattern, g_free);
  return reference;
}
