#include "fl-clc-target.h"

#include "fl-clc-process.h"
#include "fl-clc-protocol.h"
#include "fl-code.h"

#define MOST_UNKNOWN_MACROS 256
#define EXTENSION_NAMES "^cl_[a-z]+_\\w"
#define PLAIN_NAMES "\\A[A-Za-z_]\\w*\\z"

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

/* The names that #if, #ifdef and the like test. Those that the source defines are left out unless
 * @with_defined. This cannot go through fl_clc_ask(), which needs the result. */
static GPtrArray *
list_tested_names (const FlSource *source, gboolean with_defined)
{
  FlClcJob job = { .name = FL_CLC_CONDITIONS,
                   .reply_type = FL_CLC_CONDITIONS_TYPE,
                   .arguments = (const char *const[]){ NULL },
                   .header = "",
                   .source = source };
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *source_error = NULL;
  g_autoptr (GVariant) answer = NULL;
  g_autoptr (GError) error = NULL;

  if (strchr (source->text, '#') == NULL || strstr (source->text, "if") == NULL)
    return names;
  answer = fl_clc_process_run (&job, &source_error, &error);
  if (answer == NULL) {
    g_debug ("The macros that %s tests are not known: %s", source->name, error->message);
    return names;
  }
  for (gsize i = 0; i < g_variant_n_children (answer) && names->len < MOST_UNKNOWN_MACROS; i++) {
    gboolean is_defined;
    const char *name;

    g_variant_get_child (answer, i, "(&sb)", &name, &is_defined);
    if ((with_defined || !is_defined) && fl_code_matches (name, PLAIN_NAMES))
      g_ptr_array_add (names, g_strdup (name));
  }
  return names;
}

static void
append_extensions (GString *text, const FlDeviceInfo *device, const FlSource *source)
{
  g_autoptr (GPtrArray) tested = list_tested_names (source, TRUE);
  g_auto (GStrv) offered = g_strsplit (fl_device_info_get_text (device, "extensions"), " ", -1);

  for (guint i = 0; i < tested->len; i++) {
    const char *name = g_ptr_array_index (tested, i);

    if (!fl_code_matches (name, EXTENSION_NAMES))
      continue;
    g_string_append_printf (text, "#undef %s\n", name);
    if (g_strv_contains ((const char *const *) offered, name))
      g_string_append_printf (text, "#define %s 1\n", name);
  }
}

char *
fl_clc_target_write_macros (const FlDeviceInfo *device, const FlSource *source)
{
  GString *text = g_string_new (NULL);
  g_autofree char *version = NULL;

  if (device == NULL)
    return g_string_free (text, FALSE);

  if (strstr (source->text, "cl_") != NULL)
    append_extensions (text, device, source);
  version = fl_code_find (fl_device_info_get_text (device, "version"), "(\\d\\.\\d)");
  if (version != NULL && strstr (source->text, "__OPENCL_VERSION__") != NULL)
    g_string_append_printf (text, "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ %c%c0\n",
                            version[0], version[2]);
  return g_string_free (text, FALSE);
}

GStrv
fl_clc_target_list_unknown_macros (const FlProgram *program, const FlSource *source)
{
  g_autoptr (GStrvBuilder) unknown = g_strv_builder_new ();
  g_autofree char *options = g_strjoin (" ", program->options->str, source->options, NULL);
  g_autoptr (GPtrArray) tested = list_tested_names (source, FALSE);

  for (guint i = 0; i < tested->len; i++) {
    const char *name = g_ptr_array_index (tested, i);
    g_autofree char *definition = g_strdup_printf ("-D *%s\\b", name);

    if (fl_code_matches (
            name,
            "^(defined$|__has_|__is_|__(OPENCL_VERSION|COUNTER|LINE|FILE)__$)|" EXTENSION_NAMES))
      continue;
    if (!fl_code_matches (options, definition))
      g_strv_builder_add (unknown, name);
  }
  return g_strv_builder_end (unknown);
}
