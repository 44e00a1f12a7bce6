/* Checks the launches of a trace against the CPU, on several threads. A finished check never
 * changes, so threads may share it. */
#pragma once

#include "fl-launch-checker.h"

/* It owns all its fields. */
typedef struct {
  FlTraceCases *cases;
  GPtrArray *launches;     /* FlTraceLaunch: those that were to be checked, in order. */
  FlLaunchResult *results; /* Indexed like them. */
  gboolean is_whole;       /* All of the trace was to be checked. */
  double seconds;

  guint counts[FL_STATUS_ERROR + 1]; /* Of each status. */
  FlStatus status;
  const FlTraceLaunch *first_bad; /* Or NULL. A gross fault goes before an earlier slight one. */

  /* That launch, or else the last that was compared, with its frame. Each may be NULL. */
  const FlTraceLaunch *shown;
  FlFrame *frame;
} FlTraceCheck;

/* Is called for each launch as it is done, not quite in order, and by one thread at a time. @frame
 * may be NULL. All are borrowed. */
typedef void (*FlLaunchFunc) (const FlTraceLaunch *launch, const FlLaunchResult *result,
                              FlFrame *frame, double fraction_done, gpointer data);

/* Blocks. @ranges are FlLaunchRange, or NULL for all that the capture chose. If the cases'
 * cancellable is cancelled, the launches that are left are unverified. @func may be NULL. */
FlTraceCheck *fl_trace_check (FlTraceCases *cases, const GArray *ranges, FlLaunchFunc func,
                              gpointer data);
FlTraceCheck *fl_trace_check_ref (FlTraceCheck *self);
void fl_trace_check_unref (FlTraceCheck *self);

/* Calls @func on as many threads at once as the launches leave memory for, and waits. */
void fl_trace_check_run_threads (const FlTraceCheck *self, GThreadFunc func, gpointer data);

/* NULL unless that launch was to be checked. */
const FlLaunchResult *fl_trace_check_get_result (const FlTraceCheck *self,
                                                 const FlTraceLaunch *launch);

/* A sentence or two on the whole. The caller owns it. */
char *fl_trace_check_describe (const FlTraceCheck *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTraceCheck, fl_trace_check_unref)
