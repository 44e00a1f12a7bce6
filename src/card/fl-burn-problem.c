#include "fl-burn-problem.h"

#include "fl-hash.h"
#include "fl-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

/* A work-item's values are vectors of this many words. */
#define LANES 4
#define MAX_WORDS (FL_BURN_MAX_GROUP_SIZE * LANES)

/* Each has two operations. */
#define ITERATIONS 16

const FlChoice fl_burn_works[] = {
  [FL_BURN_FMA] = { "fma", N_ ("Fused multiply-add") },
  [FL_BURN_FLOAT] = { "float", N_ ("Floating point") },
  [FL_BURN_INTEGER] = { "integer", N_ ("Integers") },
  [FL_BURN_DOUBLE] = { "double", N_ ("Double precision") },
  [FL_BURN_LOCAL] = { "local", N_ ("Local memory") },
  [FL_BURN_ATOMICS] = { "atomics", N_ ("Atomics") },
  [FL_BURN_ALL_WORKS] = { "all", N_ ("All in turn") },
  { NULL },
};

/* One word for each lane of each work-item. Doubles take two. */
typedef union {
  guint32 words[MAX_WORDS];
  float floats[MAX_WORDS];
  double doubles[MAX_WORDS / 2];
} Values;

typedef struct {
  gsize n_items;
  gsize n_words;
  Values left;
  Values right;
  Values bits; /* What a step makes of the right values. */
  Values other;
  Values x;
  guint32 counters[FL_BURN_MAX_GROUP_SIZE];
  guint32 tally;
} Group;

FL_INLINE guint32
rotate (guint32 value, guint count)
{
  return value << count | value >> (32 - count);
}

FL_INLINE void
fold (const Group *self, Values *sum)
{
  for (gsize i = 0; i < self->n_words; i++)
    sum->words[i] ^= self->x.words[i];
}

/* One operation on every value. Without fusing, squares and subtractions take turns. */
FL_INLINE void
operate (Group *self, FlBurnWork work, gboolean is_first)
{
  float *floats = self->x.floats;
  double *doubles = self->x.doubles;

  if (work == FL_BURN_DOUBLE)
    for (gsize i = 0; i < self->n_words / 2; i++)
      doubles[i] = fma (doubles[i], doubles[i], -1.99);
  else if (work == FL_BURN_FMA)
    for (gsize i = 0; i < self->n_words; i++)
      floats[i] = fmaf (floats[i], floats[i], -1.99f);
  else if (is_first)
    for (gsize i = 0; i < self->n_words; i++)
      floats[i] *= floats[i];
  else
    for (gsize i = 0; i < self->n_words; i++)
      floats[i] -= 1.99f;
}

/* Each x starts with a random sign and mantissa, between a half and one. */
FL_INLINE void
start_floats (Group *self, FlBurnWork work)
{
  for (gsize i = 0; i < self->n_words; i++) {
    guint32 bits = self->bits.words[i];

    if (work != FL_BURN_DOUBLE)
      self->x.words[i] = (bits & 0x807fffff) | 0x3f000000;
    else
      self->x.words[i] = i % 2 == 0 ? bits : (bits & 0x800fffff) | 0x3fe00000;
    self->other.words[i] = 0;
  }
}

FL_VECTORISED static void
iterate_floats (Group *self, FlBurnWork work)
{
  start_floats (self, work);
  for (guint iteration = 0; iteration < ITERATIONS; iteration++) {
    operate (self, work, TRUE);
    fold (self, &self->bits);
    operate (self, work, FALSE);
    fold (self, &self->other);
  }
  for (gsize i = 0; i < self->n_words; i++)
    self->bits.words[i] += rotate (self->other.words[i], 16);
}

FL_VECTORISED static void
iterate_integers (Group *self)
{
  self->x = self->bits;
  for (guint iteration = 0; iteration < ITERATIONS; iteration++)
    for (gsize i = 0; i < self->n_words; i++) {
      self->x.words[i] = self->x.words[i] * 0x9e3779b1 + self->bits.words[i];
      self->bits.words[i] = rotate (self->bits.words[i], 11) ^ self->x.words[i];
    }
}

static void
exchange (Group *self, guint step)
{
  gsize last_item = self->n_items - 1;

  for (gsize item = 0; item < self->n_items; item++) {
    gsize neighbour = (item + step) & last_item;

    for (gsize lane = 0; lane < LANES; lane++)
      self->bits.words[item * LANES + lane] += self->right.words[neighbour * LANES + lane];
  }
  iterate_floats (self, FL_BURN_FLOAT);
  for (gsize item = 0; item < self->n_items; item++) {
    gsize neighbour = (item ^ (gsize) step * 37) & last_item;

    for (gsize lane = 0; lane < LANES; lane++)
      self->bits.words[item * LANES + lane] ^= self->right.words[neighbour * LANES + lane];
  }
}

static void
count (Group *self, guint step)
{
  iterate_floats (self, FL_BURN_FLOAT);
  for (gsize item = 0; item < self->n_items; item++) {
    self->counters[(item + step) & (self->n_items - 1)] += self->bits.words[item * LANES];
    if (item % 16 == step % 16)
      self->tally += self->bits.words[item * LANES + 1];
  }
}

static void
compute (Group *self, FlBurnWork work, guint step)
{
  self->bits = self->right;
  if (work == FL_BURN_INTEGER)
    iterate_integers (self);
  else if (work == FL_BURN_LOCAL)
    exchange (self, step);
  else if (work == FL_BURN_ATOMICS)
    count (self, step);
  else
    iterate_floats (self, work);
}

/* Swaps the two values of each work-item, and passes one through its slot of memory. */
static void
finish_step (Group *self, guint32 *slot)
{
  for (gsize first = 0; first < self->n_words; first += LANES)
    for (gsize lane = 0; lane < LANES; lane++)
      slot[first + lane] += self->right.words[first + (lane + 1) % LANES];
  for (gsize i = 0; i < self->n_words; i++) {
    self->right.words[i] = self->left.words[i] ^ self->bits.words[i];
    self->left.words[i] = slot[i];
  }
}

FlBurnAnswer
fl_burn_problem_solve (const FlBurnProblem *self, GCancellable *cancellable)
{
  gsize n_words = (gsize) self->group_size * LANES;
  g_autofree Group *group = g_new0 (Group, 1);
  g_autofree guint32 *stream = g_new0 (guint32, n_words * self->slots);
  guint32 digest = 0;

  group->n_items = self->group_size;
  group->n_words = n_words;
  for (gsize i = 0; i < n_words; i++) {
    group->left.words[i] = fl_hash (self->index * n_words + i);
    group->right.words[i] = fl_hash (group->left.words[i] + self->seed);
  }
  /* The first sweep has nothing to take back, and uses the number of the step. */
  for (gsize i = 0; i < n_words * self->slots; i++)
    stream[i] = i / n_words;

  for (guint sweep = 0; sweep < self->sweeps && !g_cancellable_is_cancelled (cancellable); sweep++)
    for (guint slot = 0; slot < self->slots; slot++) {
      compute (group, self->work, sweep * self->slots + slot);
      finish_step (group, stream + slot * n_words);
    }

  for (gsize i = 0; i < n_words; i++)
    digest += fl_hash (fl_hash (group->left.words[i] + group->counters[i / LANES]) +
                       group->right.words[i]);
  return (FlBurnAnswer){ .digest = digest, .tally = group->tally };
}
