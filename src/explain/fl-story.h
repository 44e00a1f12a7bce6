/* How one cell, or one element that a kernel loaded, came by its value: the work-item that wrote
 * it, and all that this computed on the CPU and on the device. A finished story never changes, so
 * threads may share it. */
#pragma once

#include "fl-frame.h"
#include "fl-story-step.h"

/* What all stories of one frame share. It owns its fields. */
typedef struct {
  FlFrame *frame;
  FlCase *work;       /* The frame's launches, as the device ran them. */
  FlCase *translated; /* The same in the device's dialect, for any driver. */
  FlCheckReport *report;
} FlStorySubject;

/* What became of the cell when the device ran the watched kernel. */
typedef enum {
  FL_WATCH_EFFECT_NONE,
  FL_WATCH_EFFECT_CHANGES,  /* The plain kernel repeats its answer, and the watched one has another.
                             */
  FL_WATCH_EFFECT_UNSTEADY, /* The plain kernel does not repeat its answer either. */
  FL_WATCH_EFFECT_UNDEFINED, /* It is another, in a kernel whose faults permit any answer. */
} FlWatchEffect;

typedef struct {
  FlStorySubject *subject;

  /* What it is about: one component of a cell, or else what a step of another story loaded. */
  gboolean is_of_cell;
  FlStepPlace target; /* Its writer is the work-item whose steps these are. */
  guint component;
  FlElement element; /* Of a cell, like the next two. */
  guint64 cell_values[FL_N_SIDES];
  FlGrade grade;

  FlStoryStep *root;    /* NULL if no work-item writes it. */
  gboolean is_cut;      /* The logs had no room for all steps. */
  GError *device_error; /* Why there are only the CPU's values; or NULL. */
  FlWatchEffect watch_effect;
  guint64 watched_value;

  /* Each may be NULL. The last five are the first of their kinds, and do not come after the store.
   */
  const FlStoryStep *store;      /* Of the value in question. */
  const FlStoryStep *cause;      /* The step to look at first. */
  const FlStoryStep *difference; /* A slight one only if there is no other. */
  const FlStoryStep *overflow;   /* Before the first real difference, which it may explain. */
  const FlStoryStep *slight;
  const FlStoryStep *fused;
  const FlStoryStep *nan; /* Only if a NaN is stored. */
  FlSide nan_side;

  /* What the steps point into. */
  FlCheckedCase *checked;
  GBytes *logs[FL_N_SIDES];
} FlStory;

/* Its maker fills it in. */
FlStorySubject *fl_story_subject_new (void);
FlStorySubject *fl_story_subject_ref (FlStorySubject *self);
void fl_story_subject_unref (FlStorySubject *self);

FlStory *fl_story_new (FlStorySubject *subject);
FlStory *fl_story_ref (FlStory *self);
void fl_story_unref (FlStory *self);

/* The step with that number, or NULL. */
const FlStoryStep *fl_story_find_step (const FlStory *self, guint number);

/* Whether the story is of a cell that differs, but by no more than OpenCL permits. */
gboolean fl_story_is_of_rounding (const FlStory *self);

/* Whether it has a fault, the first NaN, or a real difference that is not put down to rounding. */
gboolean fl_story_is_step_wrong (const FlStory *self, const FlStoryStep *step);

/* Whether the step loaded what another story can explain. */
gboolean fl_story_step_has_writer (const FlStoryStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStorySubject, fl_story_subject_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStory, fl_story_unref)
