/* Draws rings. Each of the names below, given as a -D option, damages them in one typical way. */
__kernel void rings (__global float *out)
{
  uint x = get_global_id (0), y = get_global_id (1), width = get_global_size (0);
  uint hash = (y * width + x) * 2654435761u;
  float value = 1 + abs ((int) ((x * x + y * y) / 64 % 256) - 128) / 128.0f;

  hash = (hash ^ hash >> 15) * 2246822519u >> 8;
#if defined stripes
  value += x % 16 == 3;
#elif defined blocks
  value += (x / 16 * 3 + y / 16 * 5) % 11 == 0;
#elif defined noise
  value += hash % 12 == 0 ? hash % 7 + 1 : 0;
#elif defined isolated
  value += hash % 3000 == 0 ? 7 : 0;
#elif defined edge
  value += x >= width - 4 || y < 4;
#elif defined unwritten
  if (y >= 64)
    return;
#elif defined bit
  value = as_float (as_uint (value) | (x > 60 && y > 30) << 18);
#elif defined non_finite
  value = hypot (x - 64.0f, y - 48.0f) < 24 ? NAN : value;
#elif defined everywhere
  value *= 1 + x + y;
#endif
  out[y * width + x] = value;
}
