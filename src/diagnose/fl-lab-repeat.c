/* How does the case behave on the device: always alike, inside its buffers, whatever the poison? */
#include "fl-lab.h"
#include "fl-own-kernel.h"

#include <glib/gi18n.h>

#define MIN_RUNS 4
#define MAX_RUNS 100
#define SECONDS 1.0
#define RUNS_BETWEEN_MOVES 2

static gboolean
are_same (GBytes *one, GBytes *other)
{
  return one == NULL || other == NULL ? one == other : g_bytes_equal (one, other);
}

static gboolean
have_same_outputs (const FlLab *self, const FlReadback *one, const FlReadback *other)
{
  return fl_outputs_compare (self->work, one->values, other->values) == FL_AGREE_EXACTLY;
}

static gboolean
have_same_guards (const FlReadback *one, const FlReadback *other)
{
  for (guint i = 0; i < 2 * FL_MAX_BUFFERS; i++)
    if (!are_same (one->guards[i / 2][i % 2], other->guards[i / 2][i % 2]))
      return FALSE;
  return TRUE;
}

static const FlBuffer *
find_overrun (const FlLab *self, const FlReadback *readback)
{
  g_autoptr (FlSimulation) simulation = fl_own_simulation_new (self->work, NULL, NULL);

  for (guint i = 0; i < 2 * self->work->buffers->len && readback->guards[i / 2][i % 2] != NULL; i++)
    if (!are_same (readback->guards[i / 2][i % 2],
                   fl_own_simulation_get_guard (simulation, i / 2, i % 2 == 1)->contents))
      return fl_case_buffer (self->work, i / 2);
  return NULL;
}

/* Returns whether the guards were alike each time. */
static gboolean
run_many (FlLab *self, FlExecutor *executor)
{
  FlDiagnosis *diagnosis = self->diagnosis;
  g_autoptr (GTimer) timer = g_timer_new ();
  gboolean guards_alike = TRUE;

  self->evidence->repeatable = TRUE;
  while (diagnosis->runs < MIN_RUNS ||
         (diagnosis->runs < MAX_RUNS && g_timer_elapsed (timer, NULL) < SECONDS)) {
    g_autoptr (FlReadback) readback = NULL;
    FlResult result;

    if (diagnosis->runs % RUNS_BETWEEN_MOVES == 1 &&
        !fl_executor_move (executor, self->work, &self->failure))
      break;
    diagnosis->runs++;
    if ((readback = fl_executor_run (executor, self->work, &self->failure)) == NULL)
      break;
    result = self->truth != NULL ? fl_lab_grade (self, readback) : FL_RESULT_UNKNOWN;
    diagnosis->failed_runs += result == FL_RESULT_WRONG;
    if (self->readback != NULL) {
      guards_alike &= have_same_guards (self->readback, readback);
      self->evidence->repeatable &= guards_alike &&
                                    have_same_outputs (self, self->readback, readback) &&
                                    result == self->evidence->result;
    }
    if (self->readback == NULL || result > self->evidence->result) {
      g_clear_pointer (&self->readback, fl_readback_free);
      self->readback = g_steal_pointer (&readback);
      self->evidence->result = result;
    }
  }
  return guards_alike;
}

/* Returns FALSE also if a run fails, and then sets @error. */
static gboolean
depends_on_poison (FlLab *self, FlExecutor *executor, const FlCase *work, GError **error)
{
  g_autoptr (FlReadback) usual = fl_executor_run (executor, work, error);
  g_autoptr (FlReadback) other = NULL;
  g_autoptr (FlReadback) again = NULL;

  if (usual != NULL)
    other = fl_executor_run_with_other_poison (executor, work, error);
  if (other != NULL)
    again = fl_executor_run_with_other_poison (executor, work, error);
  return again != NULL && have_same_outputs (self, other, again) &&
         !have_same_outputs (self, usual, other);
}

static void
vary_poison (FlLab *self, FlExecutor *executor)
{
  g_autoptr (FlCase) defined = fl_case_copy (self->work);
  g_autoptr (GError) error = NULL;
  gboolean depends = depends_on_poison (self, executor, self->work, &error);
  gboolean depends_on_guards;

  for (guint i = 0; depends && i < defined->buffers->len; i++)
    if (fl_case_buffer (defined, i)->contents == NULL)
      fl_buffer_define (fl_case_buffer (defined, i));
  depends_on_guards = depends && depends_on_poison (self, executor, defined, &error);

  if (error != NULL) {
    fl_lab_note_obstacle (self, error);
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", error->message);
  } else if (depends_on_guards) {
    self->evidence->symptoms = FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS);
    fl_lab_end (self, FL_OUTCOME_FAULTY, self->readback,
                _ ("The result depends on what lies outside the buffers."));
  } else if (depends) {
    self->evidence->symptoms = FL_CAUSES (FL_CAUSE_UNINITIALISED);
    fl_lab_end (self, FL_OUTCOME_FAULTY, self->readback,
                _ ("The result depends on what an unwritten buffer happens to hold."));
  } else {
    fl_lab_end (self, FL_OUTCOME_CLEAN, NULL,
                _ ("No stray write or dependence on unwritten memory that repeats."));
  }
}

static void
look_for_symptoms (FlLab *self, FlExecutor *executor, gboolean guards_alike)
{
  const FlBuffer *overrun = guards_alike ? find_overrun (self, self->readback) : NULL;

  fl_lab_begin (self, "guards", _ ("Guard the buffers and vary the poison"));
  if (overrun != NULL) {
    self->evidence->symptoms = FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS);
    fl_lab_end (self, FL_OUTCOME_FAULTY, self->readback,
                _ ("Every run writes outside “%s”, at the same places."), overrun->name);
  } else if (self->evidence->repeatable) {
    vary_poison (self, executor);
  } else {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, _ ("The result changes from run to run."));
  }
}

static void
report_failure (FlLab *self)
{
  const GError *before = self->record->error;

  self->evidence->repeatable = self->readback == NULL &&
                               g_error_matches (before, self->failure->domain, self->failure->code);
  self->diagnosis->runs = MAX (self->diagnosis->runs, 1);
  self->diagnosis->failed_runs++;
  /* Running out of memory, say, is no wrong result. */
  if (self->truth != NULL && fl_error_is_symptom (self->failure))
    self->evidence->result = FL_RESULT_WRONG;
  if (!fl_error_is_symptom (self->failure))
    fl_lab_note_obstacle (self, self->failure);
  fl_lab_end (self, fl_error_is_symptom (self->failure) ? FL_OUTCOME_FAULTY : FL_OUTCOME_SKIPPED,
              NULL, "%s", self->failure->message);
}

void
fl_lab_repeat (FlLab *self)
{
  const FlDiagnosis *diagnosis = self->diagnosis;
  g_autoptr (FlExecutor) executor = NULL;
  gboolean guards_alike = FALSE;

  fl_lab_begin (self, "repeat", _ ("Repeat it on the device, in fresh memory"));
  if ((executor = fl_executor_new (self->device, self->work, FL_EXECUTOR_SUSPECT, &self->wait,
                                   &self->failure)) != NULL)
    guards_alike = run_many (self, executor);
  if (self->failure != NULL) {
    report_failure (self);
    return;
  }
  if (self->truth == NULL)
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL,
                self->evidence->repeatable ? _ ("All runs gave the same result.")
                                           : _ ("The result changes from run to run."));
  else if (self->evidence->nothing_written && diagnosis->failed_runs == 0)
    fl_lab_end (self, FL_OUTCOME_SKIPPED, self->readback, _ ("No run changed an output."));
  else
    fl_lab_end (self, diagnosis->failed_runs > 0 ? FL_OUTCOME_FAULTY : FL_OUTCOME_CLEAN,
                self->readback,
                diagnosis->failed_runs == 0  ? _ ("%u of %u runs differ from the expected values.")
                : self->evidence->repeatable ? _ ("%u of %u runs differ, all in the same way.")
                                             : _ ("%u of %u runs differ, not all in the same way."),
                diagnosis->failed_runs, diagnosis->runs);
  if (!self->is_scenario && self->diagnosis->plant == FL_PLANT_NONE)
    look_for_symptoms (self, executor, guards_alike);
}
