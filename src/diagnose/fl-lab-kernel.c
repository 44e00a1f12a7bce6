/* Is the kernel itself clean? Oclgrind checks all of its work, or as much as it can. */
#include "fl-code.h"
#include "fl-host.h"
#include "fl-lab.h"
#include "fl-part.h"
#include "fl-simulator.h"
#include "fl-strict.h"
#include "fl-text.h"
#include "fl-vram.h"

#include <glib/gi18n.h>

#define SHARE_OF_TIMEOUT 0.5
#define CHECKER_BYTES_PER_BYTE 50
#define FLOOD_MESSAGES 100000
#define PART_ITEMS 2048
/* Odd, and more than two tiles, so that edges and partial groups are met. */
#define SMALL_WIDTH 37
#define SMALL_HEIGHT 35
#define SMALL_MEMORY_BYTES (256 << 10)

static FlSimulatorCheck
plan_check (const FlLab *self)
{
  return (
      FlSimulatorCheck){ self->devices->simulator,
                         { SHARE_OF_TIMEOUT * self->wait.timeout_seconds, self->wait.cancellable },
                         TRUE };
}

static gboolean
is_only_uninitialised (const FlDefectLog *log)
{
  return log->defects->len > 0 &&
         ((FlDefect *) g_ptr_array_index (log->defects, 0))->cause == FL_CAUSE_UNINITIALISED;
}

/* Garbage may rest in local memory, and in the padding of a struct or of a vector of three. */
static gboolean
is_harmless (const FlLab *self, const FlDefect *defect)
{
  const FlFrame *frame = self->record->frame;
  const char *instruction = defect->accesses[0].instruction;

  if (!g_str_has_prefix (defect->heading, "Uninitialized value"))
    return FALSE;
  return defect->space != FL_SPACE_GLOBAL ||
         (frame != NULL && frame->cells_wrong == frame->cells_slight && instruction != NULL &&
          (strstr (instruction, "memcpy") != NULL || (strstr (instruction, "store <") != NULL &&
                                                      fl_case_mentions (self->work, "[a-z]3\\b"))));
}

/* Oclgrind loses track of some built-in functions. What it still finds when nothing can be
 * uninitialised is its own mistake. */
static gboolean
is_false_alarm (const FlSimulatorCheck *check, const FlCase *work)
{
  g_autoptr (FlCase) control = fl_case_copy (work);
  g_autoptr (FlDefectLog) log = NULL;

  if (fl_case_mentions (work, "\\b(__)?local\\b"))
    return FALSE;
  for (guint i = 0; i < control->buffers->len; i++)
    if (fl_case_buffer (control, i)->contents == NULL)
      fl_buffer_define (fl_case_buffer (control, i));
  fl_case_add_option (control, "-ftrivial-auto-var-init=pattern");
  log = fl_simulator_check_case (check, control);
  return log->defects->len > 0;
}

static gboolean
is_harmful (const FlLab *self, const FlDefectLog *log)
{
  for (guint i = 0; i < log->defects->len; i++)
    if (!is_harmless (self, g_ptr_array_index (log->defects, i)))
      return TRUE;
  return FALSE;
}

/* A flood of messages about uninitialised values may hide their cause, and following those values
 * is also what Oclgrind most often breaks down on. */
static gboolean
needs_second_look (const FlDefectLog *log)
{
  return is_only_uninitialised (log)
             ? log->is_cut_short || log->failure != NULL
             : log->defects->len == 0 && log->failure != NULL && !log->timed_out;
}

static FlDefectLog *
check_case (FlLab *self, const FlCase *work)
{
  FlSimulatorCheck check = plan_check (self), plain = check;
  g_autoptr (FlDefectLog) log = fl_simulator_check_case (&check, work);
  g_autoptr (FlDefectLog) rest = NULL;
  gboolean harmful;

  g_clear_pointer (&self->checked, fl_case_unref);
  self->checked = fl_case_copy (work);
  plain.for_uninitialised = FALSE;
  if (needs_second_look (log) &&
      ((rest = fl_simulator_check_case (&plain, work))->defects->len > 0 ||
       (rest->failure != NULL && !is_harmful (self, log))))
    return g_steal_pointer (&rest);
  if (rest == NULL && !is_only_uninitialised (log))
    return g_steal_pointer (&log);

  if (log->is_cut_short && !is_harmful (self, log)) {
    check.most_messages = FLOOD_MESSAGES;
    fl_defect_log_free (log);
    log = fl_simulator_check_case (&check, work);
  }
  if ((harmful = is_harmful (self, log)) && !is_false_alarm (&check, work))
    return g_steal_pointer (&log);
  if (harmful || log->is_cut_short || log->failure != NULL) {
    self->evidence->freedom = FL_DOUBT_UNCHECKED;
    fl_lab_admit (self, _ ("Oclgrind could not follow uninitialised values through this kernel."));
  }
  g_ptr_array_set_size (log->defects, 0);
  g_clear_pointer (&log->failure, g_free);
  return g_steal_pointer (&log);
}

/* Returns whether there is any. */
static gboolean
take_defects (FlLab *self, FlDefectLog *log, FlCoverage coverage)
{
  guint count = log->defects->len;

  for (guint i = 0; i < count; i++)
    self->evidence->defects |=
        FL_CAUSES (((FlDefect *) g_ptr_array_index (log->defects, i))->cause);
  g_ptr_array_unref (self->diagnosis->defects);
  self->diagnosis->defects = g_ptr_array_ref (log->defects);
  if (count > 0 || log->failure == NULL)
    self->evidence->coverage = log->failure == NULL ? coverage : FL_COVERED_PART;
  if (count > 0)
    fl_lab_end_with_frame (self, FL_OUTCOME_FAULTY, self->record->frame,
                           count == 1 ? _ ("It found a fault.") : _ ("It found several faults."));
  return count > 0;
}

static gboolean
part_still_fails (FlLab *self, const FlCase *part)
{
  g_autoptr (FlReadback) suspect = fl_lab_run_on_device (self, fl_case_copy (part), NULL);
  g_autoptr (FlReadback) witness =
      fl_lab_run_on_witness (self, self->devices->simulator, fl_case_copy (part), NULL);

  return suspect != NULL && witness != NULL &&
         fl_outputs_compare (part, suspect->values, witness->values) == FL_DISAGREE;
}

/* The groups around the first wrong cell, and the first and the last, where bounds are met. */
static FlCase *
choose_parts (const FlLab *self, guint64 items)
{
  guint64 groups[] = { fl_part_guess_group (self->work, self->record->frame), 0,
                       fl_part_count_groups (self->work) - 1 };
  FlPart parts[G_N_ELEMENTS (groups)];
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++) {
    gboolean overlaps = FALSE;

    parts[count] = fl_part_around (self->work, groups[i], i == 0 ? items : 1);
    for (guint j = 0; j < count; j++) {
      gboolean inside = TRUE;

      for (guint axis = 0; axis < 3; axis++)
        inside &= parts[count].first[axis] - parts[j].first[axis] < parts[j].count[axis];
      overlaps |= inside;
    }
    count += !overlaps;
  }
  return fl_case_take_parts (self->work, parts, count);
}

static void
check_part (FlLab *self, const char *reason)
{
  g_autoptr (FlCase) part = choose_parts (self, PART_ITEMS);
  g_autoptr (FlDefectLog) log = NULL;
  g_autofree char *checked = NULL, *all = NULL;
  guint64 items = 0;

  for (guint i = 0; i < part->launches->len; i++)
    items += fl_launch_count_items (fl_case_launch (part, i));
  if (items == fl_launch_count_items (fl_case_launch (self->work, 0))) {
    fl_case_unref (part);
    part = choose_parts (self, 1);
    items = part->launches->len * MAX (fl_launch_count_group (fl_case_launch (part, 0)), 1);
  }
  log = check_case (self, part);
  if (take_defects (self, log, FL_COVERED_PART))
    return;
  if (log->failure != NULL) {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", log->failure);
    return;
  }
  self->evidence->coverage = self->evidence->was_wrong && fl_case_has_one_launch (self->work) &&
                                     part_still_fails (self, part)
                                 ? FL_COVERED_ENOUGH
                                 : FL_COVERED_PART;
  checked = fl_format_count (items);
  all = fl_format_count (fl_launch_count_items (fl_case_launch (self->work, 0)));
  fl_lab_end (self, FL_OUTCOME_CLEAN, NULL,
              self->evidence->coverage == FL_COVERED_ENOUGH
                  ? _ ("No fault in %s of %s work-items, which still fail on the device.")
                  : _ ("No fault in %s of %s work-items."),
              checked, all);
  fl_lab_admit (
      self,
      _ ("Oclgrind’s check was partial, and covered only some work-groups of the first launch. %s"),
      reason);
}

static void
check_own_kernel (FlLab *self)
{
  const char *reason = _ ("The case is too large for it.");
  g_autoptr (FlDefectLog) log = NULL;

  if (fl_case_get_size (self->work) * CHECKER_BYTES_PER_BYTE > fl_host_available_bytes () / 2) {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", reason);
    return;
  }
  if (fl_case_suits_simulator (self->work)) {
    if (take_defects (self, log = check_case (self, self->work), FL_COVERED_ALL))
      return;
    if (log->failure == NULL) {
      fl_lab_end (self, FL_OUTCOME_CLEAN, NULL,
                  self->evidence->freedom == FL_DOUBT_UNCHECKED
                      ? _ ("No race, missed barrier or stray access.")
                      : _ ("No race, missed barrier, stray access or uninitialised value."));
      return;
    }
    reason = log->timed_out ? _ ("All of it would have taken too long.") : log->failure;
  }
  if (fl_part_is_possible (self->work) && (log == NULL || log->timed_out))
    check_part (self, reason);
  else
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", reason);
}

static void
check_scenario (FlLab *self)
{
  FlSimulatorCheck check = plan_check (self);
  FlRunOptions options = self->record->options;
  g_autoptr (FlDefectLog) log = NULL;
  g_autoptr (FlDefectLog) rest = NULL;
  g_autofree char *settings = NULL;
  FlTotals totals = { 0 };

  options.config.width = MIN (options.config.width, SMALL_WIDTH);
  options.config.height = MIN (options.config.height, SMALL_HEIGHT);
  if (options.config.scenario == &fl_vram_scenario)
    options.config.values[FL_VRAM_AMOUNT] = SMALL_MEMORY_BYTES;
  /* A planted race is in the kernel; any other planted fault is in the device. */
  options.plant = self->diagnosis->plant == FL_PLANT_RACE ? FL_PLANT_RACE : FL_PLANT_NONE;
  options.tuned_for = self->device;
  options.on_slow = NULL;

  log = fl_simulator_check_scenario (&check, &options, &totals);
  check.for_uninitialised = FALSE;
  if (needs_second_look (log))
    rest = fl_simulator_check_scenario (&check, &options, &totals);
  if (take_defects (self, rest != NULL && rest->defects->len > 0 ? rest : log, FL_COVERED_ENOUGH))
    return;
  if (log->failure != NULL) {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", log->failure);
    return;
  }
  self->small_run = fl_totals_get_status (&totals, NULL);
  fl_lab_end (
      self, self->small_run == FL_STATUS_MISMATCH ? FL_OUTCOME_FAULTY : FL_OUTCOME_CLEAN, NULL,
      self->small_run == FL_STATUS_MISMATCH
          ? _ ("No fault of those kinds in a small run (%s), but its result is wrong there too.")
          : _ ("No fault in a small run (%s)."),
      settings = fl_config_describe (&options.config));
}

void
fl_lab_check_kernel (FlLab *self)
{
  fl_lab_begin (self, "oclgrind", _ ("Check the kernel in Oclgrind"));
  if (self->devices->simulator_error != NULL)
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, _ ("Oclgrind did not start. %s"),
                self->devices->simulator_error->message);
  else if (self->devices->simulator == NULL)
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, _ ("Oclgrind is not installed."));
  else if (self->is_scenario)
    check_scenario (self);
  else
    check_own_kernel (self);

  if (self->evidence->defects != 0)
    fl_lab_admit (self, _ ("The compiler, the hardware and rounding: a kernel with such a fault "
                           "has no right result to hold them to."));
  else if (self->evidence->coverage == FL_COVERED_NOTHING)
    fl_lab_admit (self, _ ("Races and missed barriers, which only Oclgrind can find."));
}
