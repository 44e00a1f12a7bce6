/* Opens and copies traces on another thread. The callbacks are called on the main thread. */
#pragma once

#include "fl-trace.h"

/* The caller owns the trace. */
void fl_trace_open_async (const char *path, GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer data);
FlTrace *fl_trace_open_finish (GAsyncResult *result, GError **error);

/* A failure leaves whatever was at @path. */
void fl_trace_copy_async (FlTrace *trace, const char *path, GAsyncReadyCallback callback,
                          gpointer data);
gboolean fl_trace_copy_finish (GAsyncResult *result, GError **error);
