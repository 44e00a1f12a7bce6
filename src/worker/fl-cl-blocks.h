/* The worker's view of the shared pool. */
#pragma once

#include "fl-cl.h"

typedef struct {
  guint64 offset;
  gsize size_bytes;
  void *memory;
  gboolean pin_tried;
} FlSharedBlock;

/* Makes each block writable only while a read is filling it. A driver that scribbles over its
 * host's memory at any other time then crashes the worker, instead of changing the values that are
 * being compared. Call it before the first block is used.
 *
 * This is only for drivers that run on the processor. A card's driver may pin any memory that it
 * is given, and when the protection of pinned memory changes, AMD's stops the process's queues,
 * perhaps for good. */
void fl_shared_blocks_protect (void);

FlSharedBlock *fl_shared_block_get (guint64 offset, gsize size_bytes, FlOutcome *outcome);

/* Does nothing unless blocks are protected. */
gboolean fl_shared_block_set_writable (FlSharedBlock *self, gboolean writable, FlOutcome *outcome);

/* Asks the driver to lock the block's pages, so that transfers need no copy of its own. */
void fl_shared_block_pin (FlSharedBlock *self, cl_context context);
