/* Starts and stops the runs of a workspace, on command and whenever the user chooses another
 * device, scenario, setting or plant, or the document changes. It never starts a stress test
 * unasked, nor discards a result that matters. Nothing runs behind the Program place. Main thread
 * only; no call blocks.
 *
 * Signal: "restarting", when the selection is about to be run or shown. */
#pragma once

#include "fl-checkup.h"
#include "fl-workspace.h"

#define FL_TYPE_RUN_CONTROL (fl_run_control_get_type ())
G_DECLARE_FINAL_TYPE (FlRunControl, fl_run_control, FL, RUN_CONTROL, GObject)

/* Takes a reference to @workspace. */
FlRunControl *fl_run_control_new (FlWorkspace *workspace);

/* Lets the selected stress test start on the first device found: the command line named it. */
void fl_run_control_allow_stress_test (FlRunControl *self);
/* While this is set, finding a device starts nothing. Any start by the user clears it. */
void fl_run_control_set_waits_for_user (FlRunControl *self, gboolean waits);

/* Stops the run, and runs the selection again when the search has ended. */
void fl_run_control_find_devices (FlRunControl *self);

/* Selects the user's case, and opens a file or a text as fl_document_open() does. It does not ask
 * about unsaved edits. */
void fl_run_control_open (FlRunControl *self, const char *path, const char *text, GStrv settings);
/* Likewise, as fl_document_open_launch() does. */
void fl_run_control_open_launch (FlRunControl *self, const char *name, FlDraft *draft,
                                 gboolean may_run);
/* Gives a picture to the open case's image input, and selects that case. FALSE if it has none. */
gboolean fl_run_control_give_picture (FlRunControl *self, GFile *picture);
/* Builds the document again, and runs it. */
void fl_run_control_build (FlRunControl *self);
/* Selects the device and settings of a check-up's run, and shows its frame or runs it again. */
void fl_run_control_open_checkup_result (FlRunControl *self, const FlCheckupResult *result);

/* Runs the selection from its first frame; but shows its kept result if it has one, and the
 * warning of a stress test that the user has not started. */
void fl_run_control_restart (FlRunControl *self);
/* The user asks for a new run, even of a stress test or in place of a kept result. */
void fl_run_control_start (FlRunControl *self);
/* Returns whether a kept result is on show now. Otherwise the page is left empty. */
gboolean fl_run_control_stop (FlRunControl *self);
/* Stops an active run, and says so unless a kept result takes its place. */
void fl_run_control_interrupt (FlRunControl *self);

/* Starts the totals afresh. */
void fl_run_control_clear_findings (FlRunControl *self);
