/* The state of one window, with no widgets: it owns the parts of the model, and derives from them
 * what is on show and what can be done. FlRunControl changes it. Main thread only.
 *
 * Properties: "can-play", "can-build", "can-diagnose", "can-save", "shows-editor",
 * "shows-program", and "shows-result" for the status and the inspector.
 *
 * Signals:
 *   "message" (text), something to tell the user in passing
 *   "remarks-found" (GArray of FlRemark), the marks that the open kernel's lines should have now
 *   "line-chosen" (guint), a line of it that the user wants to see
 *   "cell-chosen" (FlNamedCell), likewise a cell of the frame on show
 *   "commit-form" and "commit-parameters", when values that are still being typed are needed; a
 *       handler applies them, and returns TRUE if one was refused */
#pragma once

#include "fl-devices.h"
#include "fl-discard-question.h"
#include "fl-display-options.h"
#include "fl-document.h"
#include "fl-finding-list.h"
#include "fl-page.h"
#include "fl-run-state.h"
#include "fl-scenario-list.h"
#include "fl-trace-state.h"

#define FL_TYPE_WORKSPACE (fl_workspace_get_type ())
G_DECLARE_FINAL_TYPE (FlWorkspace, fl_workspace, FL, WORKSPACE, GObject)

/* @timeout_seconds is the deadline of one request to a device. */
FlWorkspace *fl_workspace_new (double timeout_seconds);

/* Ends the run, the search for devices and the document's work, whoever still holds a reference.
 * It waits for the run's thread. Afterwards nothing changes any more. */
void fl_workspace_close (FlWorkspace *self);
gboolean fl_workspace_is_closed (FlWorkspace *self);

/* The parts live as long as the workspace, which owns them. */
FlDevices *fl_workspace_get_devices (FlWorkspace *self);
FlScenarioList *fl_workspace_get_scenarios (FlWorkspace *self);
FlDocument *fl_workspace_get_document (FlWorkspace *self);
FlRunState *fl_workspace_get_run (FlWorkspace *self);
FlFindingList *fl_workspace_get_findings (FlWorkspace *self);
/* It is cleared when the case changes. */
FlDiagnosisJob *fl_workspace_get_diagnosis (FlWorkspace *self);
FlDisplayOptions *fl_workspace_get_display_options (FlWorkspace *self);
FlTraceState *fl_workspace_get_trace (FlWorkspace *self);
FlPage *fl_workspace_get_page (FlWorkspace *self);
FlDiscardQuestion *fl_workspace_get_discard_question (FlWorkspace *self);
/* Of FlKeptResult. */
GListStore *fl_workspace_get_results (FlWorkspace *self);

double fl_workspace_get_timeout_seconds (FlWorkspace *self);

/* The bug report that is on show and has not been run, or NULL. The document owns it. */
const FlOpenedReport *fl_workspace_get_opened_report (FlWorkspace *self);

/* The options that would run @config now. They borrow from the document and the devices. */
FlRunOptions fl_workspace_get_run_options (FlWorkspace *self, const FlConfig *config);

void fl_workspace_set_shows_editor (FlWorkspace *self, gboolean shows_editor);
/* Whether the Program place is on show, instead of a scenario or the user's kernel. */
void fl_workspace_set_shows_program (FlWorkspace *self, gboolean shows_program);
gboolean fl_workspace_shows_program (FlWorkspace *self);
void fl_workspace_show_message (FlWorkspace *self, const char *text);
/* @line is counted from 1. */
void fl_workspace_choose_line (FlWorkspace *self, guint line);
void fl_workspace_choose_cell (FlWorkspace *self, const FlNamedCell *cell);

/* Each applies what has been typed and not yet entered, and returns FALSE if a value was refused:
 * in the document's form, and in the fields of whatever is selected. */
gboolean fl_workspace_commit_form (FlWorkspace *self);
gboolean fl_workspace_commit_fields (FlWorkspace *self);
