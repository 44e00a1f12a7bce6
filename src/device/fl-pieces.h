/* Moves a large buffer through a few small blocks, so that no whole copy of it is needed on the
 * way. Each call waits for the worker, and so for all that was asked of it before. */
#pragma once

#include "fl-worker.h"

/* Whether that gains anything. A remote worker is sent pieces in any case. */
gboolean fl_worker_suits_pieces (FlWorker *self, gsize size_bytes);

gboolean fl_worker_write_in_pieces (FlWorker *self, guint buffer, guint64 offset, GBytes *contents,
                                    GError **error);

/* Borrows the piece that begins @at so many bytes. Returns FALSE if no more are wanted. */
typedef gboolean FlPieceFunc (GBytes *piece, gsize at, gpointer data);

gboolean fl_worker_read_in_pieces (FlWorker *self, guint buffer, guint64 offset, gsize size_bytes,
                                   FlPieceFunc *take, gpointer data, GError **error);

/* Returns a reference to @likely if the buffer holds the same from @offset on, and otherwise a new
 * block of that size with what it holds. */
GBytes *fl_worker_read_unless_same (FlWorker *self, guint buffer, guint64 offset, GBytes *likely,
                                    GError **error);
