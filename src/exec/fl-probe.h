/* Asks a device's compiler about a source, through small kernels that are built with it. Call these
 * on the worker's thread. They only log their failures, since callers can do without an answer. */
#pragma once

#include "fl-worker.h"

#define FL_PROBE_KERNEL "faultline_probe"

/* It owns nothing. */
typedef struct {
  FlWorker *worker;
  const FlProgram *program;
  guint source; /* Its index in the program. */
} FlProbeTarget;

/* Appends @probe to the source, and runs one work-item of its FL_PROBE_KERNEL, whose only argument
 * is a zeroed buffer. Returns that buffer, which the caller owns, or NULL. */
GBytes *fl_probe_run (const FlProbeTarget *target, const char *probe, gsize size_bytes);

/* Returns #undef and #define lines for the macros that the source tests and that only the device's
 * compiler knows, for g_free(). It is NULL, and nothing is built, if there are none. */
char *fl_probe_macros (const FlProbeTarget *target);
