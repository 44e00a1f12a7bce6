/* A worker process and the streams to it. Nothing here blocks past its deadline. One thread at
 * a time may use it. */
#pragma once

#include "fl-error.h"
#include "fl-load-meter.h"
#include "fl-protocol.h"

typedef struct _FlLink FlLink;

typedef enum {
  FL_LINK_OK,
  FL_LINK_CANCELLED,
  FL_LINK_TIMED_OUT,
  FL_LINK_CLOSED,
  FL_LINK_GARBLED,
  FL_LINK_OTHER_VERSION,
} FlLinkResult;

/* @remote is a destination for ssh, or NULL. @settings are NAME=VALUE strings to add to a local
 * worker's environment. */
FlLink *fl_link_new (const char *remote, const char *const *settings, int pool_fd,
                     GCancellable *cancellable, GError **error);

/* @cancellable may be NULL. */
void fl_link_set_cancellable (FlLink *self, GCancellable *cancellable);

/* Kills the worker. */
void fl_link_free (FlLink *self);
void fl_link_kill (FlLink *self);

/* Queues a request; fl_link_flush() and fl_link_receive() send it. */
void fl_link_send (FlLink *self, FlRequest request, guint32 serial, GVariant *body);
void fl_link_flush (FlLink *self);

/* @deadline_us is on the monotonic clock. @reply has FL_REPLY_TYPE. */
FlLinkResult fl_link_receive (FlLink *self, guint32 serial, gint64 deadline_us, GVariant **reply);

/* Of a local worker; the totals of a remote one are 0. */
FlLoadSample fl_link_sample_load (FlLink *self);

/* After FL_LINK_CLOSED: adds sentences on the signal or exit status, and on the last thing that the
 * driver printed. */
void fl_link_describe_end (FlLink *self, GString *text);
/* NULL unless the fault is in reaching the other machine. */
GError *fl_link_explain_remote_failure (FlLink *self, FlLinkResult result);

/* The end of what the worker has printed since the last call. */
char *fl_link_take_output (FlLink *self);
