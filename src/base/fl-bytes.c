#include "fl-bytes.h"

#include "fl-parallel.h"

#include <stdatomic.h>

#define TASK_BYTES (256 << 10)

typedef struct {
  guint8 *to;
  const guint8 *from;
} Copy;

static void
copy_range (gsize begin, gsize end, gpointer data)
{
  const Copy *copy = data;

  memcpy (copy->to + begin, copy->from + begin, end - begin);
}

void
fl_memory_copy (void *to, const void *from, gsize size_bytes)
{
  fl_parallel_for (size_bytes, TASK_BYTES, copy_range, &(Copy){ .to = to, .from = from });
}

typedef struct {
  const guint8 *one;
  const guint8 *other;
  atomic_bool differs;
} Comparison;

static void
compare_range (gsize begin, gsize end, gpointer data)
{
  Comparison *self = data;

  if (!self->differs && memcmp (self->one + begin, self->other + begin, end - begin) != 0)
    self->differs = TRUE;
}

gboolean
fl_memory_equal (const void *one, const void *other, gsize size_bytes)
{
  Comparison comparison = { .one = one, .other = other };

  if (one != other)
    fl_parallel_for (size_bytes, TASK_BYTES, compare_range, &comparison);
  return !comparison.differs;
}
