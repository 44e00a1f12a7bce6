#include "fl-freedom.h"

#include "fl-component.h"
#include "fl-group-choice.h"
#include "fl-permitted-freedoms.h"
#include "fl-permutation.h"
#include "fl-spread.h"
#include "fl-taint.h"

/* Operations for one measurement; a byte moved counts as one. Two cores do about 3e9 a second. */
#define BUDGET 2e10
#define LEAST_TURNS 4
#define MOST_TURNS 64
#define ORDER_TURNS 6
/* Measuring ends after so many turns that explain nothing more. */
#define MOST_IDLE_TURNS 12
#define SLOWEST_ONE_IN 1000
/* Every other turn after the first few makes errors this many times their bound. */
#define AMPLITUDE 4
#define MOST_CHOSEN_CELLS 65536

/* In a costly case, so many cells tell which freedom or site matters most. */
#define SAMPLED_CELLS 128

/* Turns that run less than this share of the work-items have a budget of their own. */
#define SMALL_SHARE 0.25

typedef struct {
  FlSpread spread;
  gboolean is_reordered; /* The order of work-items changes it. */
  gboolean keeps_cells;  /* It then still holds the same cells. */
} Output;

struct _FlFreedom {
  FlCase *work;
  FlCheckerOptions options;
  FlCheckedCase *checked;
  FlVariations freedoms;
  double operations;
  FlChecker *checker;
  const FlCheckReport *report; /* Of the difference that is being measured, or NULL. */
  Output outputs[FL_MAX_BUFFERS];
  guint n_turns;
  double spent; /* Operations. */
  gboolean is_exhausted;
  gboolean needs_groups; /* A turn explained little, so errors may come from other work-items. */
  gboolean has_tried_orders;
};

/* The outputs of a large case are not read with each run, but in pieces as they are weighed. Only
 * whole outputs can show that cells have changed places. */
static void
leave_outputs_unread (FlFreedom *self)
{
  if (!fl_case_is_large (self->work) || (self->freedoms & FL_VARIATIONS (FL_FREEDOM_ORDER)))
    return;
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (fl_buffer_is_plain (fl_case_buffer (self->work, i)))
      fl_case_buffer (self->checked->work, i)->is_unread = TRUE;
}

FlFreedom *
fl_freedom_new (FlCase *work, const FlDeviceInfo *suspect, FlVariations more,
                const FlCheckerOptions *options, GError **error)
{
  FlClcOptions parsing = fl_checker_options_for_parser (options);
  FlKernelFacts facts = fl_case_find_facts (work, &parsing);
  FlVariations permitted = fl_list_permitted_freedoms (work, suspect, &facts) | more;
  g_autoptr (FlFreedom) self = g_new0 (FlFreedom, 1);

  self->work = fl_case_copy (work);
  self->options = *options;
  self->operations = facts.operations;
  self->checked = fl_checked_case_new (work, permitted, &parsing, error);
  if (self->checked == NULL)
    return NULL;
  self->freedoms = permitted & FL_VARIATIONS (FL_FREEDOM_ORDER);
  for (guint i = 0; i < self->checked->n_sites; i++)
    self->freedoms |= fl_checked_case_get_site (self->checked, i)->freedoms;
  leave_outputs_unread (self);
  return g_steal_pointer (&self);
}

static void
forget (FlFreedom *self)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    fl_spread_clear (&self->outputs[i].spread);
  memset (self->outputs, 0, sizeof self->outputs);
  self->n_turns = 0;
  self->spent = 0;
  self->is_exhausted = FALSE;
  self->needs_groups = FALSE;
  self->has_tried_orders = FALSE;
}

void
fl_freedom_free (FlFreedom *self)
{
  forget (self);
  fl_freedom_release_worker (self);
  g_clear_pointer (&self->checked, fl_checked_case_unref);
  fl_case_unref (self->work);
  g_free (self);
}

void
fl_freedom_take_contents (FlFreedom *self, const FlCase *work)
{
  forget (self);
  for (guint i = 0; i < self->work->buffers->len; i++)
    fl_buffer_set_contents (fl_case_buffer (self->work, i), fl_case_buffer (work, i)->contents);
  for (guint i = 0; i < self->work->launches->len; i++)
    fl_launch_take_values (fl_case_launch (self->work, i), fl_case_launch (work, i));
  if (self->checker != NULL)
    g_clear_pointer (&self->checker->plain, fl_readback_free);
}

void
fl_freedom_release_worker (FlFreedom *self)
{
  g_clear_pointer (&self->checker, fl_checker_free);
}

FlVariations
fl_freedom_list (const FlFreedom *self)
{
  return self->freedoms;
}

static gboolean
is_weighed (const FlDifference *difference, guint index)
{
  const FlBuffer *buffer = fl_case_buffer (difference->expected->work, index);
  const FlTolerance *tolerance = &buffer->tolerance;
  gboolean has_tolerance =
      buffer->allowance == FL_ALLOWANCE_TOLERANCE &&
      (tolerance->ulp > 0 || tolerance->absolute > 0 || tolerance->relative > 0);

  if (buffer->use != FL_USE_OUTPUT || buffer->allowance == FL_ALLOWANCE_ALTERNATIVES ||
      difference->actual[index] == NULL)
    return FALSE;
  return !has_tolerance || !difference->respects_tolerances;
}

/* The run with checks, in @report or NULL, has most likely left the same. */
static gboolean
read_plain_outputs (FlFreedom *self, const FlCheckReport *report, GError **error)
{
  FlChecker *checker = self->checker;

  for (guint i = 0; i < self->work->buffers->len; i++) {
    if (fl_case_buffer (self->work, i)->use != FL_USE_OUTPUT || checker->plain->values[i] != NULL)
      continue;
    if (report != NULL)
      fl_executor_expect (checker->executor, i, report->readback->values[i]);
    checker->plain->values[i] = fl_executor_read (checker->executor, self->work, i, error);
    if (checker->plain->values[i] == NULL) {
      g_clear_pointer (&checker->plain, fl_readback_free);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
fl_freedom_prepare (FlFreedom *self, GError **error)
{
  if (self->checker == NULL)
    self->checker = fl_checker_new (self->checked, self->work, FALSE, &self->options, error);
  if (self->checker != NULL && self->checker->plain == NULL)
    self->checker->plain = fl_checker_run (self->checker, self->work, &(FlTurn){ 0 }, error);
  return self->checker != NULL && self->checker->plain != NULL &&
         read_plain_outputs (self, self->report, error);
}

static FlReadback *
run_turn (FlFreedom *self, const FlTurn *turn, GError **error)
{
  return fl_freedom_prepare (self, error) ? fl_checker_run (self->checker, self->work, turn, error)
                                          : NULL;
}

typedef struct {
  FlSpread *spread;
  FlSample sample;
} Sampling;

static gboolean
add_piece (GBytes *piece, gsize at, gpointer data)
{
  Sampling *sampling = data;

  sampling->sample.varied = piece;
  sampling->sample.varied_offset = at;
  fl_spread_add (sampling->spread, &sampling->sample);
  return TRUE;
}

/* @cells has a list for each buffer if the turn runs only some groups; otherwise it is NULL. */
static gboolean
add_turn (FlFreedom *self, Output *outputs, const FlTurn *turn, GArray *const *cells,
          GError **error)
{
  g_autoptr (FlReadback) readback = run_turn (self, turn, error);
  gboolean reorders = turn->varied == FL_VARIATIONS (FL_FREEDOM_ORDER);

  for (guint i = 0; readback != NULL && i < self->work->buffers->len; i++) {
    Output *output = &outputs[i];
    FlSample sample = { .plain = self->checker->plain->values[i],
                        .varied = readback->values[i],
                        .amplitude = turn->amplitude,
                        .floats_only = reorders,
                        .cells = cells != NULL ? cells[i] : NULL };

    if (output->spread.shifts == NULL || (cells != NULL && cells[i] == NULL))
      continue;
    if (sample.varied == NULL) {
      Sampling sampling = { .spread = &output->spread, .sample = sample };

      if (!fl_executor_read_in_pieces (self->checker->executor, self->work, i, add_piece, &sampling,
                                       error))
        return FALSE;
      continue;
    }
    if (reorders && !g_bytes_equal (sample.plain, sample.varied)) {
      output->keeps_cells = (output->keeps_cells || !output->is_reordered) &&
                            fl_is_permutation (output->spread.buffer, sample.plain, sample.varied);
      output->is_reordered = TRUE;
    }
    /* Where cells only change places, their spread would excuse any value. */
    if (!reorders || !output->keeps_cells)
      fl_spread_add (&output->spread, &sample);
  }
  return readback != NULL;
}

static gboolean
is_only_reordered (const Output *output, const FlResults *results, GBytes *actual)
{
  return output->keeps_cells &&
         fl_is_permutation (output->spread.buffer, results->expected, actual);
}

static FlSpreadTally
tally (const FlFreedom *self, const Output *outputs, const FlDifference *difference)
{
  FlSpreadTally all = { 0 };

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlResults *results = &difference->expected->results[i];
    FlSpreadTally own;

    if (!is_weighed (difference, i))
      continue;
    own = fl_spread_tally (&outputs[i].spread, results, difference->actual[i]);
    all.differing += own.differing;
    if (is_only_reordered (&outputs[i], results, difference->actual[i]))
      continue;
    all.beyond += own.beyond;
    all.far_beyond += own.far_beyond;
  }
  return all;
}

static gboolean
is_explained (const FlSpreadTally *counts)
{
  return counts->far_beyond == 0 && fl_spread_tally_admits_rare (counts);
}

static void
begin_outputs (const FlFreedom *self, Output *outputs, const FlDifference *difference)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (is_weighed (difference, i) && outputs[i].spread.shifts == NULL)
      fl_spread_init (&outputs[i].spread, fl_case_buffer (self->work, i));
}

/* Of a run of that share of the work-items. */
static double
get_cost (const FlFreedom *self, double share)
{
  return share * self->operations + 4.0 * (double) fl_case_get_size (self->work) +
         self->checked->n_items;
}

static guint
count_affordable_turns (const FlFreedom *self)
{
  return (guint) MIN (BUDGET / get_cost (self, 1), MOST_TURNS);
}

gboolean
fl_freedom_is_costly (const FlFreedom *self)
{
  return count_affordable_turns (self) < MOST_TURNS;
}

static gboolean
try_orders (FlFreedom *self, Output *outputs, guint n_turns, GError **error)
{
  for (FlTurn turn = { .varied = FL_VARIATIONS (FL_FREEDOM_ORDER) }; turn.turn < n_turns;
       turn.turn++)
    if (!add_turn (self, outputs, &turn, NULL, error))
      return FALSE;
  return TRUE;
}

/* Takes up to @most of the cells that are beyond the spread in @outputs. A group runs alike without
 * the others only in a single launch without atomic functions. */
static void
choose (const FlFreedom *self, const Output *outputs, const FlDifference *difference, guint most,
        FlGroupChoice *choice)
{
  const FlCheckReport *report = difference->report;
  gsize size_bytes = fl_buffer_size (fl_case_buffer (self->checked->work, self->checked->marks));
  guint64 n_items = 0;

  if (report == NULL || !fl_freedom_is_costly (self) || !fl_taint_can_be_followed (report))
    return;
  choice->marks = g_bytes_new_take (g_malloc0 (size_bytes), size_bytes);
  for (guint i = 0; i < self->work->buffers->len; i++) {
    if (!is_weighed (difference, i))
      continue;
    choice->cells[i] = fl_spread_list_beyond (&outputs[i].spread, &difference->expected->results[i],
                                              difference->actual[i], most);
    n_items += fl_group_choice_add (choice, report, i);
  }
  choice->share = (double) n_items / self->checked->n_items;
}

/* After paying for a turn that runs that share of the work-items. */
static gboolean
is_over_budget (const FlFreedom *self, double share)
{
  if (self->n_turns == MOST_TURNS || self->spent > 2 * BUDGET + LEAST_TURNS * get_cost (self, 1))
    return TRUE;
  return self->n_turns >= LEAST_TURNS && self->spent > BUDGET && share > SMALL_SHARE;
}

/* Returns FALSE only on failure; and runs nothing if the budget is spent. */
static gboolean
run_next_turn (FlFreedom *self, const FlDifference *difference, const FlSpreadTally *counts,
               GError **error)
{
  FlTurn turn = { .varied = self->freedoms & ~FL_VARIATIONS (FL_FREEDOM_ORDER),
                  .turn = self->n_turns };
  g_auto (FlGroupChoice) choice = { .share = 1, .varies_groups = self->needs_groups };

  if (counts->beyond <= MOST_CHOSEN_CELLS && turn.turn > 0)
    choose (self, self->outputs, difference, MOST_CHOSEN_CELLS, &choice);
  if (choice.marks != NULL && !choice.varies_groups)
    choice.share = MIN (choice.share, SMALL_SHARE);
  self->spent += get_cost (self, choice.share);
  self->is_exhausted = turn.varied == 0 || choice.share == 0 || is_over_budget (self, choice.share);
  if (self->is_exhausted)
    return TRUE;
  self->n_turns++;
  turn.amplitude = turn.turn >= 3 && turn.turn % 2 == 1 ? AMPLITUDE : 1;
  turn.chosen = choice.marks;
  return add_turn (self, self->outputs, &turn, choice.marks != NULL ? choice.cells : NULL, error);
}

/* By a share that is large enough for further turns to explain all values in the end. */
static gboolean
has_shrunk (guint64 count, guint64 before)
{
  return count + before / SLOWEST_ONE_IN < before;
}

static gboolean
run_turns (FlFreedom *self, const FlDifference *difference, FlSpreadTally *counts, GError **error)
{
  guint n_idle = 0;

  /* Zeros that differ in their signs are counted only once a turn has moved them. */
  while (!self->is_exhausted &&
         (!is_explained (counts) || (counts->differing == 0 && self->n_turns == 0))) {
    FlSpreadTally before = *counts;

    if (!run_next_turn (self, difference, counts, error))
      return FALSE;
    if (self->is_exhausted)
      break;
    *counts = tally (self, self->outputs, difference);
    if (has_shrunk (counts->beyond, before.beyond) ||
        has_shrunk (counts->far_beyond, before.far_beyond))
      n_idle = 0;
    else
      n_idle++;
    self->is_exhausted = n_idle == MOST_IDLE_TURNS;
    self->needs_groups |= self->n_turns > 1 && 3 * counts->beyond > 2 * before.beyond;
    g_debug ("After %u turns, of %llu values that differ, %llu are beyond the spread and %llu far "
             "beyond",
             self->n_turns, (unsigned long long) counts->differing,
             (unsigned long long) counts->beyond, (unsigned long long) counts->far_beyond);
  }
  return TRUE;
}

static gboolean
is_open (const FlFreedom *self, const FlDifference *difference)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const Output *output = &self->outputs[i];
    const FlResults *results = &difference->expected->results[i];

    if (is_weighed (difference, i) && output->is_reordered &&
        !is_only_reordered (output, results, difference->actual[i]) &&
        fl_spread_tally (&output->spread, results, difference->actual[i]).beyond > 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
fl_freedom_measure (FlFreedom *self, const FlDifference *difference, FlExplanation *explanation,
                    GError **error)
{
  guint affordable = count_affordable_turns (self);
  FlSpreadTally counts;
  gboolean has_run;

  begin_outputs (self, self->outputs, difference);
  if ((self->freedoms & FL_VARIATIONS (FL_FREEDOM_ORDER)) && !self->has_tried_orders &&
      !try_orders (self, self->outputs, CLAMP (affordable, 2, ORDER_TURNS), error))
    return FALSE;
  self->has_tried_orders = TRUE;
  counts = tally (self, self->outputs, difference);
  self->report = difference->report;
  has_run = run_turns (self, difference, &counts, error);
  self->report = NULL;
  if (!has_run)
    return FALSE;

  explanation->is_explained = is_explained (&counts);
  explanation->is_open = !explanation->is_explained && is_open (self, difference);
  return TRUE;
}

FlTest *
fl_freedom_permit (const FlFreedom *self, const FlDifference *difference)
{
  FlSpreadTally counts = tally (self, self->outputs, difference);
  FlTest *test = fl_test_copy_results (difference->expected);

  for (guint i = 0; i < self->work->buffers->len && counts.far_beyond < counts.differing; i++) {
    const Output *output = &self->outputs[i];
    FlResults *results = &test->results[i];

    if (!is_weighed (difference, i))
      continue;
    if (is_only_reordered (output, results, difference->actual[i])) {
      fl_bytes_set (&results->permitted[0], difference->actual[i]);
      fl_bytes_set (&results->permitted[1], difference->actual[i]);
    } else {
      fl_spread_permit (&output->spread, results, difference->actual[i],
                        fl_spread_tally_admits_rare (&counts));
    }
  }
  return test;
}

gboolean
fl_freedom_weigh (FlFreedom *self, const FlDifference *difference, FlTurn turn, guint64 *n_beyond,
                  GError **error)
{
  g_autofree Output *outputs = g_new0 (Output, FL_MAX_BUFFERS);
  guint n_turns = CLAMP (count_affordable_turns (self) / 4, 1, LEAST_TURNS);
  g_auto (FlGroupChoice) choice = { .share = 1, .varies_groups = TRUE };
  gboolean has_run = TRUE;

  begin_outputs (self, outputs, difference);
  choose (self, outputs, difference, SAMPLED_CELLS, &choice);
  turn.chosen = choice.marks;
  for (turn.turn = 0; has_run && turn.turn < n_turns; turn.turn++)
    has_run = add_turn (self, outputs, &turn, choice.marks != NULL ? choice.cells : NULL, error);
  *n_beyond = tally (self, outputs, difference).beyond;
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    fl_spread_clear (&outputs[i].spread);
  return has_run;
}

const FlCheckedCase *
fl_freedom_get_checked_case (const FlFreedom *self)
{
  return self->checked;
}

gboolean
fl_freedom_can_weigh_often (const FlFreedom *self, const FlDifference *difference)
{
  gboolean can_sample = difference->report != NULL &&
                        fl_taint_can_be_followed (difference->report) &&
                        !fl_case_is_large (self->work);

  return can_sample || !fl_freedom_is_costly (self);
}
