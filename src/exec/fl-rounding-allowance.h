#pragma once

#include "fl-check-task.h"
#include "fl-reference.h"

/* Widens a run's expected values by each cell's freedom, as far as the device's results call for
 * that, and finds out which work-items wrote the cells. It belongs to one thread, and waits for the
 * parser and for workers. */
typedef struct _FlRoundingAllowance FlRoundingAllowance;

/* When the case is run with checks, which is what tells the writer of each cell. */
typedef enum {
  FL_CHECK_IF_WRONG,
  FL_CHECK_MEANWHILE, /* In the background, so that later frames know it. */
  FL_CHECK_AT_ONCE,
  FL_CHECK_NEVER,
} FlCheckTiming;

/* It owns nothing, and all must outlive the allowance. */
typedef struct {
  const FlDeviceList *devices;
  const FlDeviceInfo *suspect;
  const FlDialect *dialect;
  FlCheckTiming timing;
  gboolean checks_first_frame; /* Also of a simulation, whose contents then change. */
  /* With FL_CHECK_AT_ONCE, for a large case: one worker runs at a time, and a result that is
   * explained gets no bounds but itself. */
  gboolean spares_memory;
  gboolean has_many_cases; /* Each with contents and values of its own, as in a trace. */
  FlWaitOptions wait;
} FlRoundingOptions;

FlRoundingAllowance *fl_rounding_allowance_new (const FlRoundingOptions *options);
void fl_rounding_allowance_free (FlRoundingAllowance *self);

/* To be called before the first run of @work, and again whenever its contents change. */
void fl_rounding_allowance_begin (FlRoundingAllowance *self, const FlCase *work);

/* For FL_CHECK_AT_ONCE and a large case: waits for the check, and returns its outputs if they can
 * serve as the CPU's; otherwise NULL. The allowance owns the result. */
const FlExpectation *fl_rounding_allowance_expect_checked (FlRoundingAllowance *self,
                                                           const FlTest *test,
                                                           const FlReadback *suspect);

/* Returns @exact with its bounds widened for @suspect, and with any doubt lifted that rounding
 * explains. If the freedom cannot be measured, nothing is widened. The allowance owns the result
 * until the next call. */
const FlExpectation *fl_rounding_allowance_apply (FlRoundingAllowance *self,
                                                  const FlExpectation *exact,
                                                  const FlReadback *suspect);

/* Of the present contents, or NULL. The allowance owns them. The first wrong run starts a check if
 * there is none, and the second function then waits for it. */
FlCheckTask *fl_rounding_allowance_get_task (FlRoundingAllowance *self, gboolean is_wrong);
FlCheckReport *fl_rounding_allowance_get_report (FlRoundingAllowance *self, gboolean is_wrong);
