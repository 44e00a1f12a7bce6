/* faultline-worker: the only program that loads an OpenCL driver. Requests arrive on standard
 * input and replies leave on standard output. */
#include "fl-cl-executor.h"
#include "fl-cl-pending.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static int request_fd;

/* Moves a stream out of the driver's reach: a kernel's printf goes to standard output. */
static int
take_stream (int fd, int replacement)
{
  int moved = fcntl (fd, F_DUPFD_CLOEXEC, FL_POOL_FD + 1);

  if (moved < 0 || dup2 (replacement, fd) < 0)
    _exit (1);
  return moved;
}

/* The main thread may be stuck in the driver for ever, so another watches for the parent's end.
 * _exit() skips the driver's exit handlers, which may hang too. */
static gpointer
end_with_parent (gpointer unused)
{
  struct pollfd stream = { .fd = request_fd, .events = POLLRDHUP };

  while (poll (&stream, 1, -1) <= 0)
    continue;
  _exit (0);
}

static void
receive (void *data, gsize size_bytes)
{
  for (gsize received = 0; received < size_bytes;) {
    gssize count = read (request_fd, (char *) data + received, size_bytes - received);

    if (count == 0 || (count < 0 && errno != EINTR))
      _exit (0);
    received += MAX (count, 0);
  }
}

static gboolean
request_is_waiting (void)
{
  return poll (&(struct pollfd){ .fd = request_fd, .events = POLLIN }, 1, 0) > 0;
}

static void
serve_request (void)
{
  g_autoptr (GVariant) body = NULL;
  g_autofree void *bytes = NULL;
  FlMessageHeader header;

  receive (&header, sizeof header);
  if (header.magic != FL_PROTOCOL_MAGIC || header.version != FL_PROTOCOL_VERSION ||
      header.request >= FL_N_REQUESTS || header.size_bytes > FL_MAX_MESSAGE_BYTES) {
    /* The header of the reply tells the other side which version this is. */
    fl_pending_add (&(FlPending){ .outcome = { FL_STATUS_BAD_REQUEST, "unknown protocol" } });
    fl_pending_settle_all ();
    _exit (2);
  }
  bytes = g_malloc (header.size_bytes);
  receive (bytes, header.size_bytes);
  body = fl_message_parse (fl_request_type (header.request), bytes, header.size_bytes);
  fl_execute (header.request, header.serial, body);
}

/* Returns the exit status. */
static int
introduce_self (int argc, char **argv)
{
  gboolean was_asked =
      argc == 2 && (g_str_equal (argv[1], "--version") || g_str_equal (argv[1], "--help"));

  printf ("faultline-worker %s, protocol %d\nfaultline and faultline-cli start it themselves.\n",
          FL_VERSION, FL_PROTOCOL_VERSION);
  return was_asked ? 0 : 2;
}

static void
share_breadcrumb (void)
{
  void *breadcrumb =
      mmap (NULL, sizeof (FlBreadcrumb), PROT_READ | PROT_WRITE, MAP_SHARED, FL_POOL_FD, 0);

  if (breadcrumb == MAP_FAILED)
    return;
  fl_cl_set_breadcrumb (breadcrumb);
  fcntl (FL_POOL_FD, F_SETFD, FD_CLOEXEC);
}

int
main (int argc, char **argv)
{
  gboolean is_remote = argc == 2 && g_str_equal (argv[1], "--remote");

  if ((argc > 1 && !is_remote) || isatty (STDIN_FILENO))
    return introduce_self (argc, argv);
  if (!is_remote)
    share_breadcrumb ();
  request_fd = take_stream (STDIN_FILENO, open ("/dev/null", O_RDONLY | O_CLOEXEC));
  fl_pending_init (take_stream (STDOUT_FILENO, STDERR_FILENO));
  g_thread_unref (g_thread_new ("parent-watch", end_with_parent, NULL));

  for (;;)
    if (request_is_waiting () || !fl_pending_settle_oldest ())
      serve_request ();
}
