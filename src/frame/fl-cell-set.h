/* Some cells of a case's outputs. Once it is filled it never changes, so threads may share it. */
#pragma once

#include "fl-case.h"

/* All zeros is empty. It owns the masks. */
typedef struct {
  /* Indexed like the buffers: a byte for each cell, non-zero if it is in the set; or NULL. */
  GBytes *masks[FL_MAX_BUFFERS];
  guint64 count;
  guint first_buffer; /* Like the next, only if there is any cell. */
  gsize first_cell;
} FlCellSet;

/* Is called on several threads at once. */
typedef gboolean FlCellTestFunc (gsize cell, gpointer data);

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
