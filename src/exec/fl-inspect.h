/* Finds out the signatures of a case's kernels, in all its programs. These wait for a driver and
 * for the parser, so the window calls them from a thread. The caller owns the arrays of
 * FlSignature. */
#pragma once

#include "fl-clc.h"
#include "fl-draft.h"
#include "fl-signature.h"
#include "fl-worker.h"

/* For a case that fl_build_case() has built in @worker. Fails if a struct's layout in the case is
 * not the device's. Typedefs and structs take a second build; without @all_types, they are resolved
 * only as far as it takes to check the case's launches. */
GPtrArray *fl_inspect_kernels (FlWorker *worker, const FlCase *work, gboolean all_types,
                               GError **error);

/* The device that is asked, and how long to wait for it. It owns nothing. */
typedef struct {
  const FlDeviceInfo *device;
  FlWaitOptions wait;
} FlBuilder;

FlClcOptions fl_builder_get_clc_options (const FlBuilder *self);

/* Builds the case in a worker of its own, and returns all that can be known of its kernels. */
GPtrArray *fl_inspect_case (const FlCase *work, const FlBuilder *builder, GError **error);

/* An FlInspectFunc for a draft, whose data is an FlBuilder. */
GPtrArray *fl_inspect (const FlDraft *draft, gpointer builder, GError **error);
