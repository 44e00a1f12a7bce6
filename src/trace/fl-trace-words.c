#include "fl-trace-words.h"

#include "fl-protocol.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A sentence may take the number of an argument. */
static const struct {
  const char *id;
  const char *sentence;
} omissions[FL_N_OMISSIONS] = {
  [FL_OMISSION_NONE] = { "not-saved",
                         N_ ("The program ended before the launch’s inputs were recorded.") },
  [FL_OMISSION_NOT_CHOSEN] = { "not-chosen", N_ ("This launch was not chosen to be recorded.") },
  [FL_OMISSION_UNSET] = { "unset-argument",
                          N_ ("Argument %u was never set, or its buffer has been released.") },
  [FL_OMISSION_POINTER] = { "svm", N_ ("Argument %u is or leads to shared virtual memory (SVM or "
                                       "USM), which cannot be followed.") },
  [FL_OMISSION_UNKNOWN_MEMORY] = { "image",
                                   N_ ("Argument %u is a pipe, an image of an unusual format, or "
                                       "an image that shares its memory with another argument.") },
  [FL_OMISSION_TOO_LARGE] = { "too-large",
                              N_ ("The launch is too large for a case, which holds 255 "
                                  "arguments, 1 GiB in a buffer and 4 GiB in all.") },
  [FL_OMISSION_NO_ROOM] = { "too-large",
                            N_ ("The launch’s data would pass the size limit. Raise that with "
                                "--max-size, or choose launches with --kernel or --launch.") },
  [FL_OMISSION_BACKLOG] = { "not-saved",
                            N_ ("Too many earlier launches were still waiting to run.") },
  [FL_OMISSION_UNREADABLE] = { "not-saved",
                               N_ ("The driver did not let the launch’s memory be read.") },
  [FL_OMISSION_SPECIALISED] = { "no-source", N_ ("The SPIR-V module has specialisation constants, "
                                                 "which a case cannot set.") },
};

static gboolean
is_omitted (const FlTraceLaunch *launch)
{
  return launch->omission != FL_OMISSION_NONE || launch->inputs_id == 0;
}

const char *
fl_trace_launch_get_omission_id (const FlTraceLaunch *launch)
{
  return is_omitted (launch) ? omissions[launch->omission].id : NULL;
}

char *
fl_trace_launch_explain_omission (const FlTraceLaunch *launch)
{
  return is_omitted (launch)
             ? g_strdup_printf (_ (omissions[launch->omission].sentence), launch->omitted_argument)
             : NULL;
}

char *
fl_format_cl_status (int status)
{
  const char *name = fl_cl_status_name (status);

  return name != NULL ? g_strdup_printf ("%s (%d)", name, status) : g_strdup_printf ("%d", status);
}

char *
fl_trace_launch_explain_ending (const FlTraceLaunch *launch)
{
  g_autofree char *status =
      fl_format_cl_status (launch->refusal != 0 ? launch->refusal : launch->failure);

  if (launch->refusal != 0)
    return g_strdup_printf (_ ("The driver refused the launch with %s."), status);
  if (launch->failure != 0)
    return g_strdup_printf (_ ("The launch failed on the device with %s."), status);
  if (launch->outputs_id == 0)
    return g_strdup (_ ("The launch had not finished when the program ended."));
  return NULL;
}

char *
fl_trace_command_get_label (const FlTraceCommand *command)
{
  if (command->launch == NULL)
    return g_strdup (command->call);
  /* Translators: the name of a launch, from its kernel and its number. It is shown in quotes. */
  return g_strdup_printf (_ ("%s, launch %u"), command->launch->kernel->title,
                          command->launch->index);
}

char *
fl_trace_explain_gap (const FlTrace *trace)
{
  g_autofree char *count = fl_format_count (trace->n_unnamed);
  g_autofree char *size = fl_format_bytes (trace->end);

  if (trace->is_full && trace->write_error != 0)
    return g_strdup_printf (
        _ ("The trace could not be written beyond %s: %s. All that followed is missing."), size,
        g_strerror (trace->write_error));
  if (trace->is_full && trace->n_unnamed > 0)
    return g_strdup_printf (
        ngettext ("The trace reached its size limit, and lacks the last %s launch.",
                  "The trace reached its size limit, and lacks the last %s launches.",
                  fl_plural (trace->n_unnamed)),
        count);
  if (trace->is_full)
    return g_strdup (_ ("The trace reached its size limit, and lacks all that followed."));
  if (trace->is_cut)
    return g_strdup_printf (
        _ ("The trace is cut short or damaged after %s, and is read up to there."), size);
  return NULL;
}

char *
fl_trace_explain_emptiness (const FlTrace *trace)
{
  if (trace->processes->len == 0 && !trace->is_cut)
    return g_strdup (_ ("The program did not use OpenCL, or its loader reads neither OPENCL_LAYERS "
                        "nor OCL_ICD_FILENAMES."));
  if (trace->is_cut || trace->is_full)
    return fl_trace_explain_gap (trace);
  return g_strdup (_ ("The program launched no kernel."));
}
