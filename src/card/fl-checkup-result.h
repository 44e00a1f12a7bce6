/* The results of a check-up: one for each workload and device, and their sum. A result owns all
 * that it points to. Any thread may call these. */
#pragma once

#include "fl-findings.h"

typedef struct {
  FlDeviceInfo *device;
  FlConfig config;
  FlTotals totals;
  FlStatus status;
  char *message;
  FlFrame *frame;       /* The first bad one, or else the last; NULL if there was none. */
  FlFindings *findings; /* Of that frame. */
} FlCheckupResult;

void fl_checkup_result_free (FlCheckupResult *self);

/* "Identical", "Not run"… */
const char *fl_checkup_result_get_word (const FlCheckupResult *self);

/* Counts of results. All zeros is empty. */
typedef struct {
  guint planned;
  guint by_status[FL_STATUS_ERROR + 1];
  FlTotals totals;
} FlCheckupSummary;

void fl_checkup_summary_add (FlCheckupSummary *self, const FlCheckupResult *result);

/* A pass only if every planned run was made and passed. */
FlStatus fl_checkup_summary_get_status (const FlCheckupSummary *self);
char *fl_checkup_summary_describe (const FlCheckupSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckupResult, fl_checkup_result_free)
