#include "fl-cell-set.h"

#include "fl-parallel.h"

#define CELLS_PER_RANGE 65536

typedef struct {
  FlCellTestFunc *test;
  gpointer data;
  guint8 *mask;
  gsize count;
} Filling;

static void
fill_range (gsize begin, gsize end, gpointer data)
{
  Filling *filling = data;
  gsize count = 0;

  for (gsize cell = begin; cell < end; cell++) {
    filling->mask[cell] = filling->test (cell, filling->data);
    count += filling->mask[cell] != 0;
  }
  g_atomic_pointer_add (&filling->count, count);
}

void
fl_cell_set_add_buffer (FlCellSet *self, guint buffer, gsize n_cells, FlCellTestFunc *test,
                        gpointer data)
{
  g_autofree guint8 *mask = g_malloc (n_cells);
  Filling filling = { .test = test, .data = data, .mask = mask };

  g_return_if_fail (self->masks[buffer] == NULL);

  fl_parallel_for (n_cells, CELLS_PER_RANGE, fill_range, &filling);
  if (filling.count == 0)
    return;
  if (self->count == 0) {
    const guint8 *first = memchr (mask, FL_CELL_IN_SET | FL_CELL_STRONG, n_cells);

    if (first == NULL)
      first = memchr (mask, FL_CELL_IN_SET, n_cells);
    self->first_buffer = buffer;
    self->first_cell = first - mask;
  }
  self->count += filling.count;
  self->masks[buffer] = g_bytes_new_take (g_steal_pointer (&mask), n_cells);
}

void
fl_cell_set_clear (FlCellSet *self)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->masks[i], g_bytes_unref);
  self->count = 0;
}
