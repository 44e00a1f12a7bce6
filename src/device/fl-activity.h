/* What a driver is doing, in words. Any thread may call this. */
#pragma once

#include "fl-protocol.h"

/* Enough about a request to say what the driver was doing. */
typedef struct {
  FlRequest request;
  const char *subject; /* The kernel or the buffer; interned. */
  guint64 size_bytes;
  guint dimensions;
  guint64 global_size[3];
  guint64 local_size[3];
} FlActivity;

typedef enum {
  FL_ACTIVITY_SLOW,    /* A status line: "Still opening the device". */
  FL_ACTIVITY_FAILED,  /* "The driver was opening the device." */
  FL_ACTIVITY_EARLIER, /* A sentence, and only of a launch. */
} FlActivityTense;

/* The caller owns the text. */
char *fl_activity_describe (const FlActivity *self, FlActivityTense tense);
