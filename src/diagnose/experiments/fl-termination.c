#include "fl-termination.h"

#include "fl-part.h"
#include "fl-strict.h"

#include <glib/gi18n.h>

#define LONG_LOOP_ROUNDS 200000
#define MAX_GROUPS_TRIED 256

typedef struct {
  guint64 group; /* The last that was tried. */
  double timeout_seconds;
  const char *driver; /* Interned. */
} Values;

static gboolean
timed_out (const GError *error)
{
  return g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT);
}

/* Returns a compiled driver on which it did not end, a processor if possible; or NULL. */
static const FlDeviceInfo *
find_timeout (const FlDiagnosisState *state)
{
  const FlDeviceInfo *found = timed_out (state->failure) ? state->device : NULL;

  for (guint i = 0; i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    if (timed_out (reference->error) && reference->device->type == FL_DEVICE_CPU)
      found = reference->device;
  }
  return found;
}

gboolean
fl_timed_out_somewhere (const FlDiagnosisState *state)
{
  gboolean gives_given_values =
      state->expected_is_given && state->evidence.result != FL_RESULT_WRONG;

  return state->references != NULL && !gives_given_values && find_timeout (state) != NULL;
}

/* Some drivers leave any loop after a while, so that a kernel's ending there proves nothing. */
static gboolean
finishes_long_loops (FlDiagnosisState *state, const FlDeviceInfo *device)
{
  g_autoptr (FlCase) work =
      fl_case_new ("kernel void count (global uint *out, uint rounds)\n"
                   "{ volatile uint done = 0; while (done < rounds) done++; *out = done; }\n");
  FlLaunch *launch = fl_case_add_launch (work, "count");
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;

  fl_case_add_buffer (work, "out", FL_ELEMENT_UINT, 1, 1, 1)->use = FL_USE_OUTPUT;
  fl_launch_add_output (launch, 0);
  fl_launch_add_uint (launch, LONG_LOOP_ROUNDS);
  /* It is another case, so neither the dialect nor the taint applies. */
  executor = fl_executor_new (device, work, FL_EXECUTOR_REFERENCE, &state->wait, NULL);
  if (executor != NULL)
    readback = fl_executor_run (executor, work, NULL);
  if (readback == NULL)
    return TRUE;
  return fl_element_load (FL_ELEMENT_UINT, fl_block_data (readback->values[0]), 0) ==
         LONG_LOOP_ROUNDS;
}

FlAnswer
fl_find_where_it_hangs (FlDiagnosisState *state, FlExperimentResult *result)
{
  if (state->readback != NULL && finishes_long_loops (state, state->device))
    return FL_ANSWER_YES;
  for (guint i = 0; i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    if (reference->readback == NULL)
      continue;
    if (reference->device->type == FL_DEVICE_SIMULATOR ||
        finishes_long_loops (state, reference->device))
      return FL_ANSWER_YES;
  }
  state->hanging_device = find_timeout (state);
  result->evidence.ends_nowhere = TRUE;
  return FL_ANSWER_NO;
}

gboolean
fl_ends_nowhere (const FlDiagnosisState *state)
{
  return state->evidence.ends_nowhere;
}

/* Alone, a group might wait for ever for what another would have done. */
static gboolean
groups_can_run_apart (const FlDiagnosisState *state)
{
  if (!fl_part_is_possible (state->cpu_work))
    return FALSE;
  return fl_part_count_groups (state->work) == 1 ||
         !(state->facts.has_atomics || state->facts.has_volatiles);
}

static FlCase *
take_group (const FlCase *work, guint64 group)
{
  FlPart part = fl_part_around (work, group, 1);

  return fl_case_take_parts (work, &part, 1);
}

/* The last group first, and then others at even distances, until one fails. Returns the seconds
 * that the slowest of those that ended took. */
static double
run_groups (FlDiagnosisState *state, FlExecutor *executor, Values *values, GError **error)
{
  guint64 groups = fl_part_count_groups (state->work);
  guint64 tries = MIN (groups, MAX_GROUPS_TRIED);
  g_autoptr (GTimer) timer = g_timer_new ();
  double slowest = 0;

  for (guint64 i = 0; i < tries && g_timer_elapsed (timer, NULL) < values->timeout_seconds; i++) {
    g_autoptr (FlCase) work = NULL;
    g_autoptr (FlReadback) readback = NULL;

    values->group = i == 0 ? groups - 1 : (i - 1) * groups / tries;
    work = take_group (state->cpu_work, values->group);
    readback = fl_executor_run (executor, work, error);
    if (readback == NULL)
      break;
    slowest = MAX (slowest, readback->seconds);
  }
  return slowest;
}

FlAnswer
fl_check_termination (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  g_autoptr (FlCase) first = NULL;
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (GError) error = NULL;
  double slowest;

  if (!groups_can_run_apart (state))
    return FL_ANSWER_UNKNOWN;
  values->timeout_seconds = state->wait.timeout_seconds;
  values->driver = g_intern_string (fl_device_info_get_driver_name (state->hanging_device));
  first = take_group (state->cpu_work, 0);
  executor =
      fl_executor_new (state->hanging_device, first, FL_EXECUTOR_REFERENCE, &state->wait, &error);
  if (executor == NULL)
    return fl_experiment_result_give_up (result, error);
  slowest = run_groups (state, executor, values, &error);
  if (error == NULL)
    return FL_ANSWER_YES;
  /* If others take nearly as long, this one may need only a little more. */
  if (!timed_out (error) || slowest >= values->timeout_seconds / 2)
    return fl_experiment_result_give_up (result, error);
  result->evidence.group_hangs = TRUE;
  return FL_ANSWER_NO;
}

char *
fl_describe_termination (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("This kernel’s work-groups cannot be run apart."));
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("Each work-group that was tried ended."));
  return g_strdup_printf (_ ("Work-group %llu alone did not end within %g s on %s."),
                          (unsigned long long) values->group, values->timeout_seconds,
                          values->driver);
}
