/* The one loop that makes frames until a run is over. It blocks, and calls back on its own thread.
 */
#pragma once

#include "fl-run.h"

/* With all zeros, only a failure, a cancellation or a callback ends it. */
typedef struct {
  /* It ends at the first of these that is set. */
  guint64 frames;
  double seconds;
  gboolean until_fault;
  gboolean one_round; /* If the source has rounds, one of them replaces the limit on frames. */

  /* Only a fault ends it before these are met. */
  guint64 least_frames;
  gboolean covers_all; /* Every cell of the source has been checked once. */

  /* The seconds count from the end of the first frame, which includes compiling. */
  gboolean skips_warm_up;

  FlPace pace;
  gboolean goes_on; /* More frames follow the loop, so the device may run ahead of its last. */

  /* Both are optional, and return FALSE to end the loop. The first may wait, and change the run or
   * the pace. The second borrows the frame; if it sets @error, the loop fails. */
  gboolean (*before_frame) (FlRun *run, FlPace *pace, gpointer data);
  gboolean (*on_frame) (FlFrame *frame, double fraction_done, gpointer data, GError **error);
  gpointer data;
} FlRunLoop;

/* Limits count from this call on. Cancelling the run makes it fail. */
gboolean fl_run_loop (FlRun *run, const FlRunLoop *loop, GError **error);

/* What a run found. It owns its frames and its error; all zeros is empty. */
typedef struct {
  FlTotals totals;
  FlFrame *first_bad;
  FlFrame *latest; /* The last bad frame, or else the last. Of cumulative frames, the last. */
  GError *error;
  FlKernelCheck *kernel_check; /* Or NULL. */
} FlRunResult;

/* Starts a run, loops, and ends it. If it cannot start, only the error is set, and the sensors if
 * the driver was the cause. */
void fl_run_to_end (FlDeviceInfo *device, const FlRunOptions *options, const FlRunLoop *loop,
                    GCancellable *cancellable, FlRunResult *result);

/* Keeps a reference to @frame if it is one of the two. */
void fl_run_result_add_frame (FlRunResult *self, FlFrame *frame);

/* The frame that tells most, or NULL. */
FlFrame *fl_run_result_get_frame (const FlRunResult *self);

void fl_run_result_clear (FlRunResult *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlRunResult, fl_run_result_clear)
