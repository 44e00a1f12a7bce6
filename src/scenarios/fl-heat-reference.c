#include "fl-heat-reference.h"

#include "fl-parallel.h"

#include <math.h>

/* A float division may be 2.5 ULP off, and one ULP is at most 2⁻²³ of the value. */
#define DIVISION_ERROR (2.5 * 0x1p-23)

/* A line is one long chain of arithmetic, so vectors run across this many lines at once. */
#define LANES 8
#define COLUMNS_PER_TASK 128

typedef float Lanes __attribute__ ((vector_size (LANES * sizeof (float))));
typedef int LaneOrder __attribute__ ((vector_size (LANES * sizeof (int))));

typedef struct {
  FlSweep sweep;
  const float *pivots;
  const FlHeating *heating;
  const float *before;
  float *after;
  int lean;
} Job;

static float
reciprocal (float value, int lean)
{
  double limit = (1.0 + lean * DIVISION_ERROR) / value;
  float rounded = (float) limit;

  if (lean == 0)
    return 1.0f / value;
  return (rounded - limit) * lean < 0 ? nextafterf (rounded, (float) lean * INFINITY) : rounded;
}

static void
eliminate_cell (const Job *job, gsize cell, gsize stride, gboolean first)
{
  const FlSweep *sweep = &job->sweep;
  float behind = first ? 0 : (float) sweep->links[cell - stride] * sweep->conductance;
  float ahead = (float) sweep->links[cell] * sweep->conductance;
  float diagonal = sweep->retention + behind + ahead;

  job->after[cell] = reciprocal (
      first ? diagonal : diagonal - behind * behind * job->after[cell - stride], job->lean);
}

static void
eliminate_lines (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  gsize width = job->sweep.width;

  if (job->sweep.along_rows) {
    for (gsize y = begin; y < end; y++)
      for (gsize x = 0; x < width; x++)
        eliminate_cell (job, y * width + x, 1, x == 0);
  } else {
    for (gsize y = 0; y < job->sweep.height; y++)
      for (gsize x = begin; x < end; x++)
        eliminate_cell (job, y * width + x, width, y == 0);
  }
}

void
fl_sweep_eliminate (const FlSweep *self, int lean, float *pivots)
{
  Job job = { *self, .after = pivots, .lean = lean };

  fl_parallel_for (self->along_rows ? self->height : self->width, COLUMNS_PER_TASK, eliminate_lines,
                   &job);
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

FL_INLINE void
add_flame (const FlFlame *flame, gsize y, int width, float *restrict row)
{
  float dy = (float) y - flame->y;

  if (dy * dy * flame->inverse_squared_radius >= 1)
    return;
  for (int x = 0; x < width; x++) {
    float dx = (float) x - flame->x;
    float share = 1.0f - (dx * dx + dy * dy) * flame->inverse_squared_radius;

    row[x] += share > 0 ? share * flame->power : 0;
  }
}

/* The right-hand side, links and pivots of row @y. Past its end they stay zero. */
FL_INLINE void
load_row (const Job *job, gsize y, float *restrict values, float *restrict links,
          float *restrict pivots)
{
  const int width = (int) job->sweep.width;
  const gsize first = y * width;

  for (int x = 0; x < width; x++) {
    values[x] = job->before[first + x] + job->sweep.inflow;
    links[x] = (float) job->sweep.links[first + x] * job->sweep.conductance;
    pivots[x] = job->pivots[first + x];
  }
  if (job->heating == NULL)
    return;
  for (int x = 0; x < width; x++)
    values[x] += (float) job->heating->heaters[first + x] * job->heating->pulse;
  add_flame (&job->heating->flames[0], y, width, values);
  add_flame (&job->heating->flames[1], y, width, values);
}

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle (a, b, (LaneOrder){ __VA_ARGS__ })
#endif

/* Transposes the square whose rows are @stride vectors apart. Three perfect shuffles do it. */
FL_INLINE void
transpose (const Lanes *from, gsize from_stride, Lanes *to, gsize to_stride)
{
  Lanes now[LANES], next[LANES];

  for (gsize i = 0; i < LANES; i++)
    now[i] = from[i * from_stride];
#pragma GCC unroll 3
  for (int round = 0; round < 3; round++) {
#pragma GCC unroll 4
    for (gsize i = 0; i < LANES / 2; i++) {
      next[2 * i] = SHUFFLE (now[i], now[i + LANES / 2], 0, 8, 1, 9, 2, 10, 3, 11);
      next[2 * i + 1] = SHUFFLE (now[i], now[i + LANES / 2], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    for (gsize i = 0; i < LANES; i++)
      now[i] = next[i];
  }
  for (gsize i = 0; i < LANES; i++)
    to[i * to_stride] = now[i];
}

/* Each array is LANES rows of @squares vectors. The forward pass leaves its squares transposed. */
FL_INLINE void
solve_band (Lanes *values, Lanes *links, const Lanes *pivots, gsize squares)
{
  Lanes carried = { 0 }, behind = { 0 };
  Lanes value[LANES], link[LANES], pivot[LANES];

  for (gsize square = 0; square < squares; square++) {
    transpose (values + square, squares, value, 1);
    transpose (links + square, squares, link, 1);
    transpose (pivots + square, squares, pivot, 1);
    for (gsize i = 0; i < LANES; i++) {
      values[square + i * squares] = carried = (value[i] + behind * carried) * pivot[i];
      links[square + i * squares] = link[i] * pivot[i];
      behind = link[i];
    }
  }
  carried = (Lanes){ 0 };
  for (gsize square = squares; square-- > 0;) {
    for (gsize i = LANES; i-- > 0;)
      value[i] = carried = values[square + i * squares] + links[square + i * squares] * carried;
    transpose (value, 1, values + square, squares);
  }
}

FL_VECTORISED static void
solve_rows (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  const gsize width = job.sweep.width;
  /* An odd count keeps the rows of a square out of each other's cache sets. */
  const gsize squares = ((width + LANES - 1) / LANES) | 1;
  const gsize band = LANES * squares;
  Lanes *scratch = fl_thread_scratch (3 * band * sizeof (Lanes));

  for (gsize top = begin; top < end; top += LANES) {
    for (gsize lane = 0; lane < LANES; lane++) {
      float *rows[3];

      for (gsize i = 0; i < 3; i++) {
        rows[i] = (float *) (scratch + i * band + lane * squares);
        memset (rows[i] + width, 0, (squares * LANES - width) * sizeof (float));
      }
      load_row (&job, MIN (top + lane, end - 1), rows[0], rows[1], rows[2]);
    }
    solve_band (scratch, scratch + band, scratch + 2 * band, squares);
    for (gsize y = top; y < MIN (top + LANES, end); y++)
      memcpy (job.after + y * width, scratch + (y - top) * squares, width * sizeof (float));
  }
}

void
fl_sweep_solve (const FlSweep *self, const float *pivots, const FlHeating *heating,
                const float *before, float *after)
{
  Job job = { *self, pivots, heating, before, after };
  /* Wide strips stream from memory best, so there is about one for each core. */
  gsize strip = ((gsize) self->width / g_get_num_processors () + 15) / 16 * 16;

  if (self->along_rows)
    fl_parallel_for (self->height, (gsize) 4 * LANES, solve_rows, &job);
  else
    fl_parallel_for (self->width, MAX (strip, COLUMNS_PER_TASK), solve_columns, &job);
}
