#include "fl-clc-process.h"

#include "fl-clc-protocol.h"
#include "fl-host.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_SECONDS 20.0
#define REMEMBERED_REPLIES 16

typedef struct {
  char *checksum; /* Of the request. */
  GVariant *reply;
} Remembered;

static GMutex lock;
static Remembered remembered[REMEMBERED_REPLIES];
static guint oldest;

/* One conversation with the parser. */
typedef struct {
  GSubprocess *process;
  GBytes *output;
  GError *error;
  gboolean is_done;
  gboolean timed_out;
} Exchange;

static GVariant *
recall (const char *checksum)
{
  GVariant *reply = NULL;

  g_mutex_lock (&lock);
  for (guint i = 0; i < REMEMBERED_REPLIES && reply == NULL; i++)
    if (g_strcmp0 (remembered[i].checksum, checksum) == 0)
      reply = g_variant_ref (remembered[i].reply);
  g_mutex_unlock (&lock);
  return reply;
}

static void
remember (const char *checksum, GVariant *reply)
{
  Remembered *place;

  g_mutex_lock (&lock);
  place = &remembered[oldest];
  g_clear_pointer (&place->checksum, g_free);
  g_clear_pointer (&place->reply, g_variant_unref);
  *place = (Remembered){ .checksum = g_strdup (checksum), .reply = g_variant_ref (reply) };
  oldest = (oldest + 1) % REMEMBERED_REPLIES;
  g_mutex_unlock (&lock);
}

static void
on_communicated (GObject *process, GAsyncResult *result, gpointer data)
{
  Exchange *self = data;

  g_subprocess_communicate_finish (self->process, result, &self->output, NULL, &self->error);
  self->is_done = TRUE;
}

static gboolean
on_timeout (gpointer data)
{
  Exchange *self = data;

  self->timed_out = TRUE;
  g_subprocess_force_exit (self->process);
  return G_SOURCE_REMOVE;
}

static void
on_cancelled (GCancellable *cancellable, gpointer process)
{
  g_subprocess_force_exit (process);
}

/* The reading is never cancelled, but ends with the process, so nothing is left pending. */
static void
wait_for_output (Exchange *self, const FlClcJob *job)
{
  double seconds = job->timeout_seconds > 0 ? job->timeout_seconds : DEFAULT_TIMEOUT_SECONDS;
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) timeout = g_timeout_source_new ((guint) MIN (seconds * 1000, G_MAXINT));
  gulong handler = 0;

  if (job->cancellable != NULL)
    handler =
        g_cancellable_connect (job->cancellable, G_CALLBACK (on_cancelled), self->process, NULL);
  g_source_set_callback (timeout, on_timeout, self, NULL);
  g_source_attach (timeout, context);

  g_main_context_push_thread_default (context);
  g_subprocess_communicate_async (self->process, NULL, NULL, on_communicated, self);
  while (!self->is_done)
    g_main_context_iteration (context, TRUE);
  g_main_context_pop_thread_default (context);
  g_source_destroy (timeout);
  g_cancellable_disconnect (job->cancellable, handler);
}

/* A file in memory, since writing to the pipe of a parser that has crashed would raise SIGPIPE.
 * Returns -1 and sets errno on failure. */
static int
open_input (GBytes *input)
{
  gsize size_bytes = g_bytes_get_size (input);
  int fd = memfd_create (FL_CLC_PROGRAM, MFD_CLOEXEC);

  if (fd < 0 || pwrite (fd, g_bytes_get_data (input, NULL), size_bytes, 0) == (gssize) size_bytes)
    return fd;
  close (fd);
  errno = EFBIG;
  return -1;
}

static GSubprocess *
start_parser (GBytes *input, GError **error)
{
  const char *chosen = g_getenv ("FAULTLINE_CLC");
  g_autofree char *path =
      chosen != NULL ? g_strdup (chosen) : fl_host_find_beside_program (FL_CLC_PROGRAM);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GError) cause = NULL;
  GSubprocess *process = NULL;
  int fd = open_input (input);

  if (fd >= 0) {
    g_subprocess_launcher_take_stdin_fd (launcher, fd);
    process = g_subprocess_launcher_spawn (launcher, &cause, path, NULL);
  }
  if (process == NULL)
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser did not start: %s."),
             cause != NULL ? cause->message : g_strerror (errno));
  return process;
}

static GVariant *
run_parser (GBytes *input, const FlClcJob *job, GError **error)
{
  g_autoptr (GSubprocess) process = start_parser (input, error);
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GError) cause = NULL;
  Exchange exchange = { .process = process };

  if (process == NULL)
    return NULL;
  wait_for_output (&exchange, job);
  output = exchange.output;
  cause = exchange.error;

  if (g_cancellable_set_error_if_cancelled (job->cancellable, error))
    return NULL;
  /* These are not FL_ERROR_TIMEOUT and FL_ERROR_CRASH, which count against a driver. */
  if (exchange.timed_out) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser took too long over the source."));
    return NULL;
  }
  if (cause != NULL || !g_subprocess_get_successful (process)) {
    g_debug ("The parser failed: %s", cause != NULL ? cause->message : "bad exit status");
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser ended without an answer."));
    return NULL;
  }
  return g_variant_ref_sink (
      g_variant_new_from_bytes (G_VARIANT_TYPE (FL_CLC_REPLY_TYPE), output, FALSE));
}

static GBytes *
write_request (const FlClcJob *job)
{
  g_autoptr (GVariant) message = g_variant_ref_sink (g_variant_new (
      "(ss^aay^ay^ay)", FL_VERSION, job->name, job->arguments, job->header, job->source->text));

  return g_variant_get_data_as_bytes (message);
}

GVariant *
fl_clc_process_run (const FlClcJob *job, char **source_error, GError **error)
{
  g_autoptr (GBytes) input = write_request (job);
  g_autofree char *checksum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, input);
  g_autoptr (GVariant) reply = recall (checksum);
  g_autoptr (GVariant) answer = NULL;
  const char *first_error;

  if (reply == NULL) {
    g_debug ("Asking the parser about %s: %s", job->source->name, job->name);
    reply = run_parser (input, job, error);
    if (reply == NULL)
      return NULL;
    remember (checksum, reply);
  }
  g_variant_get (reply, "(&sv)", &first_error, &answer);
  if (!g_variant_is_of_type (answer, G_VARIANT_TYPE (job->reply_type))) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser ended without an answer."));
    return NULL;
  }
  *source_error = *first_error != '\0' ? g_strdup (first_error) : NULL;
  return g_steal_pointer (&answer);
}
