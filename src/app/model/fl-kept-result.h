/* What is left of a run that has been stopped. A test may have run all night and cannot be resumed,
 * so one result is kept for each workload and device. It never changes. Main thread only. */
#pragma once

#include "fl-session.h"

#include <gio/gio.h>

#define FL_TYPE_KEPT_RESULT (fl_kept_result_get_type ())
G_DECLARE_FINAL_TYPE (FlKeptResult, fl_kept_result, FL, KEPT_RESULT, GObject)

/* Copies what it needs of @report, which must have a frame. @first_bad may be NULL. A result that
 * @matters is not discarded without asking the user. */
FlKeptResult *fl_kept_result_new (const FlSessionReport *report, FlFrame *first_bad,
                                  gboolean matters);

/* The result owns what these three return. The frame is the run's last. */
FlFrame *fl_kept_result_get_frame (FlKeptResult *self);
/* NULL if no frame was bad, or if the last frame holds all errors. */
FlFrame *fl_kept_result_get_first_bad (FlKeptResult *self);
/* What ended the run, or NULL. */
const GError *fl_kept_result_get_error (FlKeptResult *self);

gboolean fl_kept_result_matters (FlKeptResult *self);

/* Gives the frame, the timeline and the error to the report of an idle session. */
void fl_kept_result_fill_report (FlKeptResult *self, FlSessionReport *report);

/* Whether @frame comes from @workload on @device, which may be NULL and then matches nothing. */
gboolean fl_frame_comes_from (const FlFrame *frame, const FlWorkload *workload,
                              const FlDeviceInfo *device);

/* These work on a store of FlKeptResults, which owns what they return: a result, or NULL. */
FlKeptResult *fl_kept_results_find (GListStore *results, const FlWorkload *workload,
                                    const FlDeviceInfo *device);
FlKeptResult *fl_kept_results_find_one_that_matters (GListStore *results);
/* Replaces an earlier result of the same workload and device. */
void fl_kept_results_add (GListStore *results, FlKeptResult *result);
void fl_kept_results_remove (GListStore *results, const FlWorkload *workload,
                             const FlDeviceInfo *device);
