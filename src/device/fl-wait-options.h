/* How long to wait for a driver, whom to tell meanwhile, and where workers may be reused from. It
 * is a plain value that owns nothing: what it points to must outlive whatever it is given to. */
#pragma once

#include <gio/gio.h>

#define FL_DEFAULT_TIMEOUT_SECONDS 20.0

typedef struct _FlWorkerCache FlWorkerCache;

typedef struct {
  double timeout_seconds;
  GCancellable *cancellable; /* May be NULL, like the rest. */

  /* Called on the worker's thread when a request is slow, with a status line such as
   * "Still opening the device"; and with NULL once it has ended. */
  void (*on_slow) (const char *doing, gpointer data);
  gpointer data;

  /* Executors take their workers from here, and not from a new process. See fl-worker-cache.h. */
  FlWorkerCache *cache;
} FlWaitOptions;
