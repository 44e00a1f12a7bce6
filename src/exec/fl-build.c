#include "fl-build.h"

#include "fl-code.h"

#include "fl-rewrite.h"
#include <glib/gi18n.h>

#define SPIRV_MAGIC 0x07230203u
#define SPIRV_HEADER_WORDS 5

/* Checks only that it is a header and whole instructions, since drivers crash on a file that is cut
 * short. Each instruction has its number of words in the upper half of its first. */
static gboolean
is_whole_spirv (GBytes *module)
{
  const void *words = g_bytes_get_data (module, NULL);
  gsize n_words = g_bytes_get_size (module) / sizeof (guint32);
  gsize at = SPIRV_HEADER_WORDS;
  guint32 magic;

  if (n_words <= SPIRV_HEADER_WORDS || g_bytes_get_size (module) % sizeof (guint32) != 0)
    return FALSE;
  magic = fl_element_load (FL_ELEMENT_UINT, words, 0);
  if (magic != SPIRV_MAGIC && GUINT32_SWAP_LE_BE (magic) != SPIRV_MAGIC)
    return FALSE;
  while (at < n_words) {
    guint32 word = fl_element_load (FL_ELEMENT_UINT, words, at);
    guint length = (magic == SPIRV_MAGIC ? word : GUINT32_SWAP_LE_BE (word)) >> 16;

    if (length == 0)
      return FALSE;
    at += length;
  }
  return at == n_words;
}

gboolean
fl_build_check_needs (const FlDeviceInfo *device, const FlProgram *program, GError **error)
{
  const char *name = fl_program_source (program, 0)->name;

  if (device->predates_1_2 && fl_program_is_linked (program))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("“%s” cannot link a program from several sources, which takes OpenCL 1.2."),
                    device->name);
  if (program->spirv == NULL)
    return TRUE;
  if (!is_whole_spirv (program->spirv))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a SPIR-V module, or is cut short."),
                    name);
  if (!device->takes_spirv)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("The driver of “%s” does not take SPIR-V, so it cannot build “%s”."),
                    device->name, name);
  return TRUE;
}

#define SINGLE_PRECISION "-cl-single-precision-constant"

static char *
add_float_suffix (const FlTokens *tokens, guint index)
{
  char ending = fl_tokens_get_float_ending (tokens, index);
  g_autofree char *spelling = fl_tokens_dup_spelling (tokens, index);

  return ending == '.' || g_ascii_isdigit (ending) ? g_strconcat (spelling, "f", NULL) : NULL;
}

/* Oclgrind accepts that option and ignores it. */
static void
use_single_precision (FlProgram *program)
{
  g_autofree char *options =
      fl_code_replace (program->options->str,
                       "(-D\\s*\\w+=[-(]*(\\d+\\.\\d*|\\.\\d+)([eE][-+]?\\d+)?)(?![\\w.])", "\\1f");

  g_string_assign (program->options, options);
  for (guint i = 0; i < program->sources->len; i++)
    fl_source_replace_tokens (fl_program_source (program, i), add_float_suffix);
}

static FlProgram *
prepare (const FlProgram *program, const FlDeviceInfo *device, const char *more_options)
{
  FlProgram *prepared = fl_program_copy (program);

  if (device->type == FL_DEVICE_SIMULATOR && program->spirv == NULL &&
      strstr (program->options->str, SINGLE_PRECISION) != NULL)
    use_single_precision (prepared);
  g_string_append_printf (prepared->options, " %s %s", more_options,
                          fl_device_info_get_options (device));
  for (guint i = 0; i < prepared->sources->len && prepared->spirv == NULL; i++) {
    FlSource *source = fl_program_source (prepared, i);
    GString *text = g_string_new (NULL);

    /* Drivers otherwise call the file by a name of their own, or by a path in the user's home. */
    fl_code_append_place (text, source->name, 1);
    g_string_append_printf (text, "%s\n", source->text);
    fl_text_take (&source->text, g_string_free (text, FALSE));
  }
  return prepared;
}

/* Asked for argument info, NVIDIA's compiler writes PTX that it cannot read back if any kernel has
 * no parameters. Without that info, which OpenCL 1.1 lacks too, libclang describes the kernels. */
static gboolean
build (FlWorker *worker, const FlDeviceInfo *device, const FlProgram *program, guint number,
       GError **error)
{
  const char *info_option = device->predates_1_2 ? "" : "-cl-kernel-arg-info";
  g_autoptr (FlProgram) described = prepare (program, device, info_option);
  g_autoptr (FlProgram) plain = NULL;
  g_autoptr (GError) cause = NULL;

  if (fl_worker_build_program (worker, number, described, &cause))
    return TRUE;
  if (!g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD) ||
      !fl_code_matches (cause->message, "ptxas .*Parsing error")) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }

  g_debug ("Building again without argument info: %s", cause->message);
  plain = prepare (program, device, "");
  return fl_worker_build_program (worker, number, plain, error);
}

/* Without the extension, half can still be stored through vload_half and vstore_half. Only the
 * compiler can tell whether a kernel does more. */
static gboolean
failed_for_lack_of_half (const FlDeviceInfo *device, const char *log)
{
  return !fl_device_info_has_extension (device, "cl_khr_fp16") &&
         fl_code_matches (
             log, "(?i)error:.*('(__\\w+ |const )*half\\d*'|'(read|write)_imageh'|cl_khr_fp16)");
}

gboolean
fl_build_program (FlWorker *worker, const FlDeviceInfo *device, const FlProgram *program,
                  guint number, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (!fl_build_check_needs (device, program, error))
    return FALSE;
  if (build (worker, device, program, number, &cause))
    return TRUE;

  if (!g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  if (failed_for_lack_of_half (device, cause->message))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("“%s” cannot compute in half precision: it lacks the extension cl_khr_fp16. "
                       "Kernels can still use vload_half and vstore_half. %s"),
                    device->name, cause->message);
  /* Rusticl 22 compiles kernels and plain functions to modules that it cannot link. */
  if (strstr (cause->message, "Conflicting SPIR-V versions") != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("The driver of “%s” cannot link what it has compiled. %s"), device->name,
                    cause->message);
  return fl_fail (error, FL_ERROR_INPUT, "%s", cause->message);
}

gboolean
fl_build_case (FlWorker *worker, const FlDeviceInfo *device, const FlCase *work, GError **error)
{
  for (guint i = 0; i < work->programs->len; i++)
    if (!fl_build_program (worker, device, fl_case_program (work, i), i, error))
      return FALSE;
  return TRUE;
}
