#include "fl-memtest-memory.h"

#include <glib/gi18n.h>

#define MIB ((guint64) 1 << 20)

/* One launch covers a piece, and must be short even on a slow bus. Small pieces also keep clear of
 * the drivers that mishandle buffers past 2 GiB. */
#define DISCRETE_PIECE_BYTES (1024 * MIB)
#define SHARED_PIECE_BYTES (64 * MIB)
#define MIN_PIECE_BYTES MIB

/* Held while the pieces are taken, so that the driver has some memory left for itself. */
#define HEADROOM_BYTES (128 * MIB)

/* A tile is a whole number of the widest vectors. */
#define TILE_MULTIPLE_WORDS 16

/* Some drivers grant any size, and refuse only when the buffer is first used. */
static gboolean
take (FlMemtest *self, guint buffer, const char *name, guint64 size_bytes, GError **error)
{
  static const guint8 zeros[128];

  fl_worker_allocate (self->source.worker, buffer, name, size_bytes);
  fl_worker_fill (self->source.worker, buffer, zeros, MIN (size_bytes & -size_bytes, sizeof zeros));
  if (fl_worker_finish (self->source.worker, error))
    return TRUE;
  fl_worker_release (self->source.worker, buffer);
  fl_worker_finish (self->source.worker, NULL);
  return FALSE;
}

static gboolean
is_refusal (const GError *error)
{
  return g_error_matches (error, FL_ERROR, FL_ERROR_MEMORY) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_DRIVER);
}

static void
take_headroom (FlMemtest *self)
{
  g_autoptr (GError) error = NULL;

  if (!take (self, FL_MEMTEST_HEADROOM, "headroom", HEADROOM_BYTES, &error))
    g_debug ("Memory test: going on without headroom for the driver: %s", error->message);
}

static gboolean
take_pieces (FlMemtest *self, guint64 piece_bytes, GError **error)
{
  FlMemtestReport *report = &self->report;

  while (report->total_bytes < self->vram->wanted_bytes) {
    guint64 size_bytes = MIN (piece_bytes, self->vram->wanted_bytes - report->total_bytes);
    FlPiece piece = { report->total_bytes / sizeof (guint32), size_bytes / sizeof (guint32) };
    g_autofree char *name = g_strdup_printf ("piece %u", self->pieces->len);
    g_autoptr (GError) cause = NULL;

    if (take (self, FL_MEMTEST_PIECES + self->pieces->len, name, size_bytes, &cause)) {
      g_array_append_val (self->pieces, piece);
      report->total_bytes += size_bytes;
      continue;
    }
    g_debug ("Memory test: a piece of %" G_GUINT64_FORMAT " bytes was refused: %s", size_bytes,
             cause->message);
    piece_bytes = size_bytes / 2 / FL_VRAM_GRANULE_BYTES * FL_VRAM_GRANULE_BYTES;
    if (!is_refusal (cause) || (piece_bytes < MIN_PIECE_BYTES && self->pieces->len == 0)) {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
    if (piece_bytes < MIN_PIECE_BYTES)
      break;
  }
  return self->pieces->len > 0 ||
         fl_fail (error, FL_ERROR_MEMORY, _ ("There is too little free memory to test."));
}

gboolean
fl_memtest_allocate (FlMemtest *self, GError **error)
{
  const FlDeviceInfo *device = self->source.device;
  guint64 piece_bytes = device->shares_host_memory ? SHARED_PIECE_BYTES : DISCRETE_PIECE_BYTES;
  guint64 tile_multiple = FL_MAP_TILES * TILE_MULTIPLE_WORDS;

  while (piece_bytes > MAX (device->max_buffer_bytes, MIN_PIECE_BYTES))
    piece_bytes /= 2;
  for (guint i = 0; i < FL_MEMTEST_FLIGHTS; i++)
    if (!take (self, FL_MEMTEST_COUNTERS + i, "counters", FL_COUNTERS_BYTES, error) ||
        !take (self, FL_MEMTEST_RECORDS + i, "records", FL_RECORDS_BYTES, error))
      return FALSE;
  if (!device->shares_host_memory)
    take_headroom (self);
  if (!take_pieces (self, piece_bytes, error))
    return FALSE;
  fl_worker_release (self->source.worker, FL_MEMTEST_HEADROOM);

  self->tile_words = (self->report.total_bytes / sizeof (guint32) + tile_multiple - 1) /
                     tile_multiple * TILE_MULTIPLE_WORDS;
  self->report.tile_bytes = self->tile_words * sizeof (guint32);
  /* Larger cards are faster, so an eighth of the memory takes some milliseconds on any. */
  self->visits_per_frame = device->shares_host_memory
                               ? 2
                               : CLAMP (device->memory_bytes / 8 / piece_bytes, 1, FL_MAX_VISITS);
  g_debug ("Memory test: %" G_GUINT64_FORMAT " bytes in %u pieces, %u a frame",
           self->report.total_bytes, self->pieces->len, self->visits_per_frame);
  return TRUE;
}
