/* Compares the outputs of runs of one case. Any thread may call these. */
#pragma once

#include "fl-diff.h"

FlDiff fl_output_diff (const FlBuffer *buffer, GBytes *actual, GBytes *expected, FlPool *pool);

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
gboolean fl_outputs_match_recording (const FlCase *work, GBytes *const *actual);

/* Lists one plane of each buffer. */
void fl_case_list_plane (const FlCase *work, FlPlane plane, GBytes *values[FL_MAX_BUFFERS]);

/* A copy whose outputs expect @values: all of them, or only those that expect nothing yet. */
FlCase *fl_case_expecting (const FlCase *work, GBytes *const *values, gboolean all);

/* Whether every output has values in that plane. */
gboolean fl_case_has_plane (const FlCase *work, FlPlane plane);

/* Whether any output is expected to end as other than it began. If none is, a device that does
 * nothing gives the expected values too, and they prove no work. */
gboolean fl_case_expects_change (const FlCase *work);
