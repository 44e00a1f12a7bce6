/* Something that makes checked frames on a device. */
#pragma once

#include "fl-frame.h"
#include "fl-reference.h"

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

typedef struct _FlFrameSource FlFrameSource;

/* The run owns and sets every field but the functions. */
struct _FlFrameSource {
  FlWorker *worker; /* With the simulation's program built. */
  FlSimulation *simulation;
  const FlDeviceInfo *device;
  FlPool *pool; /* For blocks that the worker never sees. */
  FlPlant plant;
  GCancellable *cancellable;

  /* If not NULL, stages take turns instead of overlapping, and add their times here. */
  double *stage_seconds;

  /* Fills in @frame. */
  gboolean (*advance) (FlFrameSource *self, FlFrame *frame, FlPace pace, GError **error);
  void (*forget) (FlFrameSource *self); /* Optional: drops findings that it keeps itself. */
  void (*free) (FlFrameSource *self);
};

/* Runs a scenario's steps and checks each against its reference. Copies @base. */
FlFrameSource *fl_scenario_source_new (const FlFrameSource *base, GError **error);

/* The whole-card memory test. */
FlFrameSource *fl_memtest_new (const FlFrameSource *base, GError **error);

/* Runs a case with launches of its own. @executor and what @reference names must outlive it. */
FlFrameSource *fl_case_source_new (const FlFrameSource *base, FlTest *test, FlExecutor *executor,
                                   const FlReference *reference, const FlWaitOptions *wait);
