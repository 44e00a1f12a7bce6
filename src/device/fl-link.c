#include "fl-link.h"

#include "fl-host.h"
#include "fl-ssh.h"
#include "fl-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define KEPT_OUTPUT_BYTES 65536
#define QUOTED_OUTPUT_CHARACTERS 200

/* A process stuck inside a kernel-mode driver survives SIGKILL, so even this wait is bounded. */
#define EXIT_WAIT_MS 5000

struct _FlLink {
  GSubprocess *process;
  char *process_id; /* NULL if it ended at once. */
  char *remote;     /* The destination, or NULL. */
  gboolean has_answered;
  GCancellable *cancellable;
  GPollFD cancelled;
  int stream_fd;
  int output_fd; /* The worker's standard output and error; -1 once they are closed. */
  GByteArray *unsent;
  guint sent; /* How much of that has gone; moving the rest each time would be slow. */
  GByteArray *received;
  GString *output;
};

/* In a group of its own, the worker outlives Ctrl+C for long enough to finish a frame. */
static void
leave_process_group (gpointer unused)
{
  setpgid (0, 0);
}

static char *
dup_worker_path (void)
{
  const char *chosen = g_getenv ("FAULTLINE_WORKER");

  return chosen != NULL ? g_strdup (chosen) : fl_host_find_beside_program ("faultline-worker");
}

static gboolean
start_process (FlLink *self, const char *const *settings, int pool_fd, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *path = dup_worker_path ();
  g_auto (GStrv) command = self->remote != NULL ? fl_ssh_make_command (self->remote)
                                                : g_strdupv ((char *[]){ path, NULL });
  g_autoptr (GError) cause = NULL;
  int stream[2], output[2];

  /* Sockets, since a write to a pipe whose reader has crashed raises SIGPIPE. */
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream) < 0)
    return fl_fail (error, FL_ERROR_PROTOCOL, _ ("Could not start “%s”: %s."), path,
                    g_strerror (errno));
  self->stream_fd = stream[0];
  g_subprocess_launcher_take_stdin_fd (launcher, stream[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (stream[1], F_DUPFD_CLOEXEC, 0));
  if (self->remote == NULL)
    g_subprocess_launcher_take_fd (launcher, fcntl (pool_fd, F_DUPFD_CLOEXEC, 0), FL_POOL_FD);
  if (pipe2 (output, O_CLOEXEC) == 0) {
    self->output_fd = output[0];
    fcntl (self->output_fd, F_SETFL, O_NONBLOCK);
    g_subprocess_launcher_take_stderr_fd (launcher, output[1]);
  }
  g_subprocess_launcher_set_child_setup (launcher, leave_process_group, NULL, NULL);
  for (; settings != NULL && *settings != NULL; settings++) {
    g_auto (GStrv) parts = g_strsplit (*settings, "=", 2);

    g_subprocess_launcher_setenv (launcher, parts[0], parts[1], TRUE);
  }

  self->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, &cause);
  if (self->process == NULL && self->remote != NULL)
    return fl_fail (error, FL_ERROR_PROTOCOL, _ ("Could not run ssh: %s."), cause->message);
  if (self->process == NULL)
    return fl_fail (error, FL_ERROR_PROTOCOL, _ ("Faultline’s worker program did not start: %s."),
                    cause->message);
  self->process_id = g_strdup (g_subprocess_get_identifier (self->process));
  return TRUE;
}

void
fl_link_set_cancellable (FlLink *self, GCancellable *cancellable)
{
  g_cancellable_release_fd (self->cancellable);
  g_clear_object (&self->cancellable);
  self->cancelled.fd = -1;
  if (g_cancellable_make_pollfd (cancellable, &self->cancelled))
    self->cancellable = g_object_ref (cancellable);
}

FlLink *
fl_link_new (const char *remote, const char *const *settings, int pool_fd,
             GCancellable *cancellable, GError **error)
{
  FlLink *self = g_new0 (FlLink, 1);

  self->stream_fd = -1;
  self->output_fd = -1;
  self->remote = g_strdup (remote);
  self->unsent = g_byte_array_new ();
  self->received = g_byte_array_new ();
  self->output = g_string_new (NULL);
  fl_link_set_cancellable (self, cancellable);
  if (!start_process (self, settings, pool_fd, error))
    g_clear_pointer (&self, fl_link_free);
  return self;
}

static void
on_exit_seen (GObject *process, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static gboolean
give_up_waiting (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

/* g_subprocess_wait() has no time limit, so this waits in a main context of its own. */
static gboolean
wait_for_exit (FlLink *self)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) timeout = g_timeout_source_new (EXIT_WAIT_MS);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;

  g_source_set_callback (timeout, give_up_waiting, cancellable, NULL);
  g_source_attach (timeout, context);
  g_main_context_push_thread_default (context);
  g_subprocess_wait_async (self->process, cancellable, on_exit_seen, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  g_main_context_pop_thread_default (context);
  g_source_destroy (timeout);
  return g_subprocess_wait_finish (self->process, result, NULL);
}

void
fl_link_kill (FlLink *self)
{
  g_subprocess_force_exit (self->process);
  wait_for_exit (self);
}

void
fl_link_free (FlLink *self)
{
  if (self->process != NULL)
    fl_link_kill (self);
  g_clear_object (&self->process);
  if (self->stream_fd >= 0)
    close (self->stream_fd);
  if (self->output_fd >= 0)
    close (self->output_fd);
  fl_link_set_cancellable (self, NULL);
  g_free (self->process_id);
  g_free (self->remote);
  g_byte_array_unref (self->unsent);
  g_byte_array_unref (self->received);
  g_string_free (self->output, TRUE);
  g_free (self);
}

void
fl_link_send (FlLink *self, FlRequest request, guint32 serial, GVariant *body)
{
  fl_message_append (self->unsent, request, serial, body);
}

void
fl_link_flush (FlLink *self)
{
  gssize count;

  if (self->unsent->len == 0)
    return;
  count = send (self->stream_fd, self->unsent->data + self->sent, self->unsent->len - self->sent,
                MSG_DONTWAIT | MSG_NOSIGNAL);
  self->sent += MAX (count, 0);
  /* After a failure, receiving will find the stream closed. */
  if (self->sent == self->unsent->len || (count < 0 && errno != EAGAIN && errno != EINTR)) {
    self->sent = 0;
    g_byte_array_set_size (self->unsent, 0);
  }
}

static void
read_output (FlLink *self)
{
  char chunk[KEPT_OUTPUT_BYTES];
  gssize count = read (self->output_fd, chunk, sizeof chunk);

  if (count == 0) {
    close (self->output_fd);
    self->output_fd = -1;
  }
  if (count <= 0)
    return;
  g_string_append_len (self->output, chunk, count);
  if (self->output->len > KEPT_OUTPUT_BYTES)
    g_string_erase (self->output, 0, (gssize) self->output->len - KEPT_OUTPUT_BYTES);
}

static FlLinkResult
exchange (FlLink *self, gint64 deadline_us)
{
  gint64 left_ms = CLAMP ((deadline_us - g_get_monotonic_time () + 999) / 1000, 0, G_MAXINT);
  struct pollfd fds[] = {
    { .fd = self->stream_fd, .events = POLLIN },
    { .fd = self->output_fd, .events = POLLIN },
    { .fd = self->cancelled.fd, .events = POLLIN },
  };
  guint8 chunk[65536];
  gssize count;

  fl_link_flush (self);
  if (self->unsent->len > 0)
    fds[0].events |= POLLOUT;
  poll (fds, G_N_ELEMENTS (fds), (int) left_ms);
  if (g_cancellable_is_cancelled (self->cancellable))
    return FL_LINK_CANCELLED;
  if (fds[1].revents != 0)
    read_output (self);

  count = recv (self->stream_fd, chunk, sizeof chunk, MSG_DONTWAIT);
  if (count > 0) {
    g_byte_array_append (self->received, chunk, count);
    return FL_LINK_OK;
  }
  if (count == 0 || (errno != EAGAIN && errno != EINTR))
    return FL_LINK_CLOSED;
  return left_ms > 0 ? FL_LINK_OK : FL_LINK_TIMED_OUT;
}

FlLinkResult
fl_link_receive (FlLink *self, guint32 serial, gint64 deadline_us, GVariant **reply)
{
  FlLinkResult result = FL_LINK_OK;
  FlMessageHeader header;

  fl_link_flush (self);
  for (; result == FL_LINK_OK; result = exchange (self, deadline_us)) {
    if (self->received->len < sizeof header)
      continue;
    memcpy (&header, self->received->data, sizeof header);
    if (header.magic == FL_PROTOCOL_MAGIC && header.version != FL_PROTOCOL_VERSION)
      return FL_LINK_OTHER_VERSION;
    if (header.magic != FL_PROTOCOL_MAGIC || header.serial != serial ||
        header.size_bytes > FL_MAX_MESSAGE_BYTES)
      return FL_LINK_GARBLED;
    if (self->received->len - sizeof header < header.size_bytes)
      continue;

    *reply =
        fl_message_parse (FL_REPLY_TYPE, self->received->data + sizeof header, header.size_bytes);
    g_byte_array_remove_range (self->received, 0, sizeof header + header.size_bytes);
    self->has_answered = TRUE;
    break;
  }
  return result;
}

FlLoadSample
fl_link_sample_load (FlLink *self)
{
  if (self->process_id == NULL || self->remote != NULL)
    return (FlLoadSample){ .time_us = g_get_monotonic_time () };
  return fl_load_sample_take (self->process_id);
}

static char *
dup_last_line (FlLink *self)
{
  g_autofree char *output = NULL;
  g_autofree char *line = NULL;
  const char *newline;

  if (self->output_fd >= 0)
    read_output (self);
  output = g_strchomp (g_utf8_make_valid (self->output->str, (gssize) self->output->len));
  newline = strrchr (output, '\n');
  line = fl_text_to_line (newline != NULL ? newline : output);
  return g_utf8_substring (line, 0, MIN (g_utf8_strlen (line, -1), QUOTED_OUTPUT_CHARACTERS));
}

void
fl_link_describe_end (FlLink *self, GString *text)
{
  g_autofree char *line = NULL;

  if (!wait_for_exit (self))
    fl_text_add_sentence (text, _ ("The connection to its process was lost."));
  else if (g_subprocess_get_if_signaled (self->process))
    /* Translators: %s is the name of a signal, such as “Segmentation fault”. */
    fl_text_add_sentence (text, _ ("Its process was ended by a signal: %s."),
                          g_strsignal (g_subprocess_get_term_sig (self->process)));
  else
    fl_text_add_sentence (text, _ ("Its process ended with exit status %d."),
                          g_subprocess_get_exit_status (self->process));
  line = dup_last_line (self);
  if (*line != '\0')
    fl_text_add_sentence (text, _ ("The last line that it printed was “%s”."), line);
}

GError *
fl_link_explain_remote_failure (FlLink *self, FlLinkResult result)
{
  g_autofree char *line = NULL;
  int exit_status = -1;

  if (self->remote == NULL || result == FL_LINK_CANCELLED ||
      (self->has_answered && result != FL_LINK_CLOSED))
    return NULL;
  if (result == FL_LINK_OTHER_VERSION)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("The worker on %s speaks another version of the protocol. Install the "
                           "same version of Faultline on both machines."),
                        self->remote);
  if (result == FL_LINK_GARBLED)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("%s answered with something other than a worker. Do its shell’s "
                           "start-up files print anything?"),
                        self->remote);
  if (result != FL_LINK_CLOSED)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("Could not connect to %s, which did not answer."), self->remote);
  if (wait_for_exit (self) && g_subprocess_get_if_exited (self->process))
    exit_status = g_subprocess_get_exit_status (self->process);
  line = dup_last_line (self);
  return fl_ssh_explain_end (self->remote, exit_status, line, self->has_answered);
}

char *
fl_link_take_output (FlLink *self)
{
  char *text;

  if (self->output_fd >= 0)
    read_output (self);
  text = g_utf8_make_valid (self->output->str, (gssize) self->output->len);
  g_string_truncate (self->output, 0);
  return text;
}
