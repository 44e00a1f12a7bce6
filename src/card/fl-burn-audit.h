/* Checks the burn's results against the CPU, and counts them in a report. An audit belongs to the
 * thread of its run. */
#pragma once

#include "fl-burn-report.h"

typedef struct _FlBurnAudit FlBurnAudit;

/* A launch that has ended. It owns nothing. */
typedef struct {
  const FlBurnLaunch *launch;
  const FlBurnResult *results;
  FlBurnLoad load;
  FlSensorReading sensors;
  FlBurnError *repeats; /* The record of the report whose problem it repeats, or NULL. */
} FlBurnOutcome;

/* Both outlive it. */
FlBurnAudit *fl_burn_audit_new (const FlBurn *burn, FlBurnReport *report);
void fl_burn_audit_free (FlBurnAudit *self);

/* Adds the results to the report, and to the counts of @frame. The CPU solves each problem when it
 * first comes, so this may take a while. It fails only if it is cancelled. */
gboolean fl_burn_audit_check (FlBurnAudit *self, const FlBurnOutcome *outcome, FlFrame *frame,
                              GCancellable *cancellable, GError **error);
