#include "fl-permutation.h"

#include "fl-component.h"
#include "fl-pool.h"

/* The finaliser of SplitMix64. */
static guint64
mix (guint64 bits)
{
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return bits ^ bits >> 31;
}

/* A sum does not depend on the order of its terms. */
static guint64
sum_hashes (const FlBuffer *buffer, GBytes *values)
{
  guint components = fl_buffer_count_components (buffer);
  guint64 sum = 0;

  for (gsize cell = 0; cell < fl_buffer_cells (buffer); cell++) {
    guint64 hash = 1;

    for (guint i = 0; i < components - buffer->padded; i++)
      hash =
          mix (hash + fl_buffer_load_value (buffer, fl_block_data (values), cell * components + i));
    sum += hash;
  }
  return sum;
}

gboolean
fl_is_permutation (const FlBuffer *buffer, GBytes *one, GBytes *other)
{
  return sum_hashes (buffer, one) == sum_hashes (buffer, other);
}
