__kernel void add (__global const uint *noise, __global uint *sums)
{
  sums[get_global_id (0)] += GAIN * noise[get_global_id (0)];
}

__kernel void blend (__global const uint *sums, __global const short *base, __global float3 *result,
                     __local float *tile, float2 weights, int width, __global int *nothing)
{
  size_t i = get_global_id (1) * width + get_global_id (0);

  tile[get_local_id (0)] = sums[i];
  result[i] = (float3) (tile[get_local_id (0)] * weights.x, base[i] * weights.y, nothing == 0);
}
