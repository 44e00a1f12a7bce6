#include "fl-cl-pending.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static GQueue queue = G_QUEUE_INIT;
static int reply_stream = -1;

void
fl_pending_init (int reply_fd)
{
  reply_stream = reply_fd;
}

void
fl_pending_add (const FlPending *pending)
{
  g_queue_push_tail (&queue, g_memdup2 (pending, sizeof *pending));
}

static void
reply (const FlPending *pending)
{
  const FlOutcome *outcome = &pending->outcome;
  g_autoptr (GByteArray) message = g_byte_array_new ();

  /* What a kernel printed must be on its way before its launch is called finished. */
  fflush (stdout);

  fl_message_append (message, pending->request, pending->serial,
                     g_variant_new ("(isv)", outcome->status,
                                    outcome->status != CL_SUCCESS ? outcome->call : "",
                                    outcome->answer ? outcome->answer : g_variant_new ("()")));
  for (gsize sent = 0; sent < message->len;) {
    gssize count = write (reply_stream, message->data + sent, message->len - sent);

    if (count < 0 && errno != EINTR)
      _exit (0);
    sent += MAX (count, 0);
  }
}

static cl_int
execution_status (cl_event event, FlOutcome *outcome)
{
  cl_int status = CL_COMPLETE;

  FL_CL (outcome, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
         NULL);
  return status;
}

static void
await (FlPending *pending)
{
  FlOutcome ignored = { 0 };
  cl_int status;

  FL_CL (&pending->outcome, clWaitForEvents, 1, &pending->event);
  /* The event knows the cause of a failure, which the wait reports only as such or not at all. */
  status = execution_status (pending->event, &ignored);
  if (status < 0) {
    pending->outcome.status = status;
    pending->outcome.call = "clWaitForEvents";
  }
  FL_CL (&ignored, clReleaseEvent, pending->event);
}

gboolean
fl_pending_settle_oldest (void)
{
  g_autofree FlPending *pending = g_queue_pop_head (&queue);
  guint32 interrupted;

  if (pending == NULL)
    return FALSE;

  interrupted = fl_cl_serve (pending->serial);
  if (pending->event != NULL)
    await (pending);
  if (pending->block != NULL)
    fl_shared_block_set_writable (pending->block, FALSE, &pending->outcome);
  reply (pending);
  fl_cl_serve (interrupted);
  return TRUE;
}

void
fl_pending_settle_finished (void)
{
  FlOutcome ignored = { 0 };
  FlPending *oldest;

  while ((oldest = g_queue_peek_head (&queue)) != NULL &&
         (oldest->event == NULL || execution_status (oldest->event, &ignored) <= CL_COMPLETE))
    fl_pending_settle_oldest ();
}

void
fl_pending_settle_all (void)
{
  while (!g_queue_is_empty (&queue))
    fl_pending_settle_oldest ();
}

cl_event
fl_pending_find_newest (cl_mem buffer)
{
  for (GList *link = queue.tail; link != NULL; link = link->prev) {
    const FlPending *pending = link->data;

    if (pending->read_from == buffer && pending->event != NULL)
      return pending->event;
  }
  return NULL;
}
