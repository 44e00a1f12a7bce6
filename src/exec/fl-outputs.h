/* Compares the outputs of runs of one case. Any thread may call these. */
#pragma once

#include "fl-diff.h"
#include "fl-test.h"

/* With the expected values in @results, and whatever they permit. The caller clears the diff. */
FlDiff fl_output_diff (const FlBuffer *buffer, GBytes *actual, const FlResults *results,
                       FlPool *pool);

/* How far apart two runs' outputs are. */
typedef enum {
  FL_AGREE_EXACTLY,
  FL_AGREE_WITHIN_ALLOWANCE,
  FL_AGREE_ROUGHLY, /* Rounding might explain it. */
  FL_DISAGREE,
} FlAgreement;

/* Both are indexed like the case's buffers. */
FlAgreement fl_outputs_compare (const FlCase *work, GBytes *const *actual, GBytes *const *expected);

/* Whether the outputs are those that were recorded, apart from cells that this run left unwritten.
 */
gboolean fl_outputs_match_recording (const FlTest *test, GBytes *const *actual);

/* Whether any cell is beyond what @test expects and permits. */
gboolean fl_outputs_are_wrong (const FlTest *test, GBytes *const *actual);

/* The sum over all values of how far apart they are, each as a share of the larger of the two. */
double fl_outputs_measure_distance (const FlCase *work, GBytes *const *one, GBytes *const *other);

/* Whether @diff has a wrong value that none of @others, which ends with NULL, comes much nearer to
 * than the expected one. */
gboolean fl_diff_has_unsupported_value (const FlDiff *diff, GBytes *const *others);
