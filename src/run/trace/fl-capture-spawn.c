#include "fl-capture-spawn.h"

#include "fl-capture-settings.h"
#include "fl-error.h"
#include "fl-host.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define LIBRARY "libfaultline-capture.so"

char *
fl_capture_find_library (GError **error)
{
  static const char *const places[] = { LIBRARY, FL_CAPTURE_LIBRARY_FOLDER "/" LIBRARY };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *path = fl_host_find_beside_program (places[i]);

    if (g_file_test (path, G_FILE_TEST_EXISTS) && strchr (path, ':') == NULL)
      return g_steal_pointer (&path);
  }
  fl_fail (error, FL_ERROR_UNSUPPORTED,
           _ ("Recording a program needs a 64-bit system, and %s in a folder with no colon in its "
              "name."),
           LIBRARY);
  return NULL;
}

static void
add_to_path (GSubprocessLauncher *launcher, const char *name, const char *library)
{
  const char *before = g_getenv (name);
  g_autofree char *path = before != NULL && *before != '\0'
                              ? g_strconcat (before, ":", library, NULL)
                              : g_strdup (library);

  g_subprocess_launcher_setenv (launcher, name, path, TRUE);
}

/* Faultline ignores the signal, and the program would inherit that. */
static void
restore_sigpipe (gpointer unused)
{
  signal (SIGPIPE, SIG_DFL);
}

/* With no terminal to signal all that the program starts, a process group has to. */
static void
begin_own_group (gpointer unused)
{
  restore_sigpipe (NULL);
  setsid ();
}

static void
set_flag (GSubprocessLauncher *launcher, const char *name, gboolean is_set)
{
  if (is_set)
    g_subprocess_launcher_setenv (launcher, name, "1", TRUE);
  else
    g_subprocess_launcher_unsetenv (launcher, name);
}

static void
set_environment (GSubprocessLauncher *launcher, const FlCaptureOptions *options,
                 const char *library, const char *trace_path)
{
  g_autofree char *limit = g_strdup_printf (
      "%" G_GUINT64_FORMAT, options->max_bytes > 0 ? options->max_bytes : FL_DEFAULT_TRACE_BYTES);
  g_autofree char *kernels =
      options->kernels != NULL ? g_strjoinv (",", options->kernels) : g_strdup ("");
  g_autofree char *path = g_canonicalize_filename (trace_path, NULL);

  add_to_path (launcher, "OPENCL_LAYERS", library);
  add_to_path (launcher, "OCL_ICD_FILENAMES", library);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_DRIVERS,
                                g_subprocess_launcher_getenv (launcher, "OCL_ICD_FILENAMES"), TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_TRACE, path, TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_MAX_BYTES, limit, TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_KERNELS, kernels, TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_LAUNCHES,
                                options->launches != NULL ? options->launches : "", TRUE);
  set_flag (launcher, FL_CAPTURE_COUNTS_BY_KERNEL, options->counts_by_kernel);
  set_flag (launcher, FL_CAPTURE_KEEPS_BINARIES, options->keeps_binaries);
  /* PyOpenCL would print a warning for each binary that it is refused. */
  g_subprocess_launcher_setenv (launcher, "PYOPENCL_NO_CACHE", "1", FALSE);
}

GSubprocess *
fl_capture_spawn (const FlCaptureOptions *options, const char *library, const char *trace_path,
                  GError **error)
{
  gboolean is_collected = options->output == FL_OUTPUT_COLLECTED;
  GSubprocessFlags flags = is_collected
                               ? G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE
                               : G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS;
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autoptr (GError) cause = NULL;
  GSubprocess *process;

  g_subprocess_launcher_set_child_setup (launcher, is_collected ? begin_own_group : restore_sigpipe,
                                         NULL, NULL);
  set_environment (launcher, options, library, trace_path);
  if (options->working_folder != NULL)
    g_subprocess_launcher_set_cwd (launcher, options->working_folder);
  if (options->output == FL_OUTPUT_TO_STDERR)
    g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3));
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) options->command, &cause);
  if (process == NULL)
    fl_fail (error, FL_ERROR_INPUT, "%s.", cause->message);
  return process;
}
