/* Something that makes checked frames on a device. */
#pragma once

#include "fl-oracle.h"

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

typedef struct _FlSource FlSource;

/* The run owns and sets every field but the functions. */
struct _FlSource {
  FlWorker *worker; /* With the simulation's program built. */
  FlSimulation *simulation;
  const FlDeviceInfo *device;
  FlPool *pool; /* For blocks that the worker never sees. */
  FlPlant plant;
  GCancellable *cancellable;

  /* If not NULL, stages take turns instead of overlapping, and add their times here. */
  double *stage_seconds;

  /* Fills in @frame. */
  gboolean (*advance) (FlSource *self, FlFrame *frame, FlPace pace, GError **error);
  void (*forget) (FlSource *self); /* Optional: drops findings that it keeps itself. */
  void (*free) (FlSource *self);
};

/* Runs a scenario's steps and checks each against its reference. Copies @base. */
FlSource *fl_stepper_new (const FlSource *base, GError **error);

/* The whole-card memory test. */
FlSource *fl_soak_new (const FlSource *base, GError **error);

/* Runs a case with launches of its own. @rig and what @reference names must outlive it. */
FlSource *fl_repeater_new (const FlSource *base, FlRig *rig, const FlReference *reference,
                           const FlPatience *patience);
