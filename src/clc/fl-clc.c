#include "fl-clc.h"

#include "fl-clc-process.h"
#include "fl-clc-target.h"
#include "fl-code.h"

#include <glib/gi18n.h>

GVariant *
fl_clc_ask (const FlClcRequest *request, const FlClcOptions *options, char **source_error,
            GError **error)
{
  g_auto (GStrv) arguments =
      fl_clc_target_list_arguments (options->device, request->program, request->source);
  g_autofree char *predefined = fl_clc_target_write_macros (options->device, request->source);
  g_autofree char *header = g_strconcat (predefined, options->macros != NULL ? options->macros : "",
                                         "\n", request->header, NULL);
  FlClcJob job = { .name = request->name,
                   .reply_type = request->reply_type,
                   .arguments = (const char *const *) arguments,
                   .header = header,
                   .source = request->source,
                   .timeout_seconds = options->timeout_seconds,
                   .cancellable = options->cancellable };

  return fl_clc_process_run (&job, source_error, error);
}

gboolean
fl_clc_fail_to_parse (GError **error, const FlSource *source, const char *source_error)
{
  g_autofree char *name = fl_code_name_file (source->name);
  char *rest;
  guint line = (guint) g_ascii_strtoull (source_error, &rest, 10);
  const char *message = rest + strspn (rest, ": ");

  /* Translators: a file's name, a line's number, and a message of the compiler's, in English. */
  return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("libclang cannot parse %s at line %u: “%s”."),
                  name, line, message);
}
