/* Finds the cell that --buffer and --cell name. */
#pragma once

#include "fl-cell.h"

/* It owns its texts, which are NULL if they were not given. */
typedef struct {
  char *buffer;
  char *position;
  guint64 x;
  guint64 y;
} FlCellOption;

/* Reads the position, before anything runs. */
gboolean fl_cell_option_check (FlCellOption *self, GError **error);
void fl_cell_option_clear (FlCellOption *self);

/* Without a position, it is the first wrong cell, or else the first that a finding reaches. */
gboolean fl_cell_option_find (const FlCellOption *self, const FlFrame *frame, FlCell *cell,
                              GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlCellOption, fl_cell_option_clear)
