/* The burn. Each work-group solves one of a few problems, and reports a digest of its answer.
 *
 * A work-item has two values. Each step computes with one and folds the result into the other, a
 * Feistel round, so a wrong bit can never be lost again. Each step also stores a value in global
 * memory, and takes back the one that it stored there a sweep earlier. What it stores depends on
 * what it took: a store that overtakes its load makes NVIDIA's memory three times slower.
 *
 *   GROUP        work-items in a work-group, a power of two
 *   SLOTS        steps in a sweep
 *   HAS_FMA, HAS_DOUBLE   the device has these in hardware
 *   READ_UNITS   report the compute unit, where the compiler has a way to
 *   INTEL_GPU    the compiler is Intel's for GPUs, which no macro of its own tells */

#pragma OPENCL FP_CONTRACT OFF
#ifdef HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Rows of local memory that are written in turn, so that one barrier a step is enough. */
#define ROWS 4

/* The words of a work-group's result. */
#define DIGEST 0
#define TALLY 1
#define UNIT_BEFORE 2
#define UNIT_AFTER 3
#define RESULT_WORDS 4

#define NO_UNIT 0xffffffffu

#if defined(READ_UNITS) && defined(cl_arm_core_id)
#pragma OPENCL EXTENSION cl_arm_core_id : enable
#elif defined(READ_UNITS) && defined(INTEL_GPU)
uint __attribute__ ((overloadable)) intel_get_slice_id (void);
uint __attribute__ ((overloadable)) intel_get_dual_subslice_id (void);
#endif

/* AMD's s_getreg takes a register, a first bit and a number of bits in one constant. */
#define AMD_BITS(id, first, count) __builtin_amdgcn_s_getreg ((count - 1) << 11 | first << 6 | id)

uint
read_unit (void)
{
  uint unit = NO_UNIT;

#if !defined(READ_UNITS)
#elif defined(__NV_CL_C_VERSION)
  __asm__ __volatile__("mov.u32 %0, %%smid;" : "=r"(unit));
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
  /* HW_ID1 has the work-group processor, the shader array and the shader engine. */
  unit = AMD_BITS (23, 10, 4) | AMD_BITS (23, 16, 1) << 4 | AMD_BITS (23, 18, 3) << 5;
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
  /* These have several dies, which XCC_ID tells apart. */
  unit = AMD_BITS (4, 8, 7) | AMD_BITS (20, 0, 4) << 7;
#elif defined(__gfx908__) || defined(__gfx90a__)
  unit = AMD_BITS (4, 8, 8);
#elif defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
  /* HW_ID has the compute unit, the shader array and the shader engine side by side. */
  unit = AMD_BITS (4, 8, 7);
#elif defined(cl_arm_core_id)
  unit = arm_get_core_id ();
#elif defined(INTEL_GPU)
  unit = intel_get_slice_id () << 4 | intel_get_dual_subslice_id ();
#endif
  return unit;
}

uint4
scramble (uint4 value)
{
  value = (value ^ value >> 16) * 0x85ebca6bu;
  value = (value ^ value >> 13) * 0xc2b2ae35u;
  return value ^ value >> 16;
}

#define TWICE(step) step step
#define TIMES_8(step) TWICE (TWICE (TWICE (step)))
#define TIMES_16(step) TWICE (TIMES_8 (step))

/* x² − 1.99 is chaotic, and keeps x between −2 and 2 and far from the denormals. Rounding and
 * squaring would hide some wrong bits, so every result goes into a sum. There are two sums, since
 * successive results are often wrong in the same bit, which would cancel in one. */
#define START_FLOAT(bits) as_float4 (((bits) &0x807fffffu) | 0x3f000000u)
#define TWO_STEPS(first, second)                                                                   \
  x = first;                                                                                       \
  bits ^= as_uint4 (x);                                                                            \
  x = second;                                                                                      \
  other ^= as_uint4 (x);
#define JOIN(bits, other) (bits + rotate (other, (uint4) 16))

#ifdef HAS_FMA
uint4
iterate_fma (uint4 bits)
{
  float4 x = START_FLOAT (bits);
  uint4 other = 0;

  TIMES_16 (TWO_STEPS (fma (x, x, (float4) -1.99f), fma (x, x, (float4) -1.99f)))
  return JOIN (bits, other);
}
#endif

uint4
iterate_float (uint4 bits)
{
  float4 x = START_FLOAT (bits);
  uint4 other = 0;

  TIMES_16 (TWO_STEPS (x * x, x - 1.99f))
  return JOIN (bits, other);
}

uint4
iterate_integer (uint4 bits)
{
  uint4 x = bits;

  TIMES_16 (x = x * 0x9e3779b1u + bits; bits = rotate (bits, (uint4) 11) ^ x;)
  return bits;
}

#ifdef HAS_DOUBLE
uint4
iterate_double (uint4 bits)
{
  uint4 kept = (uint4) (0xffffffffu, 0x800fffffu, 0xffffffffu, 0x800fffffu);
  double2 x = as_double2 ((bits & kept) | (uint4) (0, 0x3fe00000u, 0, 0x3fe00000u));
  uint4 other = 0;

  TIMES_16 (TWO_STEPS (fma (x, x, (double2) -1.99), fma (x, x, (double2) -1.99)))
  return JOIN (bits, other);
}
#endif

/* Each work-item takes the values of two others, at a distance that changes with every step. */
uint4
exchange (uint4 bits, uint step, __local uint4 *shared)
{
  __local uint4 *row = shared + step % ROWS * GROUP;
  uint id = get_local_id (0);

  row[id] = bits;
  barrier (CLK_LOCAL_MEM_FENCE);
  return iterate_float (bits + row[(id + step) % GROUP]) ^ row[(id ^ step * 37) % GROUP];
}

/* The order of additions does not matter. Old Radeons cannot return an atomic's old value. */
uint4
count (uint4 bits, uint step, volatile __local uint *counters, volatile __global uint *tally)
{
  bits = iterate_float (bits);
  atomic_add (&counters[(get_local_id (0) + step) % GROUP], bits.x);
  if (step % 16 == get_local_id (0) % 16)
    atomic_add (tally, bits.y);
  return bits;
}

/* Work-group g solves problem `first_problem + g % n_problems`, in the place `(g + shift) % groups`
 * of both buffers. The shift keeps a fault of memory from staying with one unit. A planted fault
 * flips one bit on the units that leave the remainder `planted.y` when divided by `planted.x`. */
#define BURN(name, iterate)                                                                        \
  __kernel void name (__global uint *results, __global uint4 *stream, uint seed,                   \
                      uint first_problem, uint n_problems, uint sweeps, uint shift, uint stamp,    \
                      uint2 planted)                                                               \
  {                                                                                                \
    __local uint4 shared[ROWS * GROUP];                                                            \
    __local uint counters[GROUP];                                                                  \
    uint id = get_local_id (0);                                                                    \
    uint group = get_group_id (0);                                                                 \
    uint place = (group + shift) % (uint) get_num_groups (0);                                      \
    __global uint *result = results + place * RESULT_WORDS;                                        \
    __global uint4 *slots = stream + place * (SLOTS * GROUP) + id;                                 \
    uint problem = first_problem + group % n_problems;                                             \
    uint unit = read_unit ();                                                                      \
    uint4 left = scramble ((problem * GROUP + id) * 4 + (uint4) (0, 1, 2, 3));                     \
    uint4 right = scramble (left + seed);                                                          \
                                                                                                   \
    if (planted.x != 0 && id == 0)                                                                 \
      right ^= (uint4) ((unit != NO_UNIT ? unit : group) % planted.x == planted.y, 0, 0, 0);       \
    counters[id] = 0;                                                                              \
    barrier (CLK_LOCAL_MEM_FENCE);                                                                 \
                                                                                                   \
    for (uint step = 0; step < sweeps * SLOTS; step++) {                                           \
      __global uint4 *slot = slots + step % SLOTS * GROUP;                                         \
      uint4 stored = step >= SLOTS ? *slot : (uint4) step;                                         \
      uint4 folded = left ^ iterate;                                                               \
                                                                                                   \
      left = right.yzwx + stored;                                                                  \
      right = folded;                                                                              \
      if (step < (sweeps - 1) * SLOTS)                                                             \
        *slot = left;                                                                              \
    }                                                                                              \
                                                                                                   \
    barrier (CLK_LOCAL_MEM_FENCE);                                                                 \
    left = scramble (scramble (left + counters[id]) + right);                                      \
    counters[id] = left.x + left.y + left.z + left.w;                                              \
    barrier (CLK_LOCAL_MEM_FENCE);                                                                 \
    if (id == 0)                                                                                   \
      report (result, counters, stamp, unit);                                                      \
  }

/* The host clears the results, so units are stored plus one. */
void
report (__global uint *result, __local const uint *digests, uint stamp, uint unit_before)
{
  uint digest = stamp;

  for (uint i = 0; i < GROUP; i++)
    digest += digests[i];
  result[DIGEST] = digest;
  result[UNIT_BEFORE] = unit_before + 1;
  result[UNIT_AFTER] = read_unit () + 1;
}

#ifdef HAS_FMA
BURN (burn_fma, iterate_fma (right))
#endif
BURN (burn_float, iterate_float (right))
BURN (burn_integer, iterate_integer (right))
#ifdef HAS_DOUBLE
BURN (burn_double, iterate_double (right))
#endif
BURN (burn_local, exchange (right, step, shared))
BURN (burn_atomics, count (right, step, counters, result + TALLY))

/* Shows which units there are, before the map is laid out. */
__kernel void
survey_units (__global uint *results)
{
  __global uint *result = results + get_group_id (0) * RESULT_WORDS;

  if (get_local_id (0) == 0) {
    result[UNIT_BEFORE] = read_unit () + 1;
    result[UNIT_AFTER] = read_unit () + 1;
  }
}
