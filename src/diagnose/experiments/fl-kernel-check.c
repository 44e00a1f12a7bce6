#include "fl-kernel-check.h"

#include "fl-host.h"
#include "fl-image-variants.h"
#include "fl-part.h"
#include "fl-text.h"
#include "fl-uninitialised.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

#define SHARE_OF_TIMEOUT 0.5
#define CHECKER_BYTES_PER_BYTE 50
#define PART_ITEMS 2048

/* Why not all of the kernel's work was checked. */
typedef enum {
  LIMIT_NONE,
  LIMIT_NOT_INSTALLED,
  LIMIT_DID_NOT_START,
  LIMIT_NO_SOURCE,
  LIMIT_TOO_LARGE,
  LIMIT_TOO_SLOW,
  LIMIT_GAVE_UP,
} Limit;

typedef struct {
  Limit limit;
  FlErrorRecord *start_error; /* With LIMIT_DID_NOT_START. */
  char *fatal_error;          /* With LIMIT_GAVE_UP. */
  guint64 items_checked;      /* If a part was checked and is clean; otherwise 0. */
  guint64 items;
  gboolean has_images; /* Uninitialised values are then left to fl-initial-values.c. */
  gboolean is_small_run;
  FlConfig small_config;
} Values;

static void
values_clear (gpointer data)
{
  Values *values = data;

  g_clear_pointer (&values->start_error, fl_error_record_free);
  g_free (values->fatal_error);
}

static FlSimulatorCheck
plan_check (const FlDiagnosisState *state)
{
  FlSimulatorCheck check = { .simulator = state->devices->simulator,
                             .wait = state->wait,
                             .for_uninitialised = TRUE };

  check.wait.timeout_seconds *= SHARE_OF_TIMEOUT;
  return check;
}

/* Puts what the log shows into the result. @coverage is what a complete run covers. */
static FlAnswer
read_log (FlExperimentResult *result, const FlDefectLog *log, FlCoverage coverage)
{
  Values *values = result->values;
  gboolean failed = fl_defect_log_has_failed (log);

  if (log->defects->len > 0) {
    result->defects = g_ptr_array_ref (log->defects);
    for (guint i = 0; i < log->defects->len; i++)
      result->evidence.defects |=
          FL_CAUSES (((FlDefect *) g_ptr_array_index (log->defects, i))->cause);
    result->evidence.coverage = failed ? FL_COVERED_PART : coverage;
    return FL_ANSWER_NO;
  }
  if (log->error != NULL)
    return fl_experiment_result_give_up (result, log->error);
  if (failed) {
    values->limit = LIMIT_GAVE_UP;
    values->fatal_error = g_strdup (log->fatal_error);
    return FL_ANSWER_UNKNOWN;
  }
  result->evidence.coverage = coverage;
  return FL_ANSWER_YES;
}

static FlDefectLog *
check_case (FlDiagnosisState *state, FlExperimentResult *result, FlCase *work)
{
  FlSimulatorCheck check = plan_check (state);
  Values *values = result->values;
  gboolean lost_track = FALSE;
  FlDefectLog *log;

  values->has_images = fl_case_has_images (work);
  check.for_uninitialised = !values->has_images;
  if (check.for_uninitialised)
    log = fl_uninitialised_check_case (&check, work, state->record->frame, &lost_track);
  else
    log = fl_simulator_check_case (&check, work);
  g_clear_pointer (&state->checked, fl_case_unref);
  state->checked = fl_case_ref (work);
  if (lost_track)
    result->evidence.freedom = FL_DOUBT_UNCHECKED;
  return log;
}

static gboolean
part_still_fails (FlDiagnosisState *state, const FlCase *part)
{
  g_autoptr (FlReadback) suspect = fl_diagnosis_state_run_suspect (state, part, NULL);
  g_autoptr (FlReadback) reference =
      fl_diagnosis_state_run_reference (state, state->devices->simulator, part, NULL);

  return suspect != NULL && reference != NULL &&
         fl_outputs_compare (part, suspect->values, reference->values) == FL_DISAGREE &&
         !fl_diagnosis_state_is_within_image_error (state, reference->values, suspect->values);
}

/* The groups around the first wrong cell, and the first and the last, where bounds are met. */
static FlCase *
choose_parts (const FlDiagnosisState *state, guint64 items)
{
  guint64 groups[] = { fl_part_guess_group (state->work, state->record->frame), 0,
                       fl_part_count_groups (state->work) - 1 };
  FlPart parts[G_N_ELEMENTS (groups)];
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++) {
    gboolean overlaps = FALSE;

    parts[count] = fl_part_around (state->work, groups[i], i == 0 ? items : 1);
    for (guint j = 0; j < count; j++) {
      gboolean inside = TRUE;

      for (guint axis = 0; axis < 3; axis++)
        inside &= parts[count].first[axis] - parts[j].first[axis] < parts[j].count[axis];
      overlaps |= inside;
    }
    count += !overlaps;
  }
  return fl_case_take_parts (state->work, parts, count);
}

static guint64
count_items (const FlCase *work)
{
  guint64 items = 0;

  for (guint i = 0; i < work->launches->len; i++)
    items += fl_launch_count_items (fl_case_launch (work, i));
  return items;
}

static FlAnswer
check_part (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = result->values;
  g_autoptr (FlCase) part = choose_parts (state, PART_ITEMS);
  g_autoptr (FlDefectLog) log = NULL;
  FlAnswer answer;

  values->items = fl_launch_count_items (fl_case_launch (state->work, 0));
  if (count_items (part) == values->items) {
    fl_case_unref (part);
    part = choose_parts (state, 1);
  }
  g_debug ("Oclgrind: checking %llu of %llu work-items", (unsigned long long) count_items (part),
           (unsigned long long) values->items);
  log = check_case (state, result, part);
  answer = read_log (result, log, FL_COVERED_PART);
  if (answer != FL_ANSWER_YES)
    return answer;
  values->items_checked = count_items (part);
  if (state->evidence.was_wrong && fl_case_has_one_launch (state->work) &&
      !fl_case_filters_without_addressing (part) && part_still_fails (state, part))
    result->evidence.coverage = FL_COVERED_ENOUGH;
  return answer;
}

static FlAnswer
check_whole_case (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = result->values;

  values->limit = LIMIT_TOO_LARGE;
  if (fl_case_get_size (state->work) * CHECKER_BYTES_PER_BYTE > fl_host_available_bytes () / 2)
    return FL_ANSWER_UNKNOWN;
  if (fl_case_suits_simulator (state->work)) {
    g_autoptr (FlDefectLog) log = check_case (state, result, state->work);

    values->limit = LIMIT_NONE;
    if (log->defects->len > 0 || !fl_defect_log_has_timed_out (log))
      return read_log (result, log, FL_COVERED_ALL);
    values->limit = LIMIT_TOO_SLOW;
  }
  return fl_part_is_possible (state->work) ? check_part (state, result) : FL_ANSWER_UNKNOWN;
}

static FlAnswer
check_small_run (FlDiagnosisState *state, FlExperimentResult *result, const FlConfig *config)
{
  Values *values = result->values;
  FlSimulatorCheck check = plan_check (state);
  FlRunOptions options = state->record->options;
  g_autoptr (FlDefectLog) log = NULL;
  FlTotals totals = { 0 };
  FlStatus status;
  FlAnswer answer;

  values->is_small_run = TRUE;
  values->small_config = *config;
  options.config = *config;
  /* A planted race is in the kernel; any other planted fault is in the device. */
  options.plant = state->plant == FL_PLANT_RACE ? FL_PLANT_RACE : FL_PLANT_NONE;
  options.tuned_for = state->device;
  options.on_slow = NULL;

  log = fl_simulator_check_run (&check, &options, &totals);
  if (fl_uninitialised_may_hide_defects (log)) {
    g_autoptr (FlDefectLog) rest = NULL;

    check.for_uninitialised = FALSE;
    rest = fl_simulator_check_run (&check, &options, &totals);
    if (rest->defects->len > 0)
      return read_log (result, rest, FL_COVERED_ENOUGH);
  }
  answer = read_log (result, log, FL_COVERED_ENOUGH);
  if (answer != FL_ANSWER_YES)
    return answer;
  status = fl_totals_get_status (&totals, NULL);
  state->small_run_is_right = status <= FL_STATUS_ROUNDING;
  if (status != FL_STATUS_MISMATCH)
    return FL_ANSWER_YES;
  if (state->work != NULL)
    result->evidence.gap = FL_GAP_REAL;
  return FL_ANSWER_NO;
}

static Limit
find_limit (const FlDiagnosisState *state)
{
  if (state->evidence.lacks_source)
    return LIMIT_NO_SOURCE;
  if (state->devices->simulator_error != NULL)
    return LIMIT_DID_NOT_START;
  return state->devices->simulator == NULL ? LIMIT_NOT_INSTALLED : LIMIT_NONE;
}

FlAnswer
fl_check_kernel (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, values_clear);
  FlConfig small = state->record->options.config;
  FlAnswer answer = FL_ANSWER_UNKNOWN;

  values->limit = find_limit (state);
  values->start_error = fl_error_record_new_global (state->devices->simulator_error);
  if (values->limit != LIMIT_NONE)
    return answer;
  if (fl_config_make_small (&small))
    answer = check_small_run (state, result, &small);
  else if (state->work != NULL)
    answer = check_whole_case (state, result);
  else
    values->limit = LIMIT_TOO_LARGE;
  if (result->defects != NULL && state->record->frame != NULL)
    state->picture = fl_frame_ref (state->record->frame);
  return answer;
}

static char *
describe_limit (const Values *values)
{
  g_autofree char *error = NULL;

  switch (values->limit) {
  case LIMIT_NOT_INSTALLED:
    return g_strdup (_ ("Oclgrind is not installed."));
  case LIMIT_DID_NOT_START:
    error = fl_error_record_describe (values->start_error);
    return g_strdup_printf (_ ("Oclgrind did not start. %s"), error);
  case LIMIT_NO_SOURCE:
    return g_strdup (_ ("Oclgrind needs source code, and a SPIR-V program has none."));
  case LIMIT_TOO_SLOW:
    return g_strdup (_ ("All of it would have taken too long."));
  case LIMIT_GAVE_UP:
    return g_strdup (values->fatal_error);
  default:
    return g_strdup (_ ("The case is too large for it."));
  }
}

static char *
describe_small_run (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *settings = fl_config_describe (&values->small_config);

  if (result->answer == FL_ANSWER_YES)
    return g_strdup_printf (_ ("No fault in a small run (%s)."), settings);
  return g_strdup_printf (
      _ ("No fault of those kinds in a small run (%s), but its result is wrong there too."),
      settings);
}

static char *
describe_part (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *checked = fl_format_count (values->items_checked);
  g_autofree char *all = fl_format_count (values->items);

  if (result->evidence.coverage == FL_COVERED_ENOUGH)
    return g_strdup_printf (_ ("No fault in %s of %s work-items, which still fail on the device."),
                            checked, all);
  return g_strdup_printf (_ ("No fault in %s of %s work-items."), checked, all);
}

char *
fl_describe_kernel_check (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (result->defects != NULL)
    return g_strdup (result->defects->len == 1 ? _ ("It found a fault.")
                                               : _ ("It found several faults."));
  if (result->answer == FL_ANSWER_UNKNOWN)
    return describe_limit (values);
  if (values->is_small_run)
    return describe_small_run (result);
  if (values->items_checked > 0)
    return describe_part (result);
  if (values->has_images || result->evidence.freedom == FL_DOUBT_UNCHECKED)
    return g_strdup (_ ("No race, missed barrier or stray access."));
  return g_strdup (_ ("No race, missed barrier, stray access or uninitialised value."));
}

void
fl_list_unchecked_in_kernel (const FlExperimentResult *result, GPtrArray *sentences)
{
  const Values *values = result->values;

  if (result->evidence.freedom == FL_DOUBT_UNCHECKED)
    g_ptr_array_add (
        sentences,
        g_strdup (_ ("Oclgrind could not follow uninitialised values through this kernel.")));
  if (values->items_checked > 0) {
    g_autofree char *reason = describe_limit (values);

    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("Oclgrind’s check was partial, and covered only some "
                                         "work-groups of the first launch. %s"),
                                      reason));
  }
  if (result->evidence.coverage == FL_COVERED_NOTHING)
    g_ptr_array_add (sentences,
                     g_strdup (_ ("Races and missed barriers, which only Oclgrind can find.")));
}
