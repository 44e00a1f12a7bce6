/* What the runs of one workload on one device have given, with the frame that tells most. Unlike a
 * check-up's record, it lasts only as long as the process. A result owns all that it points to. Any
 * thread may call these. */
#pragma once

#include "fl-checkup-record.h"
#include "fl-findings.h"

typedef struct {
  FlDeviceInfo *device;
  FlConfig config; /* Of the latest run; its workload is NULL if there was none. */
  FlTotals totals;
  FlFrame *frame;       /* The first bad one, or else the last; NULL if there was none. */
  FlFindings *findings; /* Of that frame. */
} FlCheckupResult;

void fl_checkup_result_clear (FlCheckupResult *self);

/* Makes @frame its frame, and reads its findings. */
void fl_checkup_result_set_frame (FlCheckupResult *self, FlFrame *frame);

/* What a record keeps of the frame. The caller owns them. The first two may be NULL. */
GVariant *fl_checkup_result_dup_units (const FlCheckupResult *self);
GBytes *fl_checkup_result_draw (const FlCheckupResult *self);
char *fl_checkup_result_describe_errors (const FlCheckupResult *self);
FlSuspect fl_checkup_result_get_suspect (const FlCheckupResult *self);
