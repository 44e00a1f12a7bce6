#include "fl-heat-reference.h"

#include "fl-heat-lanes.h"

#include <math.h>

/* A float division may be 2.5 ULP off, and one ULP is at most 2⁻²³ of the value. Rounding the
 * bounds outwards also admits the 3 ULP of the embedded profile. */
#define DIVISION_ERROR (2.5 * 0x1p-23)

/* More rows of a plate whose width is a power of two would not fit in one set of the cache. */
#define ROWS_ELIMINATED_TOGETHER 4

typedef struct {
  FlSweep sweep;
  const float *pivots;
  const FlHeating *heating;
  const float *before;
  float *after;
  int lean;
} Job;

FL_INLINE float
reciprocal (float value, int lean)
{
  double limit = (1.0 + lean * DIVISION_ERROR) / value;
  float rounded = (float) limit;

  if (lean == 0)
    return 1.0f / value;
  return (rounded - limit) * lean < 0 ? nextafterf (rounded, (float) lean * INFINITY) : rounded;
}

/* The lines advance together, so that one's division need not wait for another's. Their first cells
 * are @across apart, and the cells of each are @along apart. */
FL_INLINE void
eliminate_together (const Job *job, gsize first, gsize n_lines, gsize across, gsize length,
                    gsize along, int lean)
{
  const FlSweep sweep = job->sweep;
  const guint8 *restrict links = sweep.links + first;
  float *restrict pivots = job->after + first;

  for (gsize line = 0; line < n_lines; line++) {
    float ahead = (float) links[line * across] * sweep.conductance;

    pivots[line * across] = reciprocal (sweep.retention + ahead, lean);
  }
  for (gsize i = 1; i < length; i++)
    for (gsize line = 0; line < n_lines; line++) {
      gsize cell = i * along + line * across;
      float behind = (float) links[cell - along] * sweep.conductance;
      float ahead = (float) links[cell] * sweep.conductance;

      pivots[cell] = reciprocal (
          sweep.retention + behind + ahead - behind * behind * pivots[cell - along], lean);
    }
}

FL_INLINE void
eliminate_leaning (const Job *job, gsize begin, gsize end, int lean)
{
  gsize width = job->sweep.width;

  if (job->sweep.along_rows)
    eliminate_together (job, begin * width, end - begin, width, width, 1, lean);
  else
    eliminate_together (job, begin, end - begin, 1, job->sweep.height, width, lean);
}

/* With a constant lean of 0, the compiler drops all but the division. */
FL_VECTORISED static void
eliminate_lines (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;

  if (job->lean == 0)
    eliminate_leaning (job, begin, end, 0);
  else
    eliminate_leaning (job, begin, end, job->lean);
}

void
fl_sweep_eliminate (const FlSweep *self, int lean, float *pivots)
{
  Job job = { *self, .after = pivots, .lean = lean };

  if (self->along_rows)
    fl_parallel_for (self->height, ROWS_ELIMINATED_TOGETHER, eliminate_lines, &job);
  else
    fl_parallel_for (self->width, fl_sweep_choose_strip (self), eliminate_lines, &job);
}

FL_VECTORISED static void
solve_columns (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  const gsize width = job.sweep.width;
  const float conductance = job.sweep.conductance;

  for (gsize x = begin; x < end; x++)
    job.after[x] = (job.before[x] + job.sweep.inflow) * job.pivots[x];

  for (gsize row = width; row < job.sweep.height * width; row += width) {
    const guint8 *restrict links = job.sweep.links + row - width;
    const float *restrict above = job.after + row - width;
    float *restrict here = job.after + row;

#pragma omp simd
    for (gsize x = begin; x < end; x++)
      here[x] =
          (job.before[row + x] + job.sweep.inflow + (float) links[x] * conductance * above[x]) *
          job.pivots[row + x];
  }

  for (gsize y = job.sweep.height - 1; y-- > 0;) {
    const guint8 *restrict links = job.sweep.links + y * width;
    const float *restrict below = job.after + (y + 1) * width;
    float *restrict here = job.after + y * width;

#pragma omp simd
    for (gsize x = begin; x < end; x++)
      here[x] += (float) links[x] * conductance * job.pivots[y * width + x] * below[x];
  }
}

/* Each array is FL_LANES rows of @squares vectors. The forward pass leaves its squares transposed.
 */
FL_INLINE void
solve_band (FlLanes *values, FlLanes *links, const FlLanes *pivots, gsize squares)
{
  FlLanes carried = { 0 }, behind = { 0 };
  FlLanes value[FL_LANES], link[FL_LANES], pivot[FL_LANES];

  for (gsize square = 0; square < squares; square++) {
    fl_lanes_transpose (values + square, squares, value, 1);
    fl_lanes_transpose (links + square, squares, link, 1);
    fl_lanes_transpose (pivots + square, squares, pivot, 1);
    for (gsize i = 0; i < FL_LANES; i++) {
      values[square + i * squares] = carried = (value[i] + behind * carried) * pivot[i];
      links[square + i * squares] = link[i] * pivot[i];
      behind = link[i];
    }
  }
  carried = (FlLanes){ 0 };
  for (gsize square = squares; square-- > 0;) {
    for (gsize i = FL_LANES; i-- > 0;)
      value[i] = carried = values[square + i * squares] + links[square + i * squares] * carried;
    fl_lanes_transpose (value, 1, values + square, squares);
  }
}

FL_VECTORISED static void
solve_rows (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  const gsize width = job.sweep.width;
  /* An odd count keeps the rows of a square out of each other's cache sets. */
  const gsize squares = ((width + FL_LANES - 1) / FL_LANES) | 1;
  const gsize band = FL_LANES * squares;
  FlLanes *scratch = fl_thread_scratch (3 * band * sizeof (FlLanes));

  for (gsize top = begin; top < end; top += FL_LANES) {
    for (gsize lane = 0; lane < FL_LANES; lane++) {
      gsize y = MIN (top + lane, end - 1);
      float *rows[3];

      for (gsize i = 0; i < 3; i++) {
        rows[i] = (float *) (scratch + i * band + lane * squares);
        memset (rows[i] + width, 0, (squares * FL_LANES - width) * sizeof (float));
      }
      fl_sweep_load_row (&job.sweep, job.heating, job.before, y, 0, (int) width, rows[0], rows[1]);
      memcpy (rows[2], job.pivots + y * width, width * sizeof (float));
    }
    solve_band (scratch, scratch + band, scratch + 2 * band, squares);
    for (gsize y = top; y < MIN (top + FL_LANES, end); y++)
      memcpy (job.after + y * width, scratch + (y - top) * squares, width * sizeof (float));
  }
}

void
fl_sweep_solve (const FlSweep *self, const float *pivots, const FlHeating *heating,
                const float *before, float *after)
{
  Job job = { *self, pivots, heating, before, after };

  if (self->along_rows)
    fl_parallel_for (self->height, (gsize) 4 * FL_LANES, solve_rows, &job);
  else
    fl_parallel_for (self->width, fl_sweep_choose_strip (self), solve_columns, &job);
}
