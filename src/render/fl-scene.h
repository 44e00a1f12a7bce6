/* The colours of a frame, without any marks. Any thread may call these. */
#pragma once

#include "fl-frame.h"
#include "fl-view.h"

typedef struct {
  const FlFrame *frame;
  FlSampling sampling; /* All pixels, or from fl_scene_choose_sampling(). */

  /* What is painted if the workload has no picture of its own. */
  const FlDiff *diff;
  guint channel;
} FlScene;

/* As few pixels as @viewport needs, if the frame's workload can paint a part of its picture. */
FlSampling fl_scene_choose_sampling (const FlFrame *frame, const FlViewport *viewport);

/* Returns: (transfer full): a guint32 for each sample, in a block from @pool. */
GBytes *fl_scene_paint (const FlScene *self, gboolean from_device, FlPool *pool);
