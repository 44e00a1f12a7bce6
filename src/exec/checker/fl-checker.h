/* Runs a rewritten case on the CPU. A checker belongs to one thread, and waits for a worker. */
#pragma once

#include "fl-checked-case.h"
#include "fl-device-list.h"
#include "fl-executor.h"

/* Where a rewritten case may run. It owns nothing. */
typedef struct {
  const FlDeviceList *devices;
  const FlDeviceInfo *avoided; /* No device of its driver is taken. It may be NULL. */
  FlWaitOptions wait;
} FlCheckerOptions;

typedef struct {
  FlCheckedCase *checked;
  const FlDeviceInfo *device;
  FlExecutor *executor;
  FlReadback *plain; /* Of the first run, which varies nothing. */
} FlChecker;

/* Takes the first CPU driver that can build @checked and run it on the contents of @original; and
 * failing those Oclgrind, if the case is small. */
FlChecker *fl_checker_new (FlCheckedCase *checked, const FlCase *original, gboolean reads_records,
                           const FlCheckerOptions *options, GError **error);
/* Likewise, and the first run is of @turn. */
FlChecker *fl_checker_new_for_turn (FlCheckedCase *checked, const FlCase *original,
                                    const FlTurn *turn, const FlCheckerOptions *options,
                                    GError **error);
void fl_checker_free (FlChecker *self);

FlReadback *fl_checker_run (FlChecker *self, const FlCase *original, const FlTurn *turn,
                            GError **error);

/* Checks take longer than the kernel itself, so they get a multiple of the timeout in @wait. */
FlCheckerOptions fl_checker_options_for (const FlDeviceList *devices, const FlWaitOptions *wait);

FlClcOptions fl_checker_options_for_parser (const FlCheckerOptions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlChecker, fl_checker_free)
