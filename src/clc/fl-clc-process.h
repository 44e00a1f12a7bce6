/* Runs faultline-clc for one request, and remembers the latest replies. Any thread may call it. */
#pragma once

#include "fl-error.h"
#include "fl-program.h"

#include <gio/gio.h>

/* It owns nothing. See fl-clc-protocol.h. */
typedef struct {
  const char *name;
  const char *reply_type; /* Of the answer. */
  const char *const *arguments;
  const char *header;
  const FlSource *source;
  double timeout_seconds;    /* Or 0. */
  GCancellable *cancellable; /* Or NULL. */
} FlClcJob;

/* Returns what fl_clc_ask() does. */
GVariant *fl_clc_process_run (const FlClcJob *job, char **source_error, GError **error);
