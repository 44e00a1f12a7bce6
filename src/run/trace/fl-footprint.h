/* What a launch does with one of its buffers, found by running it on the CPU with other contents.
 * Recorded contents cannot tell that: they show no reads, and another command may have had a part
 * in their changes. This waits for workers; any thread may call it. */
#pragma once

#include "fl-trace-cases.h"

typedef struct {
  gboolean reads;  /* Some result depends on the bytes in question. */
  guint8 *written; /* For each byte of the buffer, whether it is in question and is written. */
  gsize n_written;
} FlFootprint;

/* @work is the case of @launch, perhaps with other sizes. @mask has a byte for each of the
 * buffer's, which says whether that is in question; NULL stands for all. Returns FALSE if it cannot
 * be told.
 * @footprint begins as zeros, and the caller clears it in any case. */
gboolean fl_footprint_measure (FlTraceCases *cases, const FlTraceLaunch *launch, const FlCase *work,
                               guint buffer, const guint8 *mask, FlFootprint *footprint);
void fl_footprint_clear (FlFootprint *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlFootprint, fl_footprint_clear)
