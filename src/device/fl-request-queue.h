/* The requests that a worker process has not answered yet: their deadlines, their replies, and
 * which one to blame when it fails. It is part of an FlWorker, and belongs to that one's thread. */
#pragma once

#include "fl-failure.h"
#include "fl-pool.h"
#include "fl-wait-options.h"

typedef struct _FlRequestQueue FlRequestQueue;

/* Starts the process. @remote is a destination for ssh, or NULL. @settings are NAME=VALUE strings
 * for its environment. @pool must outlive the queue. */
FlRequestQueue *fl_request_queue_new (const char *remote, const char *const *settings, FlPool *pool,
                                      const FlWaitOptions *wait, GError **error);

/* Kills the process. */
void fl_request_queue_free (FlRequestQueue *self);

/* For a new user, whose errors will not mention the launches of the last. */
void fl_request_queue_set_wait (FlRequestQueue *self, const FlWaitOptions *wait);

const FlWaitOptions *fl_request_queue_get_wait (FlRequestQueue *self);

/* Takes a floating @body. @block, if not NULL, is held until the answer comes. */
void fl_request_queue_add (FlRequestQueue *self, FlActivity activity, GBytes *block,
                           GVariant *body);

/* For FL_REQUEST_FETCH, whose answer is stored in @block at @offset. */
void fl_request_queue_add_fetch (FlRequestQueue *self, FlActivity activity, GBytes *block,
                                 gsize offset, GVariant *body);

/* See their namesakes in fl-worker.h. */
guint64 fl_request_queue_submit (FlRequestQueue *self);
gboolean fl_request_queue_wait (FlRequestQueue *self, guint64 ticket, GError **error);
gboolean fl_request_queue_finish (FlRequestQueue *self, GError **error);
char *fl_request_queue_take_output (FlRequestQueue *self);
gboolean fl_request_queue_has_failed (FlRequestQueue *self);

/* Adds a request and waits for everything.
 * Returns: (transfer full): its answer, which has @type; or NULL. */
GVariant *fl_request_queue_ask (FlRequestQueue *self, FlRequest request, GVariant *body,
                                const GVariantType *type, GError **error);
