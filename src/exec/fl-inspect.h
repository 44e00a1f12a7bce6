/* Builds a case in a worker, and asks the compiler about its kernels. */
#pragma once

#include "fl-clc.h"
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

FlClcOptions fl_builder_get_clc_options (const FlBuilder *self);

/* Builds the case in a worker of its own, and returns all that can be known of its kernels. */
GPtrArray *fl_inspect_case (const FlCase *work, const FlBuilder *builder, GError **error);

/* An FlInspectFunc for a draft, whose data is an FlBuilder. */
GPtrArray *fl_inspect (const FlDraft *draft, gpointer builder, GError **error);
