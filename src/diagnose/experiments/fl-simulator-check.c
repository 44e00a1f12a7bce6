#include "fl-simulator-check.h"

#include "fl-host.h"
#include "fl-image-variants.h"
#include "fl-part.h"
#include "fl-text.h"

#include "fl-launch-checks.h"
#include "fl-outputs.h"
#include "fl-rewrite.h"
#include "fl-simulator.h"
#include <glib/gi18n.h>

#define SHARE_OF_TIMEOUT 0.5
#define RACE_BYTES_PER_BYTE 50
#define PART_ITEMS 2048

/* For a second opinion: how much work the part should be, and how much it may be. */
#define PART_OPERATIONS 1e6
#define MOST_GROUP_OPERATIONS 1e7
#define MOST_BYTES_FOR_RACES (4 << 20)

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
  gboolean is_second_opinion; /* The checker has covered all. */
  gboolean has_found_faults;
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
                             .for_races = TRUE };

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
    values->has_found_faults = TRUE;
    if (result->defects == NULL)
      result->defects = g_ptr_array_ref (log->defects);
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

/* Oclgrind takes the first read of a loop around a compare-and-swap for a race. */
static gboolean
trusts_races (const FlDiagnosisState *state)
{
  if (state->evidence.defects & FL_CAUSES (FL_CAUSE_RACE))
    return TRUE;
  return state->evidence.coverage < FL_COVERED_ALL && !fl_case_may_name (state->work, "cmpxchg") &&
         !fl_case_may_name (state->work, "compare_exchange");
}

/* Uninitialised values are left to the checker, since Oclgrind loses track of them in many
 * built-in functions and in any image. */
static FlDefectLog *
check_case (FlDiagnosisState *state, FlExperimentResult *result, const FlCase *work)
{
  FlSimulatorCheck check = plan_check (state);
  const Values *values = result->values;

  check.for_races = trusts_races (state) &&
                    (!values->is_second_opinion || fl_case_get_size (work) <= MOST_BYTES_FOR_RACES);
  /* The checker has told the same faults more exactly. */
  if (state->evidence.defects & FL_CAUSES_OF_ACCESS)
    result->defects = fl_defects_new ();
  return fl_simulator_check_case (&check, work);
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

static guint64
choose_first_group (const FlDiagnosisState *state)
{
  const FlCheckReport *report = state->report;
  FlWorkItem parted;

  if (report == NULL || report->parted_group == 0)
    return fl_part_guess_group (state->work, state->record->frame);
  parted = fl_checked_case_find_item (report->checked, report->parted_group);
  return fl_part_find_group (state->work, &parted);
}

/* The groups around the first wrong cell, and the first and the last, where bounds are met. */
static FlCase *
choose_parts (const FlDiagnosisState *state, guint64 items)
{
  guint64 groups[] = { choose_first_group (state), 0, fl_part_count_groups (state->work) - 1 };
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
check_part (FlDiagnosisState *state, FlExperimentResult *result, guint64 items)
{
  Values *values = result->values;
  g_autoptr (FlCase) part = choose_parts (state, items);
  g_autoptr (FlCase) simulated = NULL;
  g_autoptr (FlDefectLog) log = NULL;
  FlAnswer answer;

  values->items = fl_launch_count_items (fl_case_launch (state->work, 0));
  if (count_items (part) == values->items) {
    fl_case_unref (part);
    part = choose_parts (state, 1);
  }
  g_debug ("Oclgrind: checking %llu of %llu work-items", (unsigned long long) count_items (part),
           (unsigned long long) values->items);
  simulated = fl_dialect_apply (state->dialect, part);
  log = check_case (state, result, simulated);
  answer = read_log (result, log, FL_COVERED_PART);
  if (answer != FL_ANSWER_YES)
    return answer;

  values->items_checked = count_items (part);
  if (!values->is_second_opinion && state->evidence.was_wrong &&
      fl_case_has_one_launch (state->work) && !fl_case_filters_without_addressing (part) &&
      part_still_fails (state, part))
    result->evidence.coverage = FL_COVERED_ENOUGH;
  return answer;
}

static FlAnswer
give_second_opinion (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = result->values;
  double item_operations = state->facts.operations / (double) count_items (state->work);
  double group_items = (double) fl_launch_count_group (fl_case_launch (state->work, 0));
  g_autoptr (FlDefectLog) log = NULL;

  if (fl_simulator_is_quick (state->work, state->facts.operations)) {
    log = check_case (state, result, state->cpu_work);
    return read_log (result, log, FL_COVERED_ALL);
  }
  values->limit = LIMIT_TOO_LARGE;
  if (item_operations * group_items > MOST_GROUP_OPERATIONS ||
      !fl_part_is_possible (state->cpu_work))
    return FL_ANSWER_UNKNOWN;
  return check_part (state, result, (guint64) MIN (PART_OPERATIONS / item_operations, PART_ITEMS));
}

static FlAnswer
check_whole_case (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = result->values;

  values->limit = LIMIT_TOO_LARGE;
  if (fl_case_get_size (state->work) * RACE_BYTES_PER_BYTE > fl_host_available_bytes () / 2)
    return FL_ANSWER_UNKNOWN;
  if (fl_case_suits_simulator (state->work)) {
    g_autoptr (FlDefectLog) log = check_case (state, result, state->cpu_work);

    values->limit = LIMIT_NONE;
    if (log->defects->len > 0 || !fl_defect_log_has_timed_out (log))
      return read_log (result, log, FL_COVERED_ALL);
    values->limit = LIMIT_TOO_SLOW;
  }
  return fl_part_is_possible (state->cpu_work) ? check_part (state, result, PART_ITEMS)
                                               : FL_ANSWER_UNKNOWN;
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

  check.for_uninitialised = TRUE;
  values->is_small_run = TRUE;
  values->small_config = *config;
  options.config = *config;
  /* A planted race is in the kernel; any other planted fault is in the device. */
  options.plant = state->plant == FL_PLANT_RACE ? FL_PLANT_RACE : FL_PLANT_NONE;
  options.tuned_for = state->device;
  options.on_slow = NULL;

  log = fl_simulator_check_run (&check, &options, &totals);
  if (fl_defect_log_may_hide_defects (log)) {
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

gboolean
fl_wants_simulator (const FlDiagnosisState *state)
{
  gboolean is_open = state->evidence.coverage < FL_COVERED_ALL && state->evidence.defects == 0;

  if (state->record->is_routine)
    return is_open && fl_simulator_is_quick (state->work, state->facts.operations);
  if (is_open)
    return TRUE;
  return fl_simulator_is_quick (state->work, state->facts.operations) ||
         (state->evidence.was_wrong && state->evidence.defects == 0);
}

FlAnswer
fl_check_in_simulator (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, values_clear);
  FlConfig small = state->record->options.config;
  FlAnswer answer = FL_ANSWER_UNKNOWN;

  values->limit = find_limit (state);
  values->is_second_opinion =
      state->evidence.coverage == FL_COVERED_ALL || state->evidence.defects != 0;
  result->evidence.lacks_simulator = values->limit == LIMIT_NOT_INSTALLED;
  values->start_error = fl_error_record_new_global (state->devices->simulator_error);
  if (values->limit != LIMIT_NONE)
    return answer;
  if (fl_config_make_small (&small))
    answer = check_small_run (state, result, &small);
  else if (values->is_second_opinion)
    answer = give_second_opinion (state, result);
  else if (state->work != NULL)
    answer = check_whole_case (state, result);
  else
    values->limit = LIMIT_TOO_LARGE;
  if (values->has_found_faults)
    fl_diagnosis_state_show_frame (state, state->record->frame);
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
    return g_strdup (_ ("Checking every work-item would have taken too long."));
  case LIMIT_GAVE_UP:
    return g_strdup (values->fatal_error);
  default:
    return g_strdup (_ ("The case is too large for Oclgrind."));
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
      _ ("Oclgrind finds no fault in a small run (%s), but the result is wrong there too."),
      settings);
}

static char *
describe_part (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *checked = fl_format_count (values->items_checked);
  g_autofree char *all = fl_format_count (values->items);
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   ngettext ("No fault in %s of %s work-item.", "No fault in %s of %s work-items.",
                             fl_plural (values->items)),
                   checked, all);
  if (result->evidence.coverage == FL_COVERED_ENOUGH)
    fl_text_add_sentence (text, _ ("Those work-items still fail on the device."));
  return g_string_free (text, FALSE);
}

char *
fl_describe_simulator_check (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (values->has_found_faults && result->defects->len == 0)
    return g_strdup (_ ("Oclgrind finds a fault too."));
  if (values->has_found_faults)
    return fl_describe_defect_count (result);
  if (result->answer == FL_ANSWER_UNKNOWN)
    return describe_limit (values);
  if (values->is_small_run)
    return describe_small_run (result);
  if (values->items_checked > 0)
    return describe_part (result);
  return g_strdup (_ ("Oclgrind finds no fault."));
}

void
fl_list_unchecked_in_simulator (const FlExperimentResult *result, GPtrArray *sentences)
{
  const Values *values = result->values;
  g_autofree char *reason = NULL;

  if (values->items_checked == 0 || values->is_second_opinion)
    return;
  reason = describe_limit (values);
  g_ptr_array_add (sentences,
                   g_strdup_printf (_ ("Oclgrind’s check was partial, and covered only some "
                                       "work-groups of the first launch. %s"),
                                    reason));
}
