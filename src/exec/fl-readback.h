/* What one run of a case left behind. It belongs to one thread at a time. */
#pragma once

#include "fl-case.h"

/* Indexed like the case's buffers. */
typedef struct {
  GBytes *values[FL_MAX_BUFFERS];
  GBytes *guards[FL_MAX_BUFFERS][2]; /* Before and after; only for a suspect's plain buffers. */

  /* Cells that a CPU reference left alone. In its values they hold the suspect's poison. */
  guint64 unwritten[FL_MAX_BUFFERS];

  char *printed;
  double seconds;
} FlReadback;

void fl_readback_free (FlReadback *self);

/* Lets the inputs that the run left unchanged share the case's memory, since a readback may be kept
 * for long and a picture's inputs are large. */
void fl_readback_share_inputs (FlReadback *self, const FlCase *work);

gboolean fl_guard_holds_only (GBytes *guard, FlElement element, guint64 poison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlReadback, fl_readback_free)
