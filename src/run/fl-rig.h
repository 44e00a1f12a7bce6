/* A whole case, built on one device and ready to run again and again. */
#pragma once

#include "fl-signature.h"
#include "fl-worker.h"

typedef enum {
  FL_RIG_SUSPECT, /* Buffers are guarded, and poisoned where the case leaves them undefined. */
  FL_RIG_WITNESS, /* With another poison, so that a result which depends on it cannot agree. */
  FL_RIG_BARE,    /* Neither: they would blind Oclgrind. */
} FlRigMode;

/* What one run left behind, indexed like the case's buffers. */
typedef struct {
  GBytes *values[FL_MAX_BUFFERS];
  GBytes *guards[FL_MAX_BUFFERS][2]; /* Before and after; only for a guarded suspect. */

  /* Cells that a witness left alone. It gives them the suspect's poison. */
  guint64 unwritten[FL_MAX_BUFFERS];

  char *printed;
  double seconds;
} FlYield;

void fl_yield_free (FlYield *self);

typedef struct _FlRig FlRig;

/* Checks the launches against the kernels, and allocates the buffers. */
FlRig *fl_rig_new (const FlDeviceInfo *device, const FlCase *work, FlRigMode mode,
                   const FlPatience *patience, GError **error);
void fl_rig_free (FlRig *self);

/* @work is the rig's case, or a copy with other contents or launches. Only a suspect runs the
 * planted ones. */
FlYield *fl_rig_run (FlRig *self, const FlCase *work, GError **error);
/* As a witness always does. */
FlYield *fl_rig_run_with_other_poison (FlRig *self, const FlCase *work, GError **error);

/* Replaces the buffers by new ones, which lie elsewhere in the device's memory. */
gboolean fl_rig_move (FlRig *self, const FlCase *work, GError **error);

FlWorker *fl_rig_get_worker (FlRig *self);
GPtrArray *fl_rig_get_signatures (FlRig *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlRig, fl_rig_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlYield, fl_yield_free)
