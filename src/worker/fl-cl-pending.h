/* Requests that the device is still working on. They are answered in order. */
#pragma once

#include "fl-cl-blocks.h"

typedef struct {
  FlRequest request;
  guint32 serial;
  FlOutcome outcome;
  cl_event event;       /* NULL if there is nothing to wait for. */
  cl_mem read_from;     /* For a read. */
  FlSharedBlock *block; /* Likewise. */
} FlPending;

void fl_pending_init (int reply_fd);
void fl_pending_add (const FlPending *pending);

/* Waits for the oldest request and answers it. FALSE if there was none. */
gboolean fl_pending_settle_oldest (void);

/* Answers those that need no more waiting. */
void fl_pending_settle_finished (void);

void fl_pending_settle_all (void);

/* The event of the newest read of @buffer or, for NULL, of the newest work that is not a read.
 * NULL if there is none. */
cl_event fl_pending_find_newest (cl_mem buffer);
