/* The burn's problems, and their answers in plain C. Any thread may call these. */
#pragma once

#include "fl-parameter.h"

/* Of each kind of work. Every launch has all of them, unless it repeats one that failed. */
#define FL_BURN_PROBLEMS 4

#define FL_BURN_MAX_GROUP_SIZE 256

typedef enum {
  FL_BURN_FMA,
  FL_BURN_FLOAT,
  FL_BURN_INTEGER,
  FL_BURN_DOUBLE,
  FL_BURN_LOCAL,
  FL_BURN_ATOMICS,
  FL_BURN_N_WORKS,
  FL_BURN_ALL_WORKS = FL_BURN_N_WORKS,
} FlBurnWork;

/* Indexed by FlBurnWork. The kernel of each is burn_ID. */
extern const FlChoice fl_burn_works[];

/* All that a work-group's answer depends on. */
typedef struct {
  FlBurnWork work;
  guint index;
  guint sweeps;
  guint group_size;
  guint slots;
  guint32 seed;
} FlBurnProblem;

typedef struct {
  guint32 digest; /* Without the launch's stamp. */
  guint32 tally;  /* Of its global atomics. */
} FlBurnAnswer;

/* The answer means nothing if @cancellable, which may be NULL, was cancelled. */
FlBurnAnswer fl_burn_problem_solve (const FlBurnProblem *self, GCancellable *cancellable);

static inline gboolean
fl_burn_answer_equal (FlBurnAnswer a, FlBurnAnswer b)
{
  return a.digest == b.digest && a.tally == b.tally;
}
