/* The worker's view of the shared pool.
 *
 * A block is writable only while a read is filling it. A driver that scribbles over its host's
 * memory at any other time crashes the worker instead of changing the values that are being
 * compared. */
#pragma once

#include "fl-cl.h"

typedef struct {
  guint64 offset;
  gsize size_bytes;
  void *memory;
  gboolean pin_tried;
} FlSharedBlock;

FlSharedBlock *fl_shared_block_get (guint64 offset, gsize size_bytes, FlOutcome *outcome);
gboolean fl_shared_block_set_writable (FlSharedBlock *self, gboolean writable, FlOutcome *outcome);

/* Asks the driver to lock the block's pages, so that transfers need no copy of its own. */
void fl_shared_block_pin (FlSharedBlock *self, cl_context context);
