/* Turns a frame into a picture, with its wrong cells marked on a chosen scale. Any thread may call
 * these, and the caller owns the results. */
#pragma once

#include "fl-frame.h"
#include "fl-picture.h"

typedef enum {
  FL_SCALE_ULP,
  FL_SCALE_WRONG,
  FL_SCALE_ABSOLUTE,
  FL_SCALE_SIGNED,
  FL_SCALE_BITS,
} FlScale;

/* Indexed by FlScale. */
extern const FlChoice fl_scale_choices[];

/* All zeros is the default: every buffer and channel, in ULP, over the natural range. */
typedef struct {
  FlScale scale;
  const char *role; /* Interned: only the buffer with this role. */
  guint channel;    /* Counted from 1: only this channel. */
  double low;       /* The ends of the ramp, where positive. */
  double high;
} FlHeatmapOptions;

gboolean fl_heatmap_options_equal (const FlHeatmapOptions *a, const FlHeatmapOptions *b);
gboolean fl_heatmap_options_include (const FlHeatmapOptions *self, const FlCheck *check);

/* The pixels come from @pool. Without @with_cpu, the picture may lack the CPU's. */
FlPicture *fl_heatmap_paint (const FlFrame *frame, const FlHeatmapOptions *options,
                             gboolean with_cpu, FlPool *pool);

/* The two halves of that. Between them, the caller may give the picture a sampling from
 * fl_scene_choose_sampling(). */
FlPicture *fl_heatmap_mark (const FlFrame *frame, const FlHeatmapOptions *options, FlPool *pool);
void fl_heatmap_colour (FlPicture *picture, const FlFrame *frame, const FlHeatmapOptions *options,
                        gboolean with_cpu, FlPool *pool);
