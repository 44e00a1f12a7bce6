/* Compares what a launch was recorded to give with what the CPU makes of its recorded inputs. The
 * device takes no part, and need not be there. A checker keeps its references warm for launches
 * that are alike. It belongs to one thread, and waits for the parser and for workers. */
#pragma once

#include "fl-frame.h"
#include "fl-trace-cases.h"

typedef struct {
  FlStatus status;
  guint64 cells_checked;
  guint64 cells_wrong;
  guint64 cells_rounding;
  gboolean has_changed; /* The CPU does change something, so a match proves work. */
  char *message;        /* Unless it is a plain pass, a sentence or two; otherwise NULL. */
} FlLaunchResult;

void fl_launch_result_clear (FlLaunchResult *self);

/* Whether the launch went wrong, as opposed to being right or not known to be. */
gboolean fl_launch_result_is_bad (const FlLaunchResult *self);

typedef struct _FlLaunchChecker FlLaunchChecker;

/* @cases must have devices, and must outlive the checker. */
FlLaunchChecker *fl_launch_checker_new (FlTraceCases *cases);
void fl_launch_checker_free (FlLaunchChecker *self);

/* Sets @result, which the caller clears. Returns the comparison as a new frame, whose details are
 * the launch's FlTest; or NULL if there was nothing to compare. */
FlFrame *fl_launch_checker_check (FlLaunchChecker *self, const FlTraceLaunch *launch,
                                  FlLaunchResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlLaunchChecker, fl_launch_checker_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlLaunchResult, fl_launch_result_clear)
