#define TILE 16

/* A 3x3 blur with a fault. Each group copies its pixels to a tile first. */
__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void blur(__global const uchar4 *src, __global uchar4 *dst, int width, int height)
{
    __local uchar4 tile[TILE + 2][TILE + 2];
    int x = get_global_id(0), lx = get_local_id(0);
    int y = get_global_id(1), ly = get_local_id(1);

    for (int j = ly; j < TILE + 2; j += TILE)
        for (int i = lx; i < TILE + 2; i += TILE) {
            int sx = clamp(x - lx + i - 1, 0, width - 1);
            int sy = clamp(y - ly + j - 1, 0, height - 1);
            tile[j][i] = src[sy * width + sx];
        }

    int4 sum = 0;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            sum += convert_int4(tile[ly + j][lx + i]);
    if (x < width && y < height)
        dst[y * width + x] = convert_uchar4(sum / 9);
}
