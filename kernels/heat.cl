/* Heat conduction by alternating implicit sweeps: one work-item solves one line's tridiagonal
 * system by the Thomas algorithm.
 *
 * A link is the conductance from a cell to the next in its line, in units of `conductance`; zero
 * is an insulating gap. The host defines GROUP, the work-group size, and may define DEVICE_PIVOTS
 * and TILED. Without DEVICE_PIVOTS there is no division, so every device must give the same bits.
 */
#pragma OPENCL FP_CONTRACT OFF

#define CHUNK 16

#ifdef DEVICE_PIVOTS
#define PIVOTS __global float *restrict
#else
#define PIVOTS __global const float *restrict
#endif

/* Pivots are stored as reciprocals. */
void
eliminate (PIVOTS pivots, __global const uchar *links, uint first, uint stride, uint length,
           float conductance, float retention)
{
#ifdef DEVICE_PIVOTS
  float behind = 0.0f, pivot = 0.0f;

  for (uint i = 0, cell = first; i < length; i++, cell += stride) {
    float ahead = links[cell] * conductance;

    pivot = 1.0f / (retention + behind + ahead - behind * behind * pivot);
    pivots[cell] = pivot;
    behind = ahead;
  }
#endif
}

/* A flame is its centre, the reciprocal of its squared radius, and its power. */
float
warmth (float4 flame, float x, float y)
{
  float dx = x - flame.x, dy = y - flame.y;
  float share = 1.0f - (dx * dx + dy * dy) * flame.z;

  return share > 0.0f ? share * flame.w : 0.0f;
}

#define HEATED(cell, x, y)                                                                         \
  (before[cell] + inflow + heaters[cell] * pulse + warmth (torch, x, y) + warmth (brush, x, y))

#ifndef TILED

__kernel void
sweep_rows (__global const float *restrict before, __global float *restrict after,
            __global const uchar *restrict links, PIVOTS pivots, __global uint *stamps, uint width,
            uint height, float conductance, float retention, float inflow, uint stamp,
            __global const uchar *restrict heaters, float pulse, float4 torch, float4 brush)
{
  uint y = get_global_id (0);

  if (y >= height)
    return;

  uint first = y * width;
  float carried = 0.0f, behind = 0.0f;

  eliminate (pivots, links, first, 1, width, conductance, retention);
  for (uint x = 0; x < width; x++) {
    uint cell = first + x;

    carried = (HEATED (cell, x, y) + behind * carried) * pivots[cell];
    after[cell] = carried;
    behind = links[cell] * conductance;
  }
  carried = 0.0f;
  for (uint cell = first + width; cell-- > first;) {
    carried = after[cell] + links[cell] * conductance * pivots[cell] * carried;
    after[cell] = carried;
  }
  stamps[y] = stamp;
}

/* A processor runs a group's work-items one after another between barriers. With one after each
 * row, it streams along the row instead of striding down each column. */
__kernel void
sweep_columns (__global const float *restrict before, __global float *restrict after,
               __global const uchar *restrict links, PIVOTS pivots, __global uint *stamps,
               uint width, uint height, float conductance, float retention, float inflow,
               uint stamp)
{
  size_t x = get_global_id (0);

  if (x < width) {
    eliminate (pivots, links, x, width, height, conductance, retention);
    after[x] = (before[x] + inflow) * pivots[x];
  }
  for (size_t row = width; row < (size_t) width * height; row += width) {
    barrier (CLK_LOCAL_MEM_FENCE);
    if (x < width)
      after[row + x] = (before[row + x] + inflow +
                        links[row - width + x] * conductance * after[row - width + x]) *
                       pivots[row + x];
  }
  for (size_t row = (size_t) width * (height - 1); row > 0; row -= width) {
    size_t cell = row - width + x;

    barrier (CLK_LOCAL_MEM_FENCE);
    if (x < width)
      after[cell] += links[cell] * conductance * pivots[cell] * after[cell + width];
  }
  if (x < width)
    stamps[x] = stamp;
}

#else

/* Neighbouring work-items own rows that lie far apart in memory. So that a GPU's accesses
 * coalesce, the group moves square tiles through local memory, each item carrying one column. */
__kernel void
sweep_rows (__global const float *restrict before, __global float *restrict after,
            __global const uchar *restrict links, PIVOTS pivots, __global uint *stamps, uint width,
            uint height, float conductance, float retention, float inflow, uint stamp,
            __global const uchar *restrict heaters, float pulse, float4 torch, float4 brush)
{
  __local float values[GROUP][GROUP + 1], ahead[GROUP][GROUP + 1], pivot[GROUP][GROUP + 1];
  uint lane = get_local_id (0), top = get_group_id (0) * GROUP;
  uint tiles = (width + GROUP - 1) / GROUP;
  float carried = 0.0f, behind = 0.0f;

  if (top + lane < height)
    eliminate (pivots, links, (top + lane) * width, 1, width, conductance, retention);
  barrier (CLK_GLOBAL_MEM_FENCE);

  for (uint pass = 0; pass < 2 * tiles; pass++) {
    bool forward = pass < tiles;
    uint left = (forward ? pass : 2 * tiles - 1 - pass) * GROUP;
    uint columns = min ((uint) GROUP, width - left), x = left + lane;

    if (x < width && forward) {
#pragma unroll
      for (uint row = 0; row < GROUP; row++) {
        uint y = min (top + row, height - 1), cell = y * width + x;

        values[row][lane] = HEATED (cell, x, y);
        ahead[row][lane] = links[cell] * conductance;
        pivot[row][lane] = pivots[cell];
      }
    } else if (x < width) {
#pragma unroll
      for (uint row = 0; row < GROUP; row++) {
        uint cell = min (top + row, height - 1) * width + x;

        values[row][lane] = after[cell];
        ahead[row][lane] = links[cell] * conductance * pivots[cell];
      }
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    if (pass == tiles)
      carried = 0.0f;
    if (forward) {
#pragma unroll 8
      for (uint i = 0; i < columns; i++) {
        values[lane][i] = carried = (values[lane][i] + behind * carried) * pivot[lane][i];
        behind = ahead[lane][i];
      }
    } else {
#pragma unroll 8
      for (uint i = columns; i-- > 0;)
        values[lane][i] = carried = values[lane][i] + ahead[lane][i] * carried;
    }
    barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint row = 0; row < GROUP; row++)
      if (x < width && top + row < height)
        after[(top + row) * width + x] = values[row][lane];
  }
  if (top + lane < height)
    stamps[top + lane] = stamp;
}

/* A chunk's loads are issued together, ahead of the chain of arithmetic that waits for them. */
__kernel void
sweep_columns (__global const float *restrict before, __global float *restrict after,
               __global const uchar *restrict links, PIVOTS pivots, __global uint *stamps,
               uint width, uint height, float conductance, float retention, float inflow,
               uint stamp)
{
  uint x = get_global_id (0);

  if (x >= width)
    return;

  uint chunks = (height + CHUNK - 1) / CHUNK;
  float carried = 0.0f, behind = 0.0f;
  float values[CHUNK], ahead[CHUNK], pivot[CHUNK];

  eliminate (pivots, links, x, width, height, conductance, retention);
  for (uint top = 0; top < height; top += CHUNK) {
#pragma unroll
    for (uint i = 0; i < CHUNK; i++) {
      uint cell = min (top + i, height - 1) * width + x;

      values[i] = before[cell] + inflow;
      ahead[i] = links[cell] * conductance;
      pivot[i] = pivots[cell];
    }
#pragma unroll
    for (uint i = 0; i < CHUNK; i++)
      if (top + i < height) {
        after[(top + i) * width + x] = carried = (values[i] + behind * carried) * pivot[i];
        behind = ahead[i];
      }
  }
  carried = 0.0f;
  while (chunks-- > 0) {
    uint top = chunks * CHUNK;

#pragma unroll
    for (uint i = 0; i < CHUNK; i++) {
      uint cell = min (top + i, height - 1) * width + x;

      values[i] = after[cell];
      ahead[i] = links[cell] * conductance * pivots[cell];
    }
#pragma unroll
    for (int i = CHUNK - 1; i >= 0; i--)
      if (top + i < height)
        after[(top + i) * width + x] = carried = values[i] + ahead[i] * carried;
  }
  stamps[x] = stamp;
}

#endif
