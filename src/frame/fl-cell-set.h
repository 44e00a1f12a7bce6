/* Some cells of a case's outputs. Once it is filled it never changes, so threads may share it. */
#pragma once

#include "fl-case.h"

/* The bits of a mask. */
enum {
  FL_CELL_IN_SET = 1 << 0,
  FL_CELL_STRONG = 1 << 1, /* Besides. Its maker says what that means. */
};

/* All zeros is empty. It owns the masks. */
typedef struct {
  /* Indexed like the buffers: a byte for each cell, or NULL. */
  GBytes *masks[FL_MAX_BUFFERS];
  guint64 count;
  guint first_buffer; /* Like the next, only if there is any cell. */
  gsize first_cell;   /* A strong one, if that buffer has any. */
} FlCellSet;

/* Returns the cell's bits. It is called on several threads at once. */
typedef guint8 FlCellTestFunc (gsize cell, gpointer data);

/* Adds the cells of a buffer that pass @test. Each buffer is added once. This uses all cores. */
void fl_cell_set_add_buffer (FlCellSet *self, guint buffer, gsize n_cells, FlCellTestFunc *test,
                             gpointer data);

void fl_cell_set_clear (FlCellSet *self);

static inline gboolean
fl_cell_set_has (const FlCellSet *self, guint buffer, gsize cell)
{
  GBytes *mask = self->masks[buffer];

  return mask != NULL && ((const guint8 *) g_bytes_get_data (mask, NULL))[cell] != 0;
}
