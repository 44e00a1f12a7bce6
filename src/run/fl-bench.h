/* Measures a device's own limits, and how close to them a workload is checked. These calls
 * block. */
#pragma once

#include "fl-run.h"

#define FL_BENCH_SAMPLES 7

typedef struct {
  double median;
  double least;
  double greatest;
} FlSpread;

/* In bytes a second. A copy counts what it reads and what it writes. */
typedef struct {
  FlSpread copy;
  FlSpread read_back;
  guint64 copied_bytes;
} FlDeviceRates;

typedef struct {
  FlTotals totals;
  gboolean measured; /* Not if any cell was wrong, or the run failed or was stopped. */
  FlSpread frames_per_second;
  FlSpread cells_per_second;
  FlSpread bytes_per_second;           /* 0 unless the source counts the bytes that it moves. */
  FlSpread stage_seconds[FL_N_STAGES]; /* If the workload times its stages; likewise the next. */
  FlSpread paint_seconds;
  gsize pool_bytes;
} FlWorkloadRates;

typedef struct {
  double sample_seconds;
  gboolean (*should_stop) (void);
} FlBenchOptions;

/* Fails with FL_ERROR_DRIVER if the copy is not a true one. */
gboolean fl_bench_device (const FlDeviceInfo *device, double timeout_seconds,
                          const FlBenchOptions *options, FlDeviceRates *rates, GError **error);

gboolean fl_bench_workload (FlDeviceInfo *device, const FlRunOptions *run_options,
                            const FlBenchOptions *options, FlWorkloadRates *rates, GError **error);

/* A checked frame's time over that of its slowest stage alone. */
double fl_workload_rates_get_overhead (const FlWorkloadRates *self);
