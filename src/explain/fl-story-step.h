/* One value that a work-item computed or loaded, on the CPU and on the device. Loops, their
 * iterations and calls of the kernel's own functions are steps too, and hold others. */
#pragma once

#include "fl-check-report.h"
#include "fl-defect.h"

typedef enum {
  FL_SIDE_CPU,
  FL_SIDE_DEVICE,
  FL_N_SIDES,
} FlSide;

/* The memory that a load or a store touched on the CPU. It owns nothing. */
typedef struct {
  const FlKernelObject *object; /* NULL if it is not known. */
  const FlSite *site;           /* NULL for an image. */
  gint64 offset_bytes;
  int buffer; /* Of the case; -1 for any other memory, and outside the buffer. */
  gsize cell;
  gsize buffer_offset_bytes; /* The object may be only a part of the buffer. */

  /* Who had written it. There is no launch if nobody had. */
  guint32 writer_number;
  FlWorkItem writer;
  const FlSite *writer_site;
  gboolean writer_has_fault;
} FlStepPlace;

typedef struct _FlStoryStep FlStoryStep;
struct _FlStoryStep {
  const FlWatchSite *site; /* NULL for the kernel itself. An iteration has its loop's. */
  FlStoryStep *parent;
  GPtrArray *children; /* NULL unless it holds steps, which it then owns. */
  gboolean is_iteration;
  guint index;  /* Among its parent's children. */
  guint number; /* From 1, in order; 0 for a step that holds others. */

  gboolean is_reached[FL_N_SIDES];
  const void *values[FL_N_SIDES]; /* The site's lanes, in the story's logs; or NULL. */
  gboolean is_last_value;         /* The log was full, and kept only the last value of the site. */
  gboolean is_marked;             /* The story points to it, or to a step that it holds. */

  FlStepPlace place;
  gboolean is_undefined;     /* What the CPU loaded only stands in for a value that there is not. */
  FlDefect *defect;          /* What the checker found here, or NULL. The step owns it. */
  const char *fused_product; /* The text of one that the device did not round; or NULL. */
};

typedef enum {
  FL_STEP_SAME,
  FL_STEP_SLIGHT, /* Only in the last bits of a float. */
  FL_STEP_DIFFERS,
} FlStepDifference;

/* @site and @parent are NULL for the kernel itself. */
FlStoryStep *fl_story_step_new (const FlWatchSite *site, FlStoryStep *parent, gboolean holds_steps);
void fl_story_step_free (FlStoryStep *self);

static inline FlStoryStep *
fl_story_step_child (const FlStoryStep *self, guint index)
{
  return g_ptr_array_index (self->children, index);
}

static inline gboolean
fl_story_step_is_loop (const FlStoryStep *self)
{
  return self->site != NULL && self->site->kind == FL_WATCH_LOOP && !self->is_iteration;
}

/* The one after it, where a step comes before those that it holds; NULL at the end. */
FlStoryStep *fl_story_step_next (const FlStoryStep *self);

guint fl_story_step_count_iterations (const FlStoryStep *loop, FlSide side);

/* That side must have a value. */
guint64 fl_story_step_get_lane (const FlStoryStep *self, FlSide side, guint lane);

/* A step that one side has no value for is the same. @lane, which may be NULL, is set to the first
 * that differs so much. */
FlStepDifference fl_story_step_compare (const FlStoryStep *self, guint *lane);

/* The first lane that is a NaN on that side, or -1. */
int fl_story_step_find_nan (const FlStoryStep *self, FlSide side);
