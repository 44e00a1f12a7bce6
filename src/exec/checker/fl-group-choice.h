/* The work-groups of a checked case that one turn runs, chosen by the cells that they wrote. A
 * choice belongs to one thread. */
#pragma once

#include "fl-check-report.h"

/* It owns all. */
typedef struct {
  GBytes *marks; /* NULL for the whole case. */
  GArray *cells[FL_MAX_BUFFERS];
  double share;           /* Of the work-items. */
  gboolean varies_groups; /* Otherwise only the writers of the cells vary their choices. */
} FlGroupChoice;

/* Marks the groups that wrote those of the buffer's listed cells which clean work-items alone
 * wrote, and drops the other cells. Returns the number of work-items that this adds. */
guint64 fl_group_choice_add (FlGroupChoice *self, const FlCheckReport *report, guint buffer);

void fl_group_choice_clear (FlGroupChoice *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlGroupChoice, fl_group_choice_clear)
