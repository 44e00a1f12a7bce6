#include "fl-burn-audit.h"

#include "fl-parallel.h"

/* Indexed by the position of the one bit in a number of sweeps. */
#define N_LENGTHS 9
G_STATIC_ASSERT (FL_BURN_MAX_SWEEPS == 1 << (N_LENGTHS - 1));

typedef struct {
  gboolean are_known;
  FlBurnAnswer of_problem[FL_BURN_PROBLEMS];
} Answers;

struct _FlBurnAudit {
  const FlBurn *burn;
  FlBurnReport *report;
  Answers answers[FL_BURN_N_WORKS][N_LENGTHS];
};

FlBurnAudit *
fl_burn_audit_new (const FlBurn *burn, FlBurnReport *report)
{
  FlBurnAudit *self = g_new0 (FlBurnAudit, 1);

  self->burn = burn;
  self->report = report;
  return self;
}

void
fl_burn_audit_free (FlBurnAudit *self)
{
  g_free (self);
}

typedef struct {
  const FlBurn *burn;
  const FlBurnLaunch *launch;
  GCancellable *cancellable;
  Answers *answers;
} Solving;

static void
solve_problems (gsize begin, gsize end, gpointer data)
{
  const Solving *job = data;

  for (gsize index = begin; index < end; index++) {
    FlBurnProblem problem = fl_burn_get_problem (job->burn, job->launch, index);

    job->answers->of_problem[index] = fl_burn_problem_solve (&problem, job->cancellable);
  }
}

static const Answers *
find_answers (FlBurnAudit *self, const FlBurnLaunch *launch, GCancellable *cancellable,
              GError **error)
{
  Answers *answers = &self->answers[launch->work][g_bit_nth_lsf (launch->sweeps, -1)];
  Solving job = {
    .burn = self->burn, .launch = launch, .cancellable = cancellable, .answers = answers
  };

  if (answers->are_known)
    return answers;
  fl_parallel_for (FL_BURN_PROBLEMS, 1, solve_problems, &job);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  answers->are_known = TRUE;
  return answers;
}

static const FlBurnResult *
get_result (const FlBurnOutcome *outcome, guint group)
{
  return &outcome->results[fl_burn_launch_get_place (outcome->launch, group)];
}

static FlBurnAnswer
get_answer (const FlBurnOutcome *outcome, guint group)
{
  const FlBurnResult *result = get_result (outcome, group);

  return (FlBurnAnswer){ .digest = result->stamped_digest - outcome->launch->stamp,
                         .tally = result->tally };
}

static gboolean
is_missing (const FlBurnResult *result)
{
  return result->stamped_digest == 0 && result->tally == 0;
}

/* Whether all the work-groups that had the problem of @first_group gave one answer to it. */
static gboolean
do_groups_agree (const FlBurnOutcome *outcome, guint first_group)
{
  const FlBurnLaunch *launch = outcome->launch;
  FlBurnAnswer first = get_answer (outcome, first_group);

  for (guint group = first_group; group < launch->n_groups; group += launch->n_problems)
    if (!fl_burn_answer_equal (get_answer (outcome, group), first))
      return FALSE;
  return TRUE;
}

static int
find_tile (const FlBurnReport *report, const FlBurnOutcome *outcome, guint group)
{
  if (!report->has_units)
    return (int) group;
  return fl_burn_report_find_tile (report, fl_burn_result_get_unit (get_result (outcome, group)));
}

static void
count_result (FlBurnReport *report, FlBurnWork work, int tile)
{
  report->results++;
  report->results_by_work[work]++;
  if (tile >= 0)
    fl_burn_report_tile (report, tile)->results++;
}

/* Errors of one tile in one launch tell the same, so only the first gets a record. */
static gboolean
deserves_record (const FlBurnReport *report, const FlBurnError *error)
{
  guint records_of_tile = 0;

  if (report->n_records == FL_BURN_MAX_RECORDS)
    return FALSE;
  for (guint i = 0; i < report->n_records; i++) {
    const FlBurnError *record = &report->records[i];

    if (record->tile == error->tile && record->launch.stamp == error->launch.stamp)
      return FALSE;
    records_of_tile += record->tile == error->tile;
  }
  return records_of_tile < FL_BURN_RECORDS_PER_TILE;
}

static void
count_error (FlBurnReport *report, const FlBurnError *error, gboolean is_alike)
{
  guint place = fl_burn_launch_get_place (&error->launch, error->group);

  if (deserves_record (report, error))
    report->records[report->n_records++] = *error;
  if (report->errors == 0)
    report->first_bad_place = place;

  if (error->tile >= 0)
    fl_burn_report_tile (report, error->tile)->errors++;
  else
    report->errors_without_tile++;
  report->errors++;
  report->errors_by_work[error->launch.work]++;
  report->errors_missing += error->is_missing;
  report->errors_alike += is_alike && !error->is_missing;
  report->errors_in_first_bad_place += place == report->first_bad_place;
}

static void
count_repeat (FlBurnError *record, int tile, gboolean is_right)
{
  record->is_repeated = TRUE;
  if (tile < 0)
    return;
  if (tile == record->tile) {
    record->right_here += is_right;
    record->wrong_here += !is_right;
  } else {
    record->right_elsewhere += is_right;
    record->wrong_elsewhere += !is_right;
  }
}

gboolean
fl_burn_audit_check (FlBurnAudit *self, const FlBurnOutcome *outcome, FlFrame *frame,
                     GCancellable *cancellable, GError **error)
{
  const FlBurnLaunch *launch = outcome->launch;
  const Answers *answers = find_answers (self, launch, cancellable, error);
  gboolean groups_agree[FL_BURN_PROBLEMS] = { FALSE };

  if (answers == NULL)
    return FALSE;
  g_assert (launch->n_problems > 0);
  for (guint i = 0; i < launch->n_problems; i++)
    groups_agree[launch->first_problem + i] = do_groups_agree (outcome, i);

  for (guint group = 0; group < launch->n_groups; group++) {
    guint problem = fl_burn_launch_get_problem (launch, group);
    int tile = find_tile (self->report, outcome, group);
    FlBurnAnswer actual = get_answer (outcome, group);
    gboolean is_right = fl_burn_answer_equal (actual, answers->of_problem[problem]);

    count_result (self->report, launch->work, tile);
    if (outcome->repeats != NULL)
      count_repeat (outcome->repeats, tile, is_right);
    frame->cells_checked++;
    if (is_right)
      continue;
    frame->cells_wrong++;
    count_error (self->report,
                 &(FlBurnError){ .frame = frame->number,
                                 .launch = *launch,
                                 .load = outcome->load,
                                 .group = group,
                                 .tile = tile,
                                 .expected = answers->of_problem[problem],
                                 .actual = actual,
                                 .is_missing = is_missing (get_result (outcome, group)),
                                 .sensors = outcome->sensors },
                 groups_agree[problem]);
  }
  return TRUE;
}
