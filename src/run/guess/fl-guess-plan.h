/* One choice of values for a launch's guesses, and what a dry run shows to be wrong with it. */
#pragma once

#include "fl-dry-run.h"
#include "fl-guess-roles.h"

/* Every device has room for this much. */
#define FL_MOST_GUESSED_LOCAL_BYTES 32768

/* Enough to see what is wrong with a plan, in a few milliseconds. */
#define FL_TRIAL_STEPS 50000

/* What all plans for one launch share. It belongs to one thread, and owns nothing. */
typedef struct {
  FlDraft *draft;
  guint index;
  const FlSignature *signature;
  const FlKernelCode *code;
  GCancellable *cancellable;
  GArray *scalars; /* FlScalar */

  FlExtent extent;
  gboolean is_sized_by_user;
  gboolean takes_side;
  gboolean guesses_global;
  gboolean guesses_local;
  guint64 steps; /* Of all dry runs so far. */
} FlFitting;

/* It owns all its fields. */
typedef struct {
  FlLaunch *launch;
  FlDryContents *contents; /* Indexed like the arguments. */

  /* Set by fl_plan_try(). */
  FlDryRun *run;
  guint penalty;
  FlOrigins suspects;    /* What the penalty depends on. */
  gboolean is_too_large; /* For some memory, or to be checked soon. */
  gboolean needs_larger_group;
  gboolean needs_other_group;
  double bytes; /* Of all buffers, as far as they are touched. */
} FlPlan;

/* With the launch as it is in the draft, and contents as its recipes say. */
FlPlan *fl_plan_new (const FlFitting *fitting);
/* It is not tried yet. */
FlPlan *fl_plan_copy (const FlPlan *self);
void fl_plan_free (FlPlan *self);

/* Makes a dry run of about so many steps. */
void fl_plan_try (FlPlan *self, FlFitting *fitting, guint64 steps);

/* Whether the checker would keep a person waiting. */
gboolean fl_plan_is_too_long (const FlPlan *self);

/* Gives guessed scalars the value of their role; or only those whose role follows the group. */
void fl_plan_follow_roles (FlPlan *self, const FlFitting *fitting, gboolean only_of_group);

/* NULL unless that argument is a buffer or an image. */
FlBuffer *fl_fitting_get_buffer (const FlFitting *self, guint argument);
/* Whether it is a memory object whose size is a guess, and nothing else depends on that size. */
gboolean fl_fitting_may_resize (const FlFitting *self, guint argument);
/* Whether it is a buffer of plain numbers whose contents are guessed, and random. */
gboolean fl_fitting_may_refill (const FlFitting *self, guint argument);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPlan, fl_plan_free)
