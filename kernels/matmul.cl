/* product = left × right, where right is square. A work-group of TILE × TILE computes one tile of
 * the product, and passes tiles of the factors through local memory.
 *
 * The factors are whole numbers so small that every sum is exact, in any order, fused or not.
 * The host defines TILE, and may define one deliberate mistake. */

#define ARGUMENTS                                                                                  \
  __global const float *left, __global const float *right, __global float *product,                \
      __global uint *stamps, uint width, uint height, uint stamp

#define WAIT barrier (CLK_LOCAL_MEM_FENCE)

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

#define MULTIPLY(wait)                                                                             \
  __local float left_tile[TILE][TILE], right_tile[TILE][TILE];                                     \
  DECLARE_SUM;                                                                                     \
  uint x = get_global_id (0), y = get_global_id (1);                                               \
  uint column = get_local_id (0), row = get_local_id (1);                                          \
                                                                                                   \
  for (uint k = 0; k < width; k += TILE) {                                                         \
    left_tile[row][column] = y < height && k + column < width ? left[y * width + k + column] : 0;  \
    right_tile[row][column] = x < width && k + row < width ? right[(k + row) * width + x] : 0;     \
    wait;                                                                                          \
    _Pragma ("unroll") for (uint i = 0; i < TILE; i++) SUM +=                                      \
        left_tile[row][i] * right_tile[i][column];                                                 \
    wait;                                                                                          \
  }                                                                                                \
  if (x < width && y < height)                                                                     \
    product[y * width + x] = RESULT;                                                               \
  if (column == 0 && row == 0)                                                                     \
  stamps[y / TILE * ((width + TILE - 1) / TILE) + x / TILE] = stamp

__kernel void
multiply (ARGUMENTS)
{
  MULTIPLY (WAIT);
}

/* Deliberate mistake: tiles are read while others still write them. */
__kernel void
multiply_without_barriers (ARGUMENTS)
{
  MULTIPLY ((void) 0);
}
