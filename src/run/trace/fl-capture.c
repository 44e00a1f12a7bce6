#include "fl-capture.h"

#include "fl-call-mistakes.h"
#include "fl-capture-settings.h"
#include "fl-file.h"
#include "fl-host.h"
#include "fl-mistake-words.h"
#include "fl-trace-words.h"
#include "fl-trace-writer.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define LIBRARY "libfaultline-capture.so"
#define MAX_NOTES 200
#define OUTPUT_BYTES 65536

struct _FlCapture {
  FlCaptureOptions options;
  char *library;
  GSubprocess *process;
  pid_t group; /* Of the process, if it has one of its own; otherwise 0. */
  FlTrace *trace;
  gboolean was_told_to_stop;
  GPtrArray *notes;

  /* How much of the trace has been looked at for notes. */
  guint n_launches_seen;
  guint n_remarks_seen;
};

static void
note_free (gpointer data)
{
  g_free (((FlCaptureNote *) data)->text);
  g_free (data);
}

void
fl_capture_add_note (FlCapture *self, const char *id, gboolean is_mistake, char *text)
{
  g_autofree char *taken = text;
  FlCaptureNote note = { .id = id, .is_mistake = is_mistake };

  for (guint i = 0; i < self->notes->len; i++)
    if (i + 1 == MAX_NOTES ||
        g_str_equal (((FlCaptureNote *) g_ptr_array_index (self->notes, i))->text, text))
      return;
  note.text = g_steal_pointer (&taken);
  g_ptr_array_add (self->notes, g_memdup2 (&note, sizeof note));
}

static char *
find_library (GError **error)
{
  static const char *const places[] = { LIBRARY, FL_CAPTURE_LIBRARY_FOLDER "/" LIBRARY };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *path = fl_host_find_beside_program (places[i]);

    if (g_file_test (path, G_FILE_TEST_EXISTS) && strchr (path, ':') == NULL)
      return g_steal_pointer (&path);
  }
  fl_fail (error, FL_ERROR_UNSUPPORTED,
           _ ("Capturing needs a 64-bit system, and %s in a folder with no colon in its name."),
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
set_environment (const FlCapture *self, GSubprocessLauncher *launcher)
{
  const FlCaptureOptions *options = &self->options;
  g_autofree char *limit = g_strdup_printf (
      "%" G_GUINT64_FORMAT, options->max_bytes > 0 ? options->max_bytes : FL_DEFAULT_TRACE_BYTES);
  g_autofree char *kernels =
      options->kernels != NULL ? g_strjoinv (",", options->kernels) : g_strdup ("");
  g_autofree char *path = g_canonicalize_filename (self->trace->file.path, NULL);

  add_to_path (launcher, "OPENCL_LAYERS", self->library);
  add_to_path (launcher, "OCL_ICD_FILENAMES", self->library);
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

/* 0 once it has ended. */
static pid_t
get_pid (GSubprocess *process)
{
  const char *identifier = g_subprocess_get_identifier (process);

  return identifier != NULL ? (pid_t) g_ascii_strtoll (identifier, NULL, 10) : 0;
}

static gboolean
spawn (FlCapture *self, GError **error)
{
  const FlCaptureOptions *options = &self->options;
  GSubprocessFlags flags = options->output == FL_OUTPUT_COLLECTED
                               ? G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE
                               : G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS;
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autoptr (GError) cause = NULL;
  GSubprocess *process;

  g_subprocess_launcher_set_child_setup (
      launcher, options->output == FL_OUTPUT_COLLECTED ? begin_own_group : restore_sigpipe, NULL,
      NULL);
  set_environment (self, launcher);
  if (options->working_folder != NULL)
    g_subprocess_launcher_set_cwd (launcher, options->working_folder);
  if (options->output == FL_OUTPUT_TO_STDERR)
    g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3));
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) options->command, &cause);
  if (process == NULL)
    return fl_fail (error, FL_ERROR_INPUT, "%s.", cause->message);
  g_clear_object (&self->process);
  self->process = process;
  self->group = options->output == FL_OUTPUT_COLLECTED ? get_pid (process) : 0;
  return TRUE;
}

static char *
make_temporary_path (GError **error)
{
  char *path = NULL;
  int fd;

  if (!fl_file_check_room (g_get_tmp_dir (), error))
    return NULL;
  fd = g_file_open_tmp ("faultline-XXXXXX.trace", &path, error);
  if (fd >= 0)
    close (fd);
  return path;
}

/* A temporary trace has no name, so that not even a crash leaves its gigabytes behind. */
static FlTrace *
make_trace (const char *path_or_null, GError **error)
{
  g_autofree char *path =
      path_or_null != NULL ? g_strdup (path_or_null) : make_temporary_path (error);
  FlTrace *trace = NULL;

  if (path != NULL && fl_trace_create (path, error))
    trace = fl_trace_open (path, error);
  if (path != NULL && path_or_null == NULL)
    g_unlink (path);
  if (trace != NULL && path_or_null == NULL)
    fl_text_take (&trace->file.path, g_strdup_printf ("/proc/%d/fd/%d", getpid (), trace->file.fd));
  return trace;
}

static gboolean
run_program (FlCapture *self, GError **error)
{
  FlTrace *trace = make_trace (self->options.path, error);

  if (trace == NULL)
    return FALSE;
  g_clear_pointer (&self->trace, fl_trace_unref);
  self->trace = trace;
  self->n_launches_seen = 0;
  self->n_remarks_seen = 0;
  return spawn (self, error);
}

/* An earlier trace is replaced only for a program that is there, and no other file ever is. */
static gboolean
check_destination (const FlCaptureOptions *options, GError **error)
{
  g_autofree char *program = NULL;
  g_autoptr (FlTrace) earlier = NULL;
  GStatBuf file;

  if (options->path == NULL || g_stat (options->path, &file) < 0 || file.st_size == 0)
    return TRUE;
  earlier = fl_trace_open (options->path, NULL);
  if (earlier == NULL)
    return fl_fail_at (error, options->path, 0,
                       _ ("This is not a trace, and would be overwritten. Choose another name."));
  program = g_find_program_in_path (options->command[0]);
  if (program == NULL && options->working_folder == NULL)
    return fl_fail_at (error, options->command[0], 0, _ ("There is no such program."));
  return TRUE;
}

FlCapture *
fl_capture_start (const FlCaptureOptions *options, GError **error)
{
  g_autoptr (FlCapture) self = g_new0 (FlCapture, 1);

  self->options = *options;
  self->notes = g_ptr_array_new_with_free_func (note_free);
  self->library = find_library (error);
  if (self->library == NULL || !check_destination (options, error) || !run_program (self, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
fl_capture_free (FlCapture *self)
{
  g_clear_object (&self->process);
  g_clear_pointer (&self->trace, fl_trace_unref);
  g_ptr_array_unref (self->notes);
  g_free (self->library);
  g_free (self);
}

static char *
describe_waiting (const FlTraceRemark *remark)
{
  const FlTraceLaunch *launch = remark->command->launch;
  g_autofree char *sizes = fl_format_sizes (launch->global_size, launch->dimensions, "×");

  return g_strdup_printf (
      _ ("“%s” is still running on %s work-items, and the program has waited %d s in %s."),
      launch->kernel->title, sizes, FL_STILL_RUNNING_SECONDS, remark->text);
}

/* Each explains what the user is looking at meanwhile. */
static void
take_notes (FlCapture *self)
{
  const FlTrace *trace = self->trace;

  if (trace->has_refused_binary)
    fl_capture_add_note (
        self, NULL, FALSE,
        g_strdup (_ ("The program’s cached binaries are refused this once, so that it builds their "
                     "sources. It may print errors about that.")));
  while (self->n_launches_seen < trace->launches->len) {
    const FlTraceLaunch *launch = fl_trace_launch (trace, ++self->n_launches_seen);
    FlMistake absurd = { .kind = FL_MISTAKE_ABSURD_SIZE, .sides[0].command = &launch->command };

    if (fl_trace_launch_is_absurd (launch))
      fl_capture_add_note (self, fl_mistake_get_id (absurd.kind), TRUE,
                           fl_mistake_describe (&absurd));
  }
  while (self->n_remarks_seen < trace->remarks->len) {
    const FlTraceRemark *remark = g_ptr_array_index (trace->remarks, self->n_remarks_seen++);

    if (remark->kind == FL_REMARK_STILL_RUNNING && remark->command->launch != NULL)
      fl_capture_add_note (self, "still-running", TRUE, describe_waiting (remark));
  }
}

static gboolean
run_again (FlCapture *self)
{
  g_autoptr (GError) error = NULL;

  if (self->options.keeps_binaries || self->was_told_to_stop ||
      !fl_trace_lacked_binary (self->trace))
    return FALSE;
  self->options.keeps_binaries = TRUE;
  fl_capture_add_note (self, "no-source", FALSE,
                       g_strdup (_ ("The program was refused a binary and had no source for it, so "
                                    "it is run again with its binaries.")));
  if (run_program (self, &error))
    return TRUE;
  fl_capture_add_note (self, "not-saved", FALSE, g_strdup (error->message));
  return FALSE;
}

gboolean
fl_capture_poll (FlCapture *self)
{
  gboolean is_running = g_subprocess_get_identifier (self->process) != NULL;

  fl_trace_read_more (self->trace);
  take_notes (self);
  return is_running || run_again (self);
}

void
fl_capture_signal (FlCapture *self, int signal_number)
{
  self->was_told_to_stop = TRUE;
  if (signal_number != 0 && self->group > 0)
    kill (-self->group, signal_number);
  else if (signal_number != 0)
    g_subprocess_send_signal (self->process, signal_number);
}

int
fl_capture_get_exit_status (FlCapture *self)
{
  return g_subprocess_get_if_signaled (self->process)
             ? 128 + g_subprocess_get_term_sig (self->process)
             : g_subprocess_get_exit_status (self->process);
}

FlTrace *
fl_capture_get_trace (FlCapture *self)
{
  return self->trace;
}

GBytes *
fl_capture_take_output (FlCapture *self)
{
  GPollableInputStream *pipe =
      G_POLLABLE_INPUT_STREAM (g_subprocess_get_stdout_pipe (self->process));
  g_autofree char *bytes = g_malloc (OUTPUT_BYTES);
  gssize count = g_pollable_input_stream_read_nonblocking (pipe, bytes, OUTPUT_BYTES, NULL, NULL);

  return count > 0 ? g_bytes_new (bytes, count) : NULL;
}

GPtrArray *
fl_capture_get_notes (FlCapture *self)
{
  return self->notes;
}
