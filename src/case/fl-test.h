/* A case, and beside it what is known of its results. Like a case, it is filled in by whoever makes
 * it and is never changed afterwards, so threads may share it. */
#pragma once

#include "fl-case.h"

/* Of one buffer, after the last launch. Each may be NULL. */
typedef struct {
  GBytes *expected;
  GBytes *recorded;     /* What some device once gave. */
  GBytes *permitted[2]; /* Around the expected values, as the buffer's allowance says. */
} FlResults;

typedef struct {
  FlCase *work;
  FlResults results[FL_MAX_BUFFERS]; /* Indexed like its buffers. */

  /* The expected values are only what a reference once gave, as in a bug report. Otherwise they
   * are the word of the case's author. */
  gboolean expected_is_computed;
} FlTest;

/* With no results yet. Takes a reference to @work. */
FlTest *fl_test_new (FlCase *work);
/* With a copy of the case, which may be changed. The values are shared. */
FlTest *fl_test_copy (const FlTest *self);

/* A test of the very same case, whose results may be changed. */
FlTest *fl_test_copy_results (const FlTest *self);

FlTest *fl_test_ref (FlTest *self);
void fl_test_unref (FlTest *self);

/* Removes the buffers that no launch uses, and their results. */
void fl_test_drop_unused_buffers (FlTest *self);

/* A test of the same case in which outputs that expected nothing expect @values, which is indexed
 * like the buffers. */
FlTest *fl_test_expecting (const FlTest *self, GBytes *const *values);

/* The test owns the values. */
void fl_test_list_expected (const FlTest *self, GBytes *values[FL_MAX_BUFFERS]);

/* Whether two tests of one case expect and permit the same values. */
gboolean fl_test_expects_same (const FlTest *self, const FlTest *other);

/* Whether every output has such values. */
gboolean fl_test_has_expected (const FlTest *self);
gboolean fl_test_has_recorded (const FlTest *self);

/* Whether any output is expected to end as other than it began. If none is, a device that does
 * nothing gives the expected values too, and they prove no work. */
gboolean fl_test_expects_change (const FlTest *self);

/* Makes @self hold the same values as @other, or none if that is NULL. */
void fl_results_set (FlResults *self, const FlResults *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTest, fl_test_unref)
