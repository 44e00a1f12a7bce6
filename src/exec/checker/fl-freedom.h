/* Finds by experiment how far each cell of a case may legally differ. The CPU runs the rewritten
 * case again and again, each time with other choices for what OpenCL leaves open, until the spread
 * holds a device's results or the budget is spent. The budget counts operations, not seconds.
 * An FlFreedom belongs to one thread, and waits for the parser and a worker. */
#pragma once

#include "fl-check-report.h"
#include "fl-test.h"

typedef struct _FlFreedom FlFreedom;

/* @work is in the dialect of @suspect. Nothing runs yet. The options' devices must outlive it.
 * @more are freedoms to vary besides the suspect's own. */
FlFreedom *fl_freedom_new (FlCase *work, const FlDeviceInfo *suspect, FlVariations more,
                           const FlCheckerOptions *options, GError **error);
void fl_freedom_free (FlFreedom *self);

/* Forgets what was measured, for the same case with other contents and values. */
void fl_freedom_take_contents (FlFreedom *self, const FlCase *work);

/* Builds the case and runs it once, which measuring would otherwise begin with. */
gboolean fl_freedom_prepare (FlFreedom *self, GError **error);

/* Lets its worker go until it is needed again. */
void fl_freedom_release_worker (FlFreedom *self);

/* Those that the device has, and that the reachable code gives occasion for. */
FlVariations fl_freedom_list (const FlFreedom *self);

/* Whether the case is so large that a report would save turns. */
gboolean fl_freedom_is_costly (const FlFreedom *self);

/* What is to be explained. It owns nothing. */
typedef struct {
  const FlTest *expected;
  GBytes *const *actual; /* Indexed like the buffers. */
  /* Optional. With it, a costly case runs only the work-groups that wrote the cells in question. */
  const FlCheckReport *report;
  /* Leaves out the outputs for which the case states a tolerance of its own. */
  gboolean respects_tolerances;
} FlDifference;

typedef struct {
  gboolean is_explained;
  gboolean is_open; /* Values that are not explained depend on the order of work-items. */
} FlExplanation;

/* Runs as many more turns as it takes, or as the budget allows. */
gboolean fl_freedom_measure (FlFreedom *self, const FlDifference *difference,
                             FlExplanation *explanation, GError **error);

/* Returns a test like the expected one, whose bounds are widened by all that has been measured. */
FlTest *fl_freedom_permit (const FlFreedom *self, const FlDifference *difference);

/* How many values remain beyond the spread that the freedoms of @turn give at its sites alone. What
 * has been measured stays as it is. */
gboolean fl_freedom_weigh (FlFreedom *self, const FlDifference *difference, FlTurn turn,
                           guint64 *n_beyond, GError **error);

/* Whether weighing is cheap enough for a search among the sites. */
gboolean fl_freedom_can_weigh_often (const FlFreedom *self, const FlDifference *difference);

const FlCheckedCase *fl_freedom_get_checked_case (const FlFreedom *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlFreedom, fl_freedom_free)
