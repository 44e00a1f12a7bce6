/* Five ways to write one search. Each marks the first cell of every run of non-zero values, and
 * the first cell after it. The rows have been zeroed by then.
 *
 * The host may define TURN_BIT: work-items then take turns by that bit of their id. */

#define START 0.6f
#define END -0.6f

void
search_while (__global const float *values, __global float *marks, uint width)
{
  uint x = 0;

  while (x < width) {
    if (values[x] == 0.0f) {
      x++;
      continue;
    }
    marks[x] = START;
    while (true) {
      if (++x == width)
        break;
      if (values[x] != 0.0f)
        continue;
      marks[x] = END;
      break;
    }
  }
}

void
search_goto (__global const float *values, __global float *marks, uint width)
{
  uint x = 0;

outside:
  if (x == width)
    goto done;
  if (values[x++] == 0.0f)
    goto outside;
  marks[x - 1] = START;
inside:
  if (x == width)
    goto done;
  if (values[x++] != 0.0f)
    goto inside;
  marks[x - 1] = END;
  goto outside;
done:
  return;
}

void
search_switch (__global const float *values, __global float *marks, uint width)
{
  uint state = 0;

  for (uint x = 0; x < width; x++) {
    switch (state | (values[x] != 0.0f)) {
    case 1:
      marks[x] = START;
      /* Falls through. */
    case 3:
      state = 2;
      break;
    case 2:
      marks[x] = END;
      /* Falls through. */
    default:
      state = 0;
    }
  }
}

/* Marks the first run from x on, and returns where the search goes on. */
uint
mark_one_run (__global const float *values, __global float *marks, uint x, uint width)
{
  for (; x < width; x++) {
    if (values[x] != 0.0f) {
      marks[x] = START;
      for (uint end = x + 1; end < width; end++) {
        if (values[end] == 0.0f) {
          marks[end] = END;
          return end;
        }
      }
      return width;
    }
  }
  return width;
}

void
search_returns (__global const float *values, __global float *marks, uint width)
{
  for (uint x = 0;;) {
    x = mark_one_run (values, marks, x, width);
    if (x == width)
      return;
  }
}

uint
skip (__global const float *values, uint x, uint width, bool zeros)
{
  while (x < width && (values[x] == 0.0f) == zeros)
    x++;
  return x;
}

void
search_helper (__global const float *values, __global float *marks, uint width)
{
  bool inside = false;

  for (uint x = 0; (x = skip (values, x, width, !inside)) < width; inside = !inside)
    marks[x] = inside ? END : START;
}

#ifdef TURN_BIT
#define IN_TURNS(search)                                                                           \
  if (active && (y >> TURN_BIT & 1) == 0)                                                          \
    search;                                                                                        \
  barrier (CLK_GLOBAL_MEM_FENCE);                                                                  \
  if (active && (y >> TURN_BIT & 1) == 1)                                                          \
  search
#else
#define IN_TURNS(search)                                                                           \
  if (active)                                                                                      \
  search
#endif

/* A form's kernel owns the rows from top to bottom, and searches those above active_bottom. */
#define SCAN(form)                                                                                 \
  __kernel void scan_##form (__global const float *values, __global float *marks,                  \
                             __global uint *stamps, uint width, uint top, uint bottom,             \
                             uint active_bottom, uint stamp)                                       \
  {                                                                                                \
    uint y = get_global_id (0);                                                                    \
    bool owned = y >= top && y < bottom, active = y >= top && y < active_bottom;                   \
                                                                                                   \
    for (uint x = 0; owned && x < width; x++)                                                      \
      marks[y * width + x] = 0.0f;                                                                 \
    IN_TURNS (search_##form (values + y * width, marks + y * width, width));                       \
    if (owned)                                                                                     \
      stamps[y] = stamp;                                                                           \
  }

SCAN (while)
SCAN (goto)
SCAN (switch)
SCAN (returns)
SCAN (helper)
