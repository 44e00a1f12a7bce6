/* product = left × right, where right is square. A work-group of TILE × TILE computes one tile of
 * the product, and passes tiles of the factors through local memory.
 *
 * The factors are whole numbers so small that every sum is exact, in any order, fused or not.
 * The host defines TILE, and may define one deliberate mistake. */

#define ARGUMENTS                                                                                  \
  __global const float *left, __global const float *right, __global float *product,                \
      __global uint *stamps, uint width, uint height, uint stamp

#ifdef UNINITIALISED
/* Deliberate mistake: local memory does not begin as zeros. */
#define DECLARE_SUM __local float sums[TILE][TILE]
#define SUM sums[row][column]
#else
#define DECLARE_SUM float sum = 0.0f
#define SUM sum
#endif

#ifdef WRONG_INDEX
/* Deliberate mistake: one product of elements, with the second index transposed. */
#define RESULT (left[y * width + x] * right[x * width + y % width])
#else
#define RESULT SUM
#endif

/* Element (x, y) of a factor that has so many rows; beyond its edges, 0. */
float
load (__global const float *factor, uint x, uint y, uint width, uint rows)
{
  return x < width && y < rows ? factor[y * width + x] : 0;
}

void
leave_stamp (__global uint *stamps, uint stamp, uint width)
{
  if (get_local_id (0) == 0 && get_local_id (1) == 0)
    stamps[get_global_id (1) / TILE * ((width + TILE - 1) / TILE) + get_global_id (0) / TILE] =
        stamp;
}

__kernel void
multiply (ARGUMENTS)
{
  __local float left_tile[TILE][TILE], right_tile[TILE][TILE];
  DECLARE_SUM;
  uint x = get_global_id (0), y = get_global_id (1);
  uint column = get_local_id (0), row = get_local_id (1);

  for (uint k = 0; k < width; k += TILE) {
    left_tile[row][column] = load (left, k + column, y, width, height);
    right_tile[row][column] = load (right, x, k + row, width, width);
    barrier (CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < TILE; i++)
      SUM += left_tile[row][i] * right_tile[i][column];
    barrier (CLK_LOCAL_MEM_FENCE);
  }
  if (x < width && y < height)
    product[y * width + x] = RESULT;
  leave_stamp (stamps, stamp, width);
}

/* Deliberate mistake: tiles are read while others still write them. It is written out again, since
 * a macro would put all the steps of a cell's story on one line. */
__kernel void
multiply_without_barriers (ARGUMENTS)
{
  __local float left_tile[TILE][TILE], right_tile[TILE][TILE];
  DECLARE_SUM;
  uint x = get_global_id (0), y = get_global_id (1);
  uint column = get_local_id (0), row = get_local_id (1);

  for (uint k = 0; k < width; k += TILE) {
    left_tile[row][column] = load (left, k + column, y, width, height);
    right_tile[row][column] = load (right, x, k + row, width, width);
#pragma unroll
    for (uint i = 0; i < TILE; i++)
      SUM += left_tile[row][i] * right_tile[i][column];
  }
  if (x < width && y < height)
    product[y * width + x] = RESULT;
  leave_stamp (stamps, stamp, width);
}
