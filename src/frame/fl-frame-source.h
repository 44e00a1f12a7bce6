/* A workload that is running on a device, and makes checked frames. Its calls block, and belong to
 * the thread of its run. */
#pragma once

#include "fl-frame.h"
#include "fl-run-options.h"
#include "fl-sensor-monitor.h"

typedef enum {
  FL_STAGE_DEVICE,
  FL_STAGE_READ_BACK,
  FL_STAGE_REFERENCE,
  FL_STAGE_COMPARE,
  FL_N_STAGES,
} FlStage;

typedef enum {
  FL_PACE_LAST,   /* No frame follows soon, so the device does not run ahead. */
  FL_PACE_STEADY, /* The device runs one step ahead. */
  FL_PACE_FULL,   /* As much overlap as helps, at the cost of memory. */
} FlPace;

/* Each source's own state begins with this. */
struct _FlFrameSource {
  /* Set by the source, which owns the first two. */
  FlWorker *worker;
  FlSimulation *simulation;
  const FlDeviceInfo *device;
  FlTotals first_totals; /* What holds before any frame; its counts are 0. */

  /* Optional, and owned by the source: the checker's run of the case. Where outputs are fed back,
   * it is replaced in a frame whose contents are to be checked too. */
  FlCheckTask *check_task;

  /* Fills in @frame. */
  gboolean (*advance) (FlFrameSource *self, FlFrame *frame, FlPace pace, GError **error);
  void (*forget) (FlFrameSource *self); /* Optional: drops findings that it keeps itself. */
  void (*free) (FlFrameSource *self);

  /* Set by the run, before the first frame. */
  FlPool *pool; /* For blocks that the worker never sees. */
  FlPlant plant;
  GCancellable *cancellable;
  FlSensorMonitor *sensors; /* NULL if the device has no PCI address. */

  /* If not NULL, stages take turns instead of overlapping, and add their times here. */
  double *stage_seconds;
};

/* For a workload with a kernel file: sets up the simulation, and opens a worker with that file
 * built in it. fl_frame_source_close() undoes it, even after a failure. */
gboolean fl_frame_source_open (FlFrameSource *self, const FlRunOptions *options,
                               const FlDeviceInfo *device, const FlWaitOptions *wait,
                               GError **error);
void fl_frame_source_close (FlFrameSource *self);

/* Leaves the device idle for that long, or until the run is cancelled. */
void fl_frame_source_rest (FlFrameSource *self, double seconds);
