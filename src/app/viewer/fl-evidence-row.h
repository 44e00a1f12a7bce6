/* A row of a list, for a finding or an experiment, that opens to its evidence. Main thread only. */
#pragma once

#include "fl-verdict-look.h"

#include <adwaita.h>

#define FL_TYPE_EVIDENCE_ROW (fl_evidence_row_get_type ())
G_DECLARE_FINAL_TYPE (FlEvidenceRow, fl_evidence_row, FL, EVIDENCE_ROW, GtkListBoxRow)

/* The texts are plain. What @title says before a colon, and before any bracket there, is bold.
 * @preview, which may be NULL, is one line that shows while the row is closed. */
FlEvidenceRow *fl_evidence_row_new (FlLook look, const char *title, const char *preview);

/* A row without evidence does not open. */
void fl_evidence_row_add (FlEvidenceRow *self, GtkWidget *evidence);
void fl_evidence_row_open (FlEvidenceRow *self);
