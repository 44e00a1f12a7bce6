/* Sharpens a picture. Open it in Faultline, and drop a photograph on the window. */
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                               CLK_FILTER_NEAREST;

__kernel void sharpen (__read_only image2d_t source, __write_only image2d_t result)
{
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  float4 centre = read_imagef (source, nearest, at);
  float4 around = read_imagef (source, nearest, at + (int2) (-1, 0)) +
                  read_imagef (source, nearest, at + (int2) (1, 0)) +
                  read_imagef (source, nearest, at + (int2) (0, -1)) +
                  read_imagef (source, nearest, at + (int2) (0, 1));

  write_imagef (result, at, clamp (2.0f * centre - 0.25f * around, 0.0f, 1.0f));
}
