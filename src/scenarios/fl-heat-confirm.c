/* Back substitution makes each cell of a line from the next: x[i] = f[i] + m[i] * x[i + 1], where f
 * and m come from the forward pass. The last cell depends on no other. So if that equation holds
 * bit for bit between all neighbours of the device's line, the line is exactly the solution, and
 * the forward pass alone can check it. Pivots are divided out again on the way, which is faster
 * than fetching them from memory. */
#include "fl-heat-confirm.h"

#include "fl-heat-lanes.h"

#include <stdatomic.h>

/* A band of rows passes through the first-level cache in tiles of this many squares. */
#define TILE_SQUARES 32
#define TILE_COLUMNS (TILE_SQUARES * FL_LANES)
#define ROWS_PER_TASK (4 * FL_LANES)

/* A strip's rows lie too far apart for the processor to foresee the next. */
#define ROWS_FETCHED_AHEAD 4
#define CACHE_LINE_BYTES 64
#define INTO_SECOND_LEVEL 2

typedef guint32 LaneBits __attribute__ ((vector_size (sizeof (FlLanes))));

typedef struct {
  FlSweep sweep;
  const FlHeating *heating;
  const float *before;
  const float *after;
  atomic_bool differs;
} Job;

FL_INLINE void
prefetch (const void *start, gsize size_bytes)
{
  for (gsize at = 0; at < size_bytes; at += CACHE_LINE_BYTES)
    __builtin_prefetch ((const char *) start + at, 0, INTO_SECOND_LEVEL);
}

FL_INLINE void
prefetch_cells (const Job *job, gsize first, gsize count)
{
  if (first + count > (gsize) job->sweep.width * job->sweep.height)
    return;
  prefetch (job->before + first, count * sizeof (float));
  prefetch (job->after + first, count * sizeof (float));
  prefetch (job->sweep.links + first, count);
  if (job->heating != NULL)
    prefetch (job->heating->heaters + first, count);
}

FL_INLINE guint32
bits_of (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* What the forward pass knows of each column, at the row that it has reached. */
typedef struct {
  float *links;
  float *pivots;
  float *carried;
} Strip;

/* Returns the bits that are wrong in any cell of the @count from @first on. */
FL_INLINE guint32
confirm_strip_row (const Job *job, Strip strip, gsize first, gsize count, gboolean is_last)
{
  const FlSweep sweep = job->sweep;
  const float *before = job->before + first;
  const float *after = job->after + first;
  guint32 wrong_bits = 0;

#pragma omp simd reduction(| : wrong_bits)
  for (gsize x = 0; x < count; x++) {
    float behind = strip.links[x];
    float ahead = (float) sweep.links[first + x] * sweep.conductance;
    float pivot = 1.0f / (sweep.retention + behind + ahead - behind * behind * strip.pivots[x]);
    float carried = (before[x] + sweep.inflow + behind * strip.carried[x]) * pivot;
    float expected = is_last ? carried : carried + ahead * pivot * after[x + sweep.width];

    wrong_bits |= bits_of (expected) ^ bits_of (after[x]);
    strip.links[x] = ahead;
    strip.pivots[x] = pivot;
    strip.carried[x] = carried;
  }
  return wrong_bits;
}

FL_VECTORISED static void
confirm_columns (gsize begin, gsize end, gpointer data)
{
  Job *job = data;
  const gsize width = job->sweep.width, count = end - begin;
  const gsize last = (job->sweep.height - 1) * width + begin;
  float *scratch = fl_thread_scratch (3 * count * sizeof (float));
  Strip strip = { .links = scratch, .pivots = scratch + count, .carried = scratch + 2 * count };
  guint32 wrong_bits = 0;

  memset (scratch, 0, 3 * count * sizeof (float));
  for (gsize first = begin; first < last && wrong_bits == 0; first += width) {
    prefetch_cells (job, first + ROWS_FETCHED_AHEAD * width, count);
    wrong_bits = confirm_strip_row (job, strip, first, count, FALSE);
  }
  if (wrong_bits != 0 || confirm_strip_row (job, strip, last, count, TRUE) != 0)
    job->differs = TRUE;
}

/* Part of a band of rows. Past the rows' end it holds zeros, which solve to zeros. */
typedef struct {
  FlLanes values[FL_LANES][TILE_SQUARES];
  FlLanes links[FL_LANES][TILE_SQUARES];
  FlLanes after[FL_LANES][TILE_SQUARES];
} Tile;

/* What the forward pass knows of each row of a band, at the column that it has reached. */
typedef struct {
  FlLanes link;
  FlLanes pivot;
  FlLanes carried;
  FlLanes after;
  LaneBits wrong_bits;
} Band;

/* Lanes past the plate's last row repeat that row. */
FL_INLINE void
load_tile (const Job *job, gsize top, int left, int count, Tile *tile)
{
  if (count < TILE_COLUMNS)
    memset (tile, 0, sizeof *tile);
  for (gsize lane = 0; lane < FL_LANES; lane++) {
    gsize y = MIN (top + lane, job->sweep.height - 1);

    fl_sweep_load_row (&job->sweep, job->heating, job->before, y, left, count,
                       (float *) tile->values[lane], (float *) tile->links[lane]);
    memcpy (tile->after[lane], job->after + y * job->sweep.width + left, count * sizeof (float));
  }
}

/* Checks the column that the band has reached, against the device's values in the next. */
FL_INLINE void
check_column (Band *band, const FlLanes *next)
{
  FlLanes expected = band->carried + band->link * band->pivot * *next;

  band->wrong_bits |= (LaneBits) expected ^ (LaneBits) band->after;
}

FL_INLINE void
confirm_square (Band *band, const Tile *tile, gsize square, float retention)
{
  FlLanes values[FL_LANES], links[FL_LANES], after[FL_LANES];

  fl_lanes_transpose (&tile->values[0][square], TILE_SQUARES, values, 1);
  fl_lanes_transpose (&tile->links[0][square], TILE_SQUARES, links, 1);
  fl_lanes_transpose (&tile->after[0][square], TILE_SQUARES, after, 1);
#pragma GCC unroll 8
  for (gsize i = 0; i < FL_LANES; i++) {
    FlLanes behind = band->link;

    check_column (band, &after[i]);
    band->pivot = 1.0f / (retention + behind + links[i] - behind * behind * band->pivot);
    band->carried = (values[i] + behind * band->carried) * band->pivot;
    band->link = links[i];
    band->after = after[i];
  }
}

/* While it computes, the next band comes from memory. */
FL_INLINE gboolean
confirm_band (const Job *job, gsize top, Tile *tile)
{
  const int width = (int) job->sweep.width;
  const gsize square_cells = (gsize) FL_LANES * FL_LANES;
  gsize fetched = (top + FL_LANES) * width;
  Band band = { 0 };
  guint32 wrong_bits = 0;

  for (int left = 0; left < width; left += TILE_COLUMNS) {
    int count = MIN (TILE_COLUMNS, width - left);

    load_tile (job, top, left, count, tile);
    for (gsize square = 0; square * FL_LANES < (gsize) count; square++) {
      prefetch_cells (job, fetched, square_cells);
      fetched += square_cells;
      confirm_square (&band, tile, square, job->sweep.retention);
    }
  }
  check_column (&band, &(FlLanes){ 0 });
  for (gsize lane = 0; lane < FL_LANES; lane++)
    wrong_bits |= band.wrong_bits[lane];
  return wrong_bits == 0;
}

FL_VECTORISED static void
confirm_rows (gsize begin, gsize end, gpointer data)
{
  Job *job = data;
  Tile *tile = fl_thread_scratch (sizeof (Tile));

  for (gsize top = begin; top < end && !job->differs; top += FL_LANES)
    if (!confirm_band (job, top, tile))
      job->differs = TRUE;
}

gboolean
fl_sweep_confirm (const FlSweep *self, const FlHeating *heating, const float *before,
                  const float *after)
{
  Job job = { .sweep = *self, .heating = heating, .before = before, .after = after };

  if (self->along_rows)
    fl_parallel_for (self->height, (gsize) ROWS_PER_TASK, confirm_rows, &job);
  else
    fl_parallel_for (self->width, fl_sweep_choose_strip (self), confirm_columns, &job);
  return !job.differs;
}
