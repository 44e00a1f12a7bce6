#include "fl-pieces.h"

#include "fl-bytes.h"

/* Every size of pixel divides it. */
#define PIECE_BYTES ((gsize) 12 << 20)
#define LEAST_PIECES 2

gboolean
fl_worker_suits_pieces (FlWorker *self, gsize size_bytes)
{
  return size_bytes > LEAST_PIECES * PIECE_BYTES && fl_worker_get_device (self)->remote == NULL;
}

/* The worker sends one piece on while the next is copied. */
gboolean
fl_worker_write_in_pieces (FlWorker *self, guint buffer, guint64 offset, GBytes *contents,
                           GError **error)
{
  gsize size_bytes = g_bytes_get_size (contents);
  guint64 ticket = 0;

  for (gsize at = 0; at < size_bytes; at += PIECE_BYTES) {
    gsize length = MIN (size_bytes - at, PIECE_BYTES);
    g_autoptr (GBytes) piece = fl_pool_take (fl_worker_get_pool (self), length, error);
    guint64 earlier = ticket;

    if (piece == NULL)
      return FALSE;
    fl_memory_copy (fl_block_data (piece), (const guint8 *) fl_block_data (contents) + at, length);
    if (!fl_worker_write (self, buffer, offset + at, piece, error))
      return FALSE;
    ticket = fl_worker_submit (self);
    if (!fl_worker_wait (self, earlier, error))
      return FALSE;
  }
  return fl_worker_finish (self, error);
}

/* The worker reads the next piece while one is taken. */
gboolean
fl_worker_read_in_pieces (FlWorker *self, guint buffer, guint64 offset, gsize size_bytes,
                          FlPieceFunc *take, gpointer data, GError **error)
{
  g_autoptr (GBytes) next =
      fl_worker_read (self, buffer, offset, MIN (size_bytes, PIECE_BYTES), error);

  for (gsize at = 0; next != NULL; at += PIECE_BYTES) {
    g_autoptr (GBytes) piece = g_steal_pointer (&next);
    guint64 ticket = fl_worker_submit (self);
    gsize end = at + g_bytes_get_size (piece);

    if (end < size_bytes) {
      next =
          fl_worker_read (self, buffer, offset + end, MIN (size_bytes - end, PIECE_BYTES), error);
      if (next == NULL)
        return FALSE;
    }
    if (!fl_worker_wait (self, ticket, error))
      return FALSE;
    if (!take (piece, at, data) || end == size_bytes)
      return fl_worker_finish (self, error);
  }
  return FALSE;
}

typedef struct {
  const guint8 *likely;
  GBytes *piece; /* The first that differs, or NULL. */
  gsize at;
} Comparison;

static gboolean
compare_piece (GBytes *piece, gsize at, gpointer data)
{
  Comparison *self = data;

  if (fl_memory_equal (fl_block_data (piece), self->likely + at, g_bytes_get_size (piece)))
    return TRUE;
  self->piece = g_bytes_ref (piece);
  self->at = at;
  return FALSE;
}

GBytes *
fl_worker_read_unless_same (FlWorker *self, guint buffer, guint64 offset, GBytes *likely,
                            GError **error)
{
  gsize size_bytes = g_bytes_get_size (likely);
  Comparison comparison = { .likely = fl_block_data (likely) };
  gboolean has_read = fl_worker_read_in_pieces (self, buffer, offset, size_bytes, compare_piece,
                                                &comparison, error);
  g_autoptr (GBytes) piece = comparison.piece;
  g_autoptr (GBytes) whole = NULL;

  if (!has_read)
    return NULL;
  if (piece == NULL)
    return g_bytes_ref (likely);
  whole = fl_worker_read (self, buffer, offset, size_bytes, error);
  if (whole == NULL || !fl_worker_finish (self, error))
    return NULL;
  /* The transfer itself may have gone wrong, and a second one must not hide that. */
  fl_memory_copy ((guint8 *) fl_block_data (whole) + comparison.at, fl_block_data (piece),
                  g_bytes_get_size (piece));
  return g_steal_pointer (&whole);
}
