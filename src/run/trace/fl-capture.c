#include "fl-capture.h"

#include "fl-call-mistakes.h"
#include "fl-capture-settings.h"
#include "fl-file.h"
#include "fl-mistake-words.h"
#include "fl-trace-words.h"
#include "fl-trace-writer.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define MAX_NOTES 200
#define OUTPUT_BYTES 65536
#define GRACE_MS 3000

/* A file that grows wakes nobody, so the trace is read this often. */
#define READING_PERIOD_MS 40

/* A child that the program has left behind may go on printing for ever. */
#define MOST_LAST_READS 16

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

  if (self->notes->len == MAX_NOTES)
    return;
  for (guint i = 0; i < self->notes->len; i++) {
    const FlCaptureNote *known = g_ptr_array_index (self->notes, i);

    if (g_str_equal (known->text, text))
      return;
  }
  note.text = g_steal_pointer (&taken);
  g_ptr_array_add (self->notes, g_memdup2 (&note, sizeof note));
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
  GSubprocess *process =
      fl_capture_spawn (&self->options, self->library, self->trace->file.path, error);

  if (process == NULL)
    return FALSE;
  g_clear_object (&self->process);
  self->process = process;
  self->group = self->options.output == FL_OUTPUT_COLLECTED ? get_pid (process) : 0;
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
  self->library = fl_capture_find_library (error);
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
      /* Translators: a kernel, a size such as "640×480", seconds, and an OpenCL call. */
      _ ("“%s” is still running with the global size %s, and the program has waited %d s in %s."),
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

/* The wait for one run of the program. */
typedef struct {
  FlCapture *capture;
  const FlCaptureListener *listener;
  GMainContext *context;
  GPollableInputStream *output; /* NULL unless it is collected. */
  gboolean has_ended;
} Wait;

/* The context owns @source from here on. */
static void
attach (Wait *wait, GSource *source, GSourceFunc func)
{
  g_source_set_callback (source, func, wait, NULL);
  g_source_attach (source, wait->context);
  g_source_unref (source);
}

/* Returns how many bytes there were: 0 at the end of the pipe, and -1 if none is there yet. */
static gssize
pass_on_output (Wait *wait)
{
  g_autofree char *buffer = g_malloc (OUTPUT_BYTES);
  gssize count =
      g_pollable_input_stream_read_nonblocking (wait->output, buffer, OUTPUT_BYTES, NULL, NULL);
  g_autoptr (GBytes) printed = NULL;

  if (count > 0) {
    printed = g_bytes_new_take (g_steal_pointer (&buffer), count);
    wait->listener->on_output (printed, wait->listener->data);
  }
  return count;
}

static gboolean
on_output_ready (GObject *stream, gpointer wait)
{
  return pass_on_output (wait) != 0 ? G_SOURCE_CONTINUE : G_SOURCE_REMOVE;
}

static gboolean
read_trace (gpointer data)
{
  Wait *wait = data;

  fl_trace_read_more (wait->capture->trace);
  take_notes (wait->capture);
  wait->listener->on_progress (wait->capture, wait->listener->data);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_grace_over (gpointer data)
{
  Wait *wait = data;

  fl_capture_signal (wait->capture, SIGKILL);
  return G_SOURCE_REMOVE;
}

static gboolean
on_cancelled (GCancellable *cancellable, gpointer data)
{
  Wait *wait = data;

  fl_capture_signal (wait->capture, SIGTERM);
  attach (wait, g_timeout_source_new (GRACE_MS), on_grace_over);
  return G_SOURCE_REMOVE;
}

static void
on_ended (GObject *process, GAsyncResult *result, gpointer data)
{
  Wait *wait = data;

  wait->has_ended = TRUE;
}

static void
wait_for_process (FlCapture *self, const FlCaptureListener *listener, GCancellable *cancellable)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  G_GNUC_UNUSED g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  Wait wait = { .capture = self,
                .listener = listener,
                .context = context,
                .output = G_POLLABLE_INPUT_STREAM (g_subprocess_get_stdout_pipe (self->process)) };

  attach (&wait, g_timeout_source_new (READING_PERIOD_MS), read_trace);
  attach (&wait, g_cancellable_source_new (cancellable), G_SOURCE_FUNC (on_cancelled));
  if (wait.output != NULL)
    attach (&wait, g_pollable_input_stream_create_source (wait.output, NULL),
            G_SOURCE_FUNC (on_output_ready));
  g_subprocess_wait_async (self->process, NULL, on_ended, &wait);
  while (!wait.has_ended)
    g_main_context_iteration (context, TRUE);

  for (guint i = 0; wait.output != NULL && i < MOST_LAST_READS; i++)
    if (pass_on_output (&wait) <= 0)
      break;
  read_trace (&wait);
}

void
fl_capture_wait (FlCapture *self, const FlCaptureListener *listener, GCancellable *cancellable)
{
  do
    wait_for_process (self, listener, cancellable);
  while (!g_cancellable_is_cancelled (cancellable) && run_again (self));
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

GPtrArray *
fl_capture_get_notes (FlCapture *self)
{
  return self->notes;
}
