/* Where a case's expected values come from: its file, a twin, a second device, or the CPU
 * references. A runner belongs to one thread, and waits for workers. */
#pragma once

#include "fl-check-task.h"
#include "fl-cpu-references.h"
#include "fl-dialect.h"
#include "fl-draft.h"

typedef struct {
  FlDeviceList *devices; /* Among which the CPU references are found. */
  FlDraft *twin;         /* A draft that should give the same outputs, or NULL. */
  FlDeviceInfo *device;  /* Stands in for the CPU references, or NULL. */

  /* For the launches of a trace, about how many there are of this shape; otherwise 0. */
  guint n_cases;
} FlReference;

typedef struct _FlExpectation FlExpectation;
struct _FlExpectation {
  FlTest *test; /* With expected values for every output. */
  FlExpectedOrigin origin;
  guint64 cells_unwritten;
  gboolean is_independent; /* A CPU reference other than the driver under test gave these values. */
  gboolean may_be_flushed; /* Only drivers that flush denormals gave these values. */
  /* Of the CPU references that gave something else. Any may be NULL. */
  const FlReadback *dissenters[FL_MAX_CPU_REFERENCES];
  /* If the values are not independent, those of a dissenter that is; or NULL. */
  const FlExpectation *independent;
};

typedef struct _FlReferenceRunner FlReferenceRunner;

/* @dialect is the suspect's, for the case that will be run, and must outlive the runner. */
FlReferenceRunner *fl_reference_runner_new (const FlReference *reference,
                                            const FlDeviceInfo *suspect, const FlDialect *dialect,
                                            const FlWaitOptions *wait);
void fl_reference_runner_free (FlReferenceRunner *self);

/* Tells it of the case's check, or NULL, which it borrows and may wait for. */
void fl_reference_runner_set_check (FlReferenceRunner *self, FlCheckTask *check);

/* Later calls are for the same case with other contents. With nobody to ask, the answer is the
 * suspect's own, and doubted. The runner owns it until the next call. */
const FlExpectation *fl_reference_runner_run (FlReferenceRunner *self, const FlTest *test,
                                              const FlReadback *suspect, GError **error);

/* Lets its workers go, for a case whose contents stay as they are. */
void fl_reference_runner_release_workers (FlReferenceRunner *self);

/* For a launch of a trace whose first answer did not clear it: asks the other CPU references too.
 */
const FlExpectation *fl_reference_runner_try_again (FlReferenceRunner *self, const FlTest *test,
                                                    const FlReadback *recorded, GError **error);

/* After that: whether @diff, which is of that buffer, has a wrong value that no reference sides
 * with, or that two independent ones are against. */
gboolean fl_reference_runner_convicts (const FlReferenceRunner *self, guint buffer,
                                       const FlDiff *diff);

/* For each of @work's outputs, lists the twin's of the same name, or else of the same rank. */
gboolean fl_twin_match_outputs (const FlCase *work, const FlCase *twin, const FlReadback *twins,
                                GBytes *values[FL_MAX_BUFFERS], GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlReferenceRunner, fl_reference_runner_free)
