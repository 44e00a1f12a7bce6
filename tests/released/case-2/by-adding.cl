__kernel void squares (__global int *out)
{
  int i = get_global_id (0), sum = 0;

  for (int k = 0; k < i; k++)
    sum += 2 * k + 1;
  out[i] = sum;
}
