/* Each work-item writes values to its own elements and reads them back.
 * The host defines ELEMENT and BITS. */

uint
scramble (uint value)
{
  value = (value ^ value >> 16) * 0x85ebca6bu;
  value = (value ^ value >> 13) * 0xc2b2ae35u;
  return value ^ value >> 16;
}

/* The top byte counts through all 256 values and is what the picture shows; the rest is noise. */
ELEMENT
value_for (uint index, uchar shade, uint turn, uint seed)
{
  uint noise = scramble (index ^ scramble (turn + seed));
  uint high = (shade + turn) << 24 | noise >> 8;

#if BITS == 64
  return (ulong) high << 32 | scramble (~noise);
#else
  return (ELEMENT) (high >> (32 - BITS));
#endif
}

/* A report is the number of elements that read back wrong, and the launch's stamp. */
__kernel void
stress_memory (volatile __global ELEMENT *memory, __global const uchar *shades,
               __global uint2 *reports, uint count, uint items, uint rounds, uint idle_period,
               uint staggered, uint first_turn, uint seed, uint stamp)
{
  uint item = get_global_id (0);

  if (item >= items)
    return;
  if (item >= count || (idle_period != 0 && item % idle_period == idle_period - 1)) {
    reports[item] = (uint2) (0, stamp);
    return;
  }

  uint owned = (count - item + items - 1) / items;
  uint first = item + (staggered ? item * 7 % owned : 0) * items;
  uint errors = 0;

  for (uint round = 0; round < rounds; round++) {
    uint turn = first_turn + round;
    uint index = first;

    for (uint i = 0; i < owned; i++) {
      ELEMENT value = value_for (index, shades[index], turn, seed);

      memory[index] = value;
      errors += memory[index] != value;
      index = index + items < count ? index + items : item;
    }
  }
  reports[item] = (uint2) (errors, stamp);
}
