#include "fl-clc.h"

#include "fl-clc-process.h"
#include "fl-clc-target.h"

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
