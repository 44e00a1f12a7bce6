/* Deliberate damage. It stands in for faulty hardware, and runs after the real launches. */

uint
planted_dice (uint value)
{
  value = (value ^ value >> 16) * 0x85ebca6bu;
  value = (value ^ value >> 13) * 0xc2b2ae35u;
  return value ^ value >> 16;
}

/* Damages the first element of cells in a region: region.xy is its corner and region.zw its
 * number of columns and rows. The masks hold an element's low and high words. With a seed, only
 * one cell in eight is hit, and each loses a random part of the flipped bits. */
__kernel void
planted_fault (__global uchar *cells, uint width, uint cell_size, uint element_size, uint4 region,
               uint column_step, uint2 flipped, uint2 stuck, uint2 maybe_flipped, uint seed)
{
  uint id = get_global_id (0);

  if (id >= region.z * region.w)
    return;

  if (seed != 0) {
    uint dice = planted_dice (id ^ seed);

    if (dice % 8 != 0 && id != seed % (region.z * region.w))
      return;
    flipped |= maybe_flipped & (uint2) (planted_dice (dice), planted_dice (~dice));
  }

  size_t cell =
      (size_t) (region.y + id / region.z) * width + region.x + id % region.z * column_step;
  __global uchar *element = cells + cell * cell_size;

  for (uint i = 0; i < element_size; i++) {
    uint shift = 8 * (i % 4);

    element[i] ^= (uchar) ((i < 4 ? flipped.x : flipped.y) >> shift);
    element[i] |= (uchar) ((i < 4 ? stuck.x : stuck.y) >> shift);
  }
}
