#include "fl-clc-target.h"

#include "fl-code.h"

#define MOST_UNKNOWN_MACROS 256
#define EXTENSION_PATTERN "\\bcl_[a-z]+_\\w+"

/* Other options could make clang load a library or write a file. */
#define PASSED_OPTIONS                                                                             \
  "\\A(-[DUI].|-cl-std=(?i:cl)\\d\\.\\d\\z|-cl-(fast-relaxed-math|finite-math-only|"               \
  "single-precision-constant)\\z)"

static void
add_options (GStrvBuilder *arguments, const char *options)
{
  g_auto (GStrv) words = NULL;

  if (options == NULL || !g_shell_parse_argv (options, NULL, &words, NULL))
    return;
  for (guint i = 0; words[i] != NULL; i++) {
    gboolean is_split = fl_code_matches (words[i], "\\A-[DUI]\\z") && words[i + 1] != NULL;
    g_autofree char *word = g_strconcat (words[i], is_split ? words[i + 1] : "", NULL);

    if (fl_code_matches (word, PASSED_OPTIONS))
      g_strv_builder_add (arguments, word);
    i += is_split;
  }
}

static gboolean
has_32_bit_addresses (const FlDeviceInfo *device)
{
  guint64 bits = 0;

  return device != NULL && g_variant_lookup (device->properties, "address-bits", "t", &bits) &&
         bits == 32;
}

GStrv
fl_clc_target_list_arguments (const FlDeviceInfo *device, const FlProgram *program,
                              const FlSource *source)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  g_strv_builder_add_many (arguments, "-target", has_32_bit_addresses (device) ? "spir" : "spir64",
                           "-cl-std=CL1.2", NULL);
  if (device != NULL && !device->has_double)
    g_strv_builder_add_many (arguments, "-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64", NULL);
  add_options (arguments, program->options->str);
  add_options (arguments, source->options);
  return g_strv_builder_end (arguments);
}

/* Each distinct match, in order. */
static GPtrArray *
find_all (const char *text, const char *pattern, guint most)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);

  g_regex_match (regex, text, 0, &match);
  while (g_match_info_matches (match) && found->len < most) {
    g_autofree char *word = g_match_info_fetch (match, 0);

    if (!g_hash_table_contains (seen, word)) {
      g_hash_table_add (seen, word);
      g_ptr_array_add (found, g_steal_pointer (&word));
    }
    g_match_info_next (match, NULL);
  }
  return found;
}

/* The #if lines and their kin, without comments. */
static char *
dup_conditions (const char *code)
{
  g_autoptr (GPtrArray) lines =
      find_all (code, "^[ \\t]*#[ \\t]*(el)?if(n?def)?\\b\\K(\\\\\\r?\\n|[^\\n])++", G_MAXUINT);

  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("\n", (GStrv) lines->pdata);
}

char *
fl_clc_target_write_macros (const FlDeviceInfo *device, const FlSource *source)
{
  GString *text = g_string_new (NULL);
  g_autofree char *code = NULL;
  g_autofree char *conditions = NULL;
  g_autofree char *version = NULL;
  g_autoptr (GPtrArray) tested = NULL;
  g_auto (GStrv) offered = NULL;

  if (device == NULL)
    return g_string_free (text, FALSE);

  code = fl_code_blank (source->text);
  conditions = dup_conditions (code);
  tested = find_all (conditions, EXTENSION_PATTERN, MOST_UNKNOWN_MACROS);
  offered = g_strsplit (fl_device_info_get_text (device, "extensions"), " ", -1);
  for (guint i = 0; i < tested->len; i++) {
    const char *name = g_ptr_array_index (tested, i);

    g_string_append_printf (text, "#undef %s\n", name);
    if (g_strv_contains ((const char *const *) offered, name))
      g_string_append_printf (text, "#define %s 1\n", name);
  }

  version = fl_code_find (fl_device_info_get_text (device, "version"), "(\\d\\.\\d)");
  if (version != NULL && strstr (code, "__OPENCL_VERSION__") != NULL)
    g_string_append_printf (text, "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ %c%c0\n",
                            version[0], version[2]);
  return g_string_free (text, FALSE);
}

GStrv
fl_clc_target_list_unknown_macros (const FlProgram *program, const FlSource *source)
{
  g_autoptr (GStrvBuilder) unknown = g_strv_builder_new ();
  g_autofree char *code = fl_code_blank (source->text);
  g_autofree char *conditions = dup_conditions (code);
  g_autofree char *options = g_strjoin (" ", program->options->str, source->options, NULL);
  g_autoptr (GPtrArray) tested = find_all (conditions, "\\b[A-Za-z_]\\w*", MOST_UNKNOWN_MACROS);

  for (guint i = 0; i < tested->len; i++) {
    const char *name = g_ptr_array_index (tested, i);
    g_autofree char *definition = g_strdup_printf ("(#[ \\t]*define[ \\t]+|-D *)%s\\b", name);

    if (fl_code_matches (name,
                         "^(defined$|__has_|__is_|__OPENCL_VERSION__$|" EXTENSION_PATTERN ")"))
      continue;
    if (!fl_code_matches (code, definition) && !fl_code_matches (options, definition))
      g_strv_builder_add (unknown, name);
  }
  return g_strv_builder_end (unknown);
}
