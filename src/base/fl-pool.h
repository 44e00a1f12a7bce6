/* Large blocks that are used again and again, so that a running frame loop maps no new memory.
 *
 * A block is a GBytes, and returns to its pool with its last reference, from any thread. A shared
 * pool keeps its blocks in one memory file, which a worker maps too. */
#pragma once

#include "fl-error.h"

typedef struct _FlPool FlPool;

FlPool *fl_pool_new (void);

/* The first @header_bytes of the file belong to no block. */
FlPool *fl_pool_new_shared (gsize header_bytes, GError **error);

/* Blocks outlive this call. */
void fl_pool_close (FlPool *self);

/* The block holds whatever it held last; the taker fills it before handing it on. Only a shared
 * pool can fail. */
GBytes *fl_pool_take (FlPool *self, gsize size_bytes, GError **error);

/* Waits while taking a block of that size would make more than @most_blocks of them, since another
 * thread may be about to return one. Returns FALSE if none came in time. */
gboolean fl_pool_wait_for_room (FlPool *self, gsize size_bytes, guint most_blocks,
                                gint64 timeout_us);

int fl_pool_get_fd (FlPool *self);

/* Where in the file a block lies. FALSE for bytes from anywhere else. */
gboolean fl_pool_find (FlPool *self, GBytes *block, guint64 *offset);

/* All the memory that the pool has mapped. */
gsize fl_pool_get_size (FlPool *self);

static inline void *
fl_block_data (GBytes *block)
{
  return (void *) g_bytes_get_data (block, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPool, fl_pool_close)
