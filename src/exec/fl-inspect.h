/* Builds a case in a worker, and asks the compiler about its kernels. */
#pragma once

#include "fl-draft.h"
#include "fl-signature.h"
#include "fl-worker.h"

/* A source that does not compile is bad input, with the compiler's log as the message. */
gboolean fl_inspect_build (FlWorker *worker, const FlDeviceInfo *device, const FlCase *work,
                           GError **error);

/* After that. Typedefs and structs take a second build, which @all_types asks for even where only
 * pointers have them. */
GPtrArray *fl_inspect_kernels (FlWorker *worker, const FlCase *work, gboolean all_types,
                               GError **error);

typedef struct {
  const FlDeviceInfo *device;
  FlWaitOptions wait;
} FlBuilder;

/* An FlInspectFunc for a draft, whose data is an FlBuilder. */
GPtrArray *fl_inspect (const FlDraft *draft, gpointer builder, GError **error);
