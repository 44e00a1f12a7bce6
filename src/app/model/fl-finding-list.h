/* What is known to be amiss in the kernel on show. It comes from the newest of three: the check of
 * what has been typed, the diagnosis, and the check of the run. Main thread only.
 *
 * Signals:
 *   "changed" when any of them has
 *   "listed" (GArray of FlRemark) when the notes have; the remarks are of the editor's lines, and
 *       are NULL if the editor's marks should stay */
#pragma once

#include "fl-diagnosis-job.h"
#include "fl-edit-check.h"
#include "fl-finding-note.h"
#include "fl-run-state.h"

#define FL_TYPE_FINDING_LIST (fl_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (FlFindingList, fl_finding_list, FL, FINDING_LIST, GObject)

/* They must outlive the list, or its disposal. */
typedef struct {
  FlDocument *document;
  FlRunState *run;
  FlDiagnosisJob *job;
  FlEditCheck *edits;
} FlFindingSources;

FlFindingList *fl_finding_list_new (const FlFindingSources *sources);

/* Whether the user's kernel is what is selected. */
void fl_finding_list_set_is_of_document (FlFindingList *self, gboolean is_of_document);

/* The list owns what these return, until its next signal. */
/* Of FlFindingNote. */
GPtrArray *fl_finding_list_get_notes (FlFindingList *self);
/* NULL unless the user's kernel is selected, and has been edited since it was built. */
const FlEditState *fl_finding_list_get_edits (FlFindingList *self);
/* That of the run; NULL while it is pending, and for a scenario. */
const FlKernelCheck *fl_finding_list_get_check (FlFindingList *self);
FlKernelState fl_finding_list_get_kernel_state (FlFindingList *self);
