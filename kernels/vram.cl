/* The whole-card memory test. A launch covers a range of one piece of memory, which is always a
 * whole number of work-groups.
 *
 * The host defines LANES (4 or 16), RUN (vectors for each work-item, a multiple of BATCH), GROUP,
 * SLOTS (error records kept for each tile), and CONTIGUOUS for a processor.
 */
#define BATCH 4

/* As in fl-memtest-state.h. */
#define PROOF_LINES 16
#define PROOF_LINE_WORDS 32

#if LANES == 4
typedef uint4 Words;
#define LANE_NUMBERS (uint4) (0, 1, 2, 3)
#define SPILL vstore4
#else
typedef uint16 Words;
#define LANE_NUMBERS (uint16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SPILL vstore16
#endif

enum {
  CONSTANT,
  ADDRESS,
  RANDOM,
  WALKING,
  MODULO
};

/* A pattern is its kind, an offset to each word's index, and a key. */
Words
pattern_at (uint4 pattern, uint vector)
{
  Words index = vector * LANES + pattern.y + LANE_NUMBERS;

  switch (pattern.x) {
  case ADDRESS:
    return index ^ pattern.z;
  case RANDOM:
    index = index * 0x9e3779b1u + pattern.z;
    index = (index ^ index >> 15) * 0x85ebca6bu;
    return index ^ index >> 13;
  case WALKING:
    return (Words) (1) << (index & 31) ^ pattern.z;
  case MODULO:
    return select ((Words) (~pattern.z), (Words) (pattern.z), index % 20 == 0);
  default:
    return pattern.z;
  }
}

/* A processor streams best through one long run; a GPU's neighbouring work-items should touch
 * neighbouring vectors. Backwards, the groups take the range from its end. */
uint
first_vector (uint start, uint backwards)
{
  uint group = backwards ? get_num_groups (0) - 1 - get_group_id (0) : get_group_id (0);

#ifdef CONTIGUOUS
#define STRIDE 1
  return start + (group * GROUP + get_local_id (0)) * RUN;
#else
#define STRIDE GROUP
  return start + group * GROUP * RUN + get_local_id (0);
#endif
}

__kernel void
write_pattern (__global Words *memory, uint start, uint backwards, uint4 pattern)
{
  uint first = first_vector (start, backwards);

  for (uint i = 0; i < RUN; i++)
    memory[first + i * STRIDE] = pattern_at (pattern, first + i * STRIDE);
}

/* The canary: an error that the checker must find. */
__kernel void
flip_bits (__global uint *memory, uint word, uint bits)
{
  memory[word] ^= bits;
}

/* Adds to a tile's counter, and returns its first free slot. The compiler for Radeons before GCN
 * has no global atomic that returns a value, so there two work-items may get the same slot. Each
 * then fills all later slots too, so that none that is counted stays empty. */
uint
count_errors (volatile __global uint *counter, uint wrong)
{
#ifdef __R600__
  uint slot = *counter;

  atomic_add (counter, wrong);
  return slot;
#else
  return atomic_add (counter, wrong);
#endif
}

/* A place is the piece's number, its first tile's counter, that tile's words in earlier pieces,
 * and the words in a tile. A record is piece, word, expected, actual and a second read. A vector
 * costs one atomic, so even memory that is wrong everywhere is checked quickly. */
void
report (__global Words *memory, uint vector, Words actual, Words expected, uint4 place,
        __global uint *counters, __global uint *records)
{
  uint got[LANES], wanted[LANES], wrong = 0;

  SPILL (actual, 0, got);
  SPILL (expected, 0, wanted);
  for (uint lane = 0; lane < LANES; lane++)
    wrong += got[lane] != wanted[lane];
  if (wrong == 0)
    return;

  uint tile = place.y + (place.z + vector * LANES) / place.w;
  uint slot = count_errors (&counters[tile], wrong);

  for (uint lane = 0; lane < LANES && slot < SLOTS; lane++) {
    if (got[lane] == wanted[lane])
      continue;

    __global uint *record = records + 5 * (tile * SLOTS + slot++);
    uint word = vector * LANES + lane;

    record[0] = place.x;
    record[1] = word;
    record[2] = wanted[lane];
    record[3] = got[lane];
    record[4] = ((volatile __global uint *) memory)[word];
  }
#ifdef __R600__
  for (uint i = 5 * (tile * SLOTS + slot); i < 5 * (tile + 1) * SLOTS; i++)
    records[i] = records[i - 5];
#endif
}

/* Each group adds the stamp to the launch's proof, so that the host can tell that all ran. Atomics
 * on one address would slow a fast card down, so the proof has a word in each of several lines. */
#define CHECK(load, rewrite)                                                                       \
  uint first = first_vector (start, backwards);                                                    \
                                                                                                   \
  for (uint done = 0; done < RUN; done += BATCH, first += BATCH * STRIDE) {                        \
    Words a = load (first), b = load (first + STRIDE);                                             \
    Words c = load (first + 2 * STRIDE), d = load (first + 3 * STRIDE);                            \
    Words flipped = (a ^ pattern_at (pattern, first)) |                                            \
                    (b ^ pattern_at (pattern, first + STRIDE)) |                                   \
                    (c ^ pattern_at (pattern, first + 2 * STRIDE)) |                               \
                    (d ^ pattern_at (pattern, first + 3 * STRIDE));                                \
                                                                                                   \
    if (any (flipped != 0))                                                                        \
      for (uint i = 0; i < BATCH; i++)                                                             \
        report (memory, first + i * STRIDE,                                                        \
                i == 0   ? a                                                                       \
                : i == 1 ? b                                                                       \
                : i == 2 ? c                                                                       \
                         : d,                                                                      \
                pattern_at (pattern, first + i * STRIDE), place, counters, records);               \
    for (uint i = 0; i < BATCH; i++)                                                               \
      rewrite;                                                                                     \
  }                                                                                                \
  if (get_local_id (0) == GROUP - 1)                                                               \
  atomic_add (&counters[proof + get_group_id (0) % PROOF_LINES * PROOF_LINE_WORDS], stamp)

#define ALL_WORDS(vector) memory[vector]

__kernel void
check_pattern (__global Words *memory, uint start, uint backwards, uint4 pattern, uint4 place,
               __global uint *counters, __global uint *records, uint proof, uint stamp)
{
  CHECK (ALL_WORDS, (void) 0);
}

__kernel void
check_and_rewrite (__global Words *memory, uint start, uint backwards, uint4 pattern, uint4 place,
                   __global uint *counters, __global uint *records, uint proof, uint stamp,
                   uint4 next)
{
  CHECK (ALL_WORDS, memory[first + i * STRIDE] = pattern_at (next, first + i * STRIDE));
}

/* The lane that holds the 20th word of a MODULO pattern; LANES or more if the vector has none. */
uint
spared_lane (uint4 pattern, uint vector)
{
  return 19 - (vector * LANES + pattern.y + 19) % 20;
}

void
write_around (__global Words *memory, uint vector, uint4 pattern)
{
  uint spared = spared_lane (pattern, vector);

  if (spared >= LANES) {
    memory[vector] = ~pattern.z;
    return;
  }
  for (uint lane = 0; lane < LANES; lane++)
    if (lane != spared)
      ((__global uint *) memory)[vector * LANES + lane] = ~pattern.z;
}

/* The spared word is left to the next pass, so that an error in it counts once. */
#define ALL_BUT_SPARED(vector)                                                                     \
  select (memory[vector], (Words) (pattern.z), LANE_NUMBERS == spared_lane (pattern, vector))

/* Checks and writes again all around every 20th word of a MODULO pattern, which must not disturb
 * those. To write part of a line, a cache has to fetch it first, and does so far more slowly than
 * for a read. So checking the words makes this faster too. */
__kernel void
hammer (__global Words *memory, uint start, uint backwards, uint4 pattern, uint4 place,
        __global uint *counters, __global uint *records, uint proof, uint stamp)
{
  CHECK (ALL_BUT_SPARED, write_around (memory, first + i * STRIDE, pattern));
}
