/* The state of the Program place: it records a program or opens a trace, and checks and diagnoses
 * that. It does not ask before it replaces a trace. Main thread only; no call waits for a driver.
 *
 * Properties:
 *   "busy"        something is under way that can be stopped
 *   "opening"     a file is being opened; the earlier trace stays until that has succeeded
 *   "has-trace"
 *   "can-check", "can-diagnose-launch"
 *
 * Signals:
 *   "changed" when the progress or the launches' tally has
 *   "replaced" when another program or trace has taken the place of the last
 *   "printed" (text) for each piece of the program's output
 *   "diagnosed" when there is a new verdict
 *   "reportable" (FlLaunchDiagnosis) when a bug report that was asked for can be made
 *   "failed" (heading, text) */
#pragma once

#include "fl-devices.h"
#include "fl-launch-list.h"
#include "fl-shown-launch.h"
#include "fl-thumbnails.h"
#include "fl-trace-progress.h"

#define FL_TYPE_TRACE_STATE (fl_trace_state_get_type ())
G_DECLARE_FINAL_TYPE (FlTraceState, fl_trace_state, FL, TRACE_STATE, GObject)

/* Takes a reference to @devices. */
FlTraceState *fl_trace_state_new (FlDevices *devices, double timeout_seconds);

/* Ends the program and all work, and lets go of the trace. */
void fl_trace_state_close (FlTraceState *self);

/* @self owns the results of these four, which stay in place for as long as it lives. */
const FlTraceProgress *fl_trace_state_get_progress (FlTraceState *self);
FlLaunchList *fl_trace_state_get_launches (FlTraceState *self);
FlShownLaunch *fl_trace_state_get_shown (FlTraceState *self);
FlThumbnails *fl_trace_state_get_thumbnails (FlTraceState *self);

/* Runs the program, and then checks and diagnoses its trace. @folder may be NULL. Nothing changes
 * if it cannot be started. */
gboolean fl_trace_state_record (FlTraceState *self, GStrv command, const char *folder,
                                GError **error);

/* Lists the launches, and runs nothing. */
void fl_trace_state_open (FlTraceState *self, const char *path);

/* Checks and diagnoses the whole trace. */
void fl_trace_state_check (FlTraceState *self);

/* Each is for the selected launch. */
void fl_trace_state_diagnose_launch (FlTraceState *self);
void fl_trace_state_report_launch (FlTraceState *self);

/* A program that is stopped leaves its trace, unchecked. */
void fl_trace_state_stop (FlTraceState *self);

/* The user's choice, which a check then leaves alone. @index counts from 1. */
void fl_trace_state_select (FlTraceState *self, guint index);

/* Ignored unless @trace is still the one on show. */
void fl_trace_state_note_saved (FlTraceState *self, const FlTrace *trace);
