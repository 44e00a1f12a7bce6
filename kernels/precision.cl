/* The great-circle term cos x1 · sin x2 − sin x1 · cos x2 · cos Δy, for two nearby points.
 *
 * The host supplies the sines and cosines, so that only the arithmetic can differ. It defines
 * REAL, and may define DOUBLE and one of CONTRACT_OFF and CONTRACT_EXPLICIT. */
#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined(CONTRACT_OFF) || defined(CONTRACT_EXPLICIT)
#pragma OPENCL FP_CONTRACT OFF
#endif

/* The factors are five planes of `count` cells. */
__kernel void
great_circle (__global const REAL *factors, __global REAL *terms, __global uint *stamps, uint count,
              uint stamp)
{
  uint id = get_global_id (0);

  if (id >= count)
    return;

  REAL cos_x1 = factors[id], sin_x2 = factors[count + id], sin_x1 = factors[2 * count + id];
  REAL cos_x2 = factors[3 * count + id], cos_dy = factors[4 * count + id];

#ifdef CONTRACT_EXPLICIT
  terms[id] = fma (cos_x1, sin_x2, -(sin_x1 * cos_x2 * cos_dy));
#else
  terms[id] = cos_x1 * sin_x2 - sin_x1 * cos_x2 * cos_dy;
#endif
  if (get_local_id (0) == 0)
    stamps[get_group_id (0)] = stamp;
}
