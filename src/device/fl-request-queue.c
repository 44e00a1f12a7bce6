#include "fl-request-queue.h"

#include "fl-text.h"

#include <unistd.h>

#define SLOW_US (2 * G_TIME_SPAN_SECOND)
#define SAMPLE_US (100 * G_TIME_SPAN_MILLISECOND)
/* However busy the machine is, a request ends after so many times its timeout. */
#define MAX_STRETCH 10

typedef struct {
  guint64 ticket;
  FlActivity activity;
  GBytes *block; /* Kept out of the pool while the worker may touch it. */
  gsize offset;  /* In that, of a piece that is fetched. */
} Request;

struct _FlRequestQueue {
  FlLink *link;
  gboolean is_remote;
  FlPool *pool;
  FlWaitOptions wait;
  GArray *unanswered; /* Request, oldest first. */
  guint64 last_ticket;
  FlActivity last_launch; /* The last that was answered. */
  GVariant *last_answer;
  gboolean has_failed;
  GError *end; /* Why the worker is gone. */
};

static void
request_clear (gpointer data)
{
  g_clear_pointer (&((Request *) data)->block, g_bytes_unref);
}

void
fl_request_queue_add_fetch (FlRequestQueue *self, FlActivity activity, GBytes *block, gsize offset,
                            GVariant *body)
{
  Request request = { .activity = activity, .offset = offset };

  request.ticket = ++self->last_ticket;
  if (block != NULL)
    request.block = g_bytes_ref (block);
  g_array_append_val (self->unanswered, request);
  fl_link_send (self->link, activity.request, (guint32) request.ticket, body);
}

void
fl_request_queue_add (FlRequestQueue *self, FlActivity activity, GBytes *block, GVariant *body)
{
  fl_request_queue_add_fetch (self, activity, block, 0, body);
}

FlRequestQueue *
fl_request_queue_new (const char *remote, const char *const *settings, FlPool *pool,
                      const FlWaitOptions *wait, GError **error)
{
  FlLink *link = fl_link_new (remote, remote == NULL ? settings : NULL, fl_pool_get_fd (pool),
                              wait->cancellable, error);
  FlRequestQueue *self;

  if (link == NULL)
    return NULL;
  self = g_new (FlRequestQueue, 1);
  *self =
      (FlRequestQueue){ .link = link, .is_remote = remote != NULL, .pool = pool, .wait = *wait };
  self->unanswered = g_array_new (FALSE, FALSE, sizeof (Request));
  g_array_set_clear_func (self->unanswered, request_clear);

  /* ssh passes no environment on. */
  if (self->is_remote)
    fl_request_queue_add (self, (FlActivity){ .request = FL_REQUEST_SET_UP }, NULL,
                          g_variant_new ("(^aay)", settings));
  return self;
}

void
fl_request_queue_free (FlRequestQueue *self)
{
  fl_link_free (self->link);
  g_array_unref (self->unanswered);
  g_clear_pointer (&self->last_answer, g_variant_unref);
  g_clear_error (&self->end);
  g_free (self);
}

void
fl_request_queue_set_wait (FlRequestQueue *self, const FlWaitOptions *wait)
{
  self->wait = *wait;
  self->last_launch = (FlActivity){ 0 };
  fl_link_set_cancellable (self->link, wait->cancellable);
}

const FlWaitOptions *
fl_request_queue_get_wait (FlRequestQueue *self)
{
  return &self->wait;
}

/* The worker may be some requests ahead of its replies; its breadcrumb says which one it was at. */
static void
end_worker (FlRequestQueue *self, FlLinkResult result)
{
  const Request *blamed = &g_array_index (self->unanswered, Request, 0);
  FlBreadcrumb breadcrumb = { 0 };
  g_autofree char *call = NULL;
  guint32 ahead;

  if (self->is_remote ||
      pread (fl_pool_get_fd (self->pool), &breadcrumb, sizeof breadcrumb - 1, 0) < 0)
    breadcrumb.serial = blamed->ticket;
  ahead = breadcrumb.serial - (guint32) blamed->ticket;
  if (ahead < self->unanswered->len)
    blamed += ahead;
  call = fl_text_to_line (breadcrumb.call);

  self->end = fl_failure_from_link (&blamed->activity, &self->last_launch, call, self->link, result,
                                    self->wait.timeout_seconds);
  g_debug ("Ending a worker: %s", self->end->message);
  fl_link_kill (self->link);
  if (!self->is_remote)
    fl_failure_name_full_disk (self->end);
}

/* Time in which the worker was kept waiting for a processor does not count against it, so that a
 * busy machine gives the same result as an idle one. Most replies come before the first sample. */
static FlLinkResult
await_reply (FlRequestQueue *self, const Request *request, GVariant **reply)
{
  const FlWaitOptions *wait = &self->wait;
  gint64 timeout_us = (gint64) (wait->timeout_seconds * G_USEC_PER_SEC);
  gint64 start_us = g_get_monotonic_time ();
  gint64 elapsed_us = 0, lost_us = 0;
  FlLinkResult result;
  FlLoadSample before = { 0 };
  gboolean is_slow = FALSE;

  do {
    gint64 wait_us = MIN (SAMPLE_US, timeout_us + lost_us - elapsed_us);
    FlLoadSample sample;

    result = fl_link_receive (self->link, request->ticket, start_us + elapsed_us + wait_us, reply);
    if (result != FL_LINK_TIMED_OUT)
      break;
    sample = fl_link_sample_load (self->link);
    if (before.time_us > 0)
      lost_us += fl_load_sample_get_lost_us (&before, &sample);
    before = sample;
    elapsed_us = sample.time_us - start_us;
    if (!is_slow && wait->on_slow != NULL && elapsed_us >= MIN (SLOW_US, timeout_us)) {
      g_autofree char *doing = fl_activity_describe (&request->activity, FL_ACTIVITY_SLOW);

      is_slow = TRUE;
      wait->on_slow (doing, wait->data);
    }
  } while (elapsed_us - lost_us < timeout_us && elapsed_us / MAX_STRETCH < timeout_us);
  if (is_slow)
    wait->on_slow (NULL, wait->data);
  return result;
}

/* A refusal brings no bytes; anything else must bring exactly those that were asked for. */
static gboolean
take_piece (const Request *request, GVariant *reply)
{
  g_autoptr (GVariant) answer = NULL;
  int status;

  g_variant_get (reply, "(i&sv)", &status, NULL, &answer);
  if (status != 0)
    return TRUE;
  if (!g_variant_is_of_type (answer, G_VARIANT_TYPE_BYTESTRING) ||
      g_variant_get_size (answer) != request->activity.size_bytes)
    return FALSE;
  g_variant_store (answer, (guint8 *) fl_block_data (request->block) + request->offset);
  return TRUE;
}

static gboolean
receive_oldest (FlRequestQueue *self, GError **error)
{
  Request request = g_array_index (self->unanswered, Request, 0);
  g_autoptr (GVariant) reply = NULL;
  g_autofree char *printable_call = NULL;
  const char *call, *log = NULL;
  GError *failure;
  int status;

  if (self->end == NULL) {
    FlLinkResult result = await_reply (self, &request, &reply);

    if (result == FL_LINK_OK && request.activity.request == FL_REQUEST_FETCH &&
        !take_piece (&request, reply))
      result = FL_LINK_GARBLED;
    if (result != FL_LINK_OK)
      end_worker (self, result);
  }
  g_array_remove_index (self->unanswered, 0);
  if (self->end != NULL) {
    g_propagate_error (error, g_error_copy (self->end));
    return FALSE;
  }

  g_clear_pointer (&self->last_answer, g_variant_unref);
  g_variant_get (reply, "(i&sv)", &status, &call, &self->last_answer);
  if (request.activity.request == FL_REQUEST_LAUNCH)
    self->last_launch = request.activity;
  if (status == 0)
    return TRUE;

  if (g_variant_is_of_type (self->last_answer, G_VARIANT_TYPE_STRING))
    log = g_variant_get_string (self->last_answer, NULL);
  printable_call = fl_text_to_line (call);
  failure =
      fl_failure_from_status (&request.activity, &self->last_launch, printable_call, status, log);
  /* A compiler's refusal of its input is no sign of a broken driver. */
  if (failure->code != FL_ERROR_BUILD && failure->code != FL_ERROR_INPUT)
    self->has_failed = TRUE;
  if (error == NULL)
    g_debug ("Dropping a worker's error: %s", failure->message);
  else if (!self->is_remote)
    fl_failure_name_full_disk (failure);
  g_propagate_error (error, failure);
  return FALSE;
}

guint64
fl_request_queue_submit (FlRequestQueue *self)
{
  fl_link_flush (self->link);
  return self->last_ticket;
}

gboolean
fl_request_queue_wait (FlRequestQueue *self, guint64 ticket, GError **error)
{
  while (self->unanswered->len > 0 && g_array_index (self->unanswered, Request, 0).ticket <= ticket)
    if (!receive_oldest (self, error))
      return FALSE;
  if (self->end != NULL)
    g_propagate_error (error, g_error_copy (self->end));
  return self->end == NULL;
}

gboolean
fl_request_queue_finish (FlRequestQueue *self, GError **error)
{
  gboolean succeeded = fl_request_queue_wait (self, self->last_ticket, error);

  while (self->unanswered->len > 0)
    receive_oldest (self, NULL);
  return succeeded;
}

GVariant *
fl_request_queue_ask (FlRequestQueue *self, FlRequest request, GVariant *body,
                      const GVariantType *type, GError **error)
{
  FlActivity activity = { .request = request };

  fl_request_queue_add (self, activity, NULL, body);
  if (!fl_request_queue_finish (self, error))
    return NULL;
  if (g_variant_is_of_type (self->last_answer, type))
    return g_steal_pointer (&self->last_answer);
  self->has_failed = TRUE;
  g_propagate_error (error, fl_failure_from_link (&activity, &self->last_launch, "", self->link,
                                                  FL_LINK_GARBLED, self->wait.timeout_seconds));
  return NULL;
}

char *
fl_request_queue_take_output (FlRequestQueue *self)
{
  return fl_link_take_output (self->link);
}

gboolean
fl_request_queue_has_failed (FlRequestQueue *self)
{
  return self->has_failed || self->end != NULL;
}
