#pragma once

#include "fl-check-report.h"

/* Runs a checked case again with other stand-ins for its undefined values, to see whether they
 * reach an output. It belongs to one thread, and waits for a worker. */
typedef struct _FlSubstitution FlSubstitution;

/* @work is the case that @report is of. Both must outlive it. Nothing runs yet. */
FlSubstitution *fl_substitution_new (const FlCheckReport *report, const FlCase *work,
                                     const FlWaitOptions *wait);
void fl_substitution_free (FlSubstitution *self);

/* What the case gives with the first stand-ins. It is known after any run that ended. */
const FlReadback *fl_substitution_get_plain (const FlSubstitution *self);

FlReadback *fl_substitution_run (FlSubstitution *self, const FlTurn *turn, GError **error);

/* Sets @changes if an output changes, or the run then does not end. */
gboolean fl_substitution_test (FlSubstitution *self, const FlTurn *turn, gboolean *changes,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlSubstitution, fl_substitution_free)
