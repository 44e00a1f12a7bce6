/* What should the kernel give, and who says so? */
#include "fl-error.h"
#include "fl-lab.h"
#include "fl-reference.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A scenario has its C reference, and is seldom small enough for Oclgrind. */
#define SIMULATOR_SHARE 0.5
#define SIMULATOR_SHARE_FOR_SCENARIO 0.1

static void
ask_twin (FlLab *self)
{
  FlReference reference = { self->devices, self->record->options.reference.twin };
  g_autoptr (FlReferenceRunner) runner =
      fl_reference_runner_new (&reference, self->device, &self->wait);
  g_autoptr (GError) error = NULL;
  const FlExpectation *answer;

  fl_lab_begin (self, "twin", _ ("Run the reference kernel"));
  if ((answer = fl_reference_runner_run (runner, self->test, &(FlReadback){ 0 }, &error)) == NULL ||
      answer->doubt != NULL) {
    fl_lab_note_full_disk (self, error);
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s",
                answer != NULL ? answer->doubt : error->message);
    return;
  }
  self->truth = fl_test_ref (answer->test);
  fl_lab_end (self, FL_OUTCOME_CLEAN, NULL, _ ("The expected values come from %s."),
              answer->source);
}

static gboolean
bears_out (FlLab *self, const FlCpuReference *witness)
{
  g_autoptr (FlFrame) frame = fl_lab_judge (self, witness->readback);

  return frame->cells_wrong == frame->cells_slight;
}

static void
count_voices (FlLab *self)
{
  const FlCpuReferences *references = self->references;
  guint voices = 0;

  for (const FlCpuReference *witness = references->items;
       witness < references->items + references->count; witness++) {
    if (witness->readback == NULL)
      continue;
    voices += witness->independent && bears_out (self, witness);
    if (fl_cpu_references_agrees_with (references, self->work, witness) &&
        (self->witness == NULL || witness->readback->seconds < self->witness->readback->seconds))
      self->witness = witness;
  }
  voices = MAX (voices, self->small_run <= FL_STATUS_ROUNDING);
  /* Given values are a voice only once a witness has shown that the kernel does compute them. */
  self->evidence->voices = voices + (self->truth_is_given && voices > 0);
}

/* Each witness that is missing may be the reason why there is nothing to compare with. */
static void
name_failures (FlLab *self)
{
  const FlCpuReferences *references = self->references;
  GPtrArray *problems = self->devices->problems;

  for (guint i = 0; i < references->count; i++) {
    const FlCpuReference *witness = &references->items[i];
    g_autofree char *cause = NULL;

    if (witness->error == NULL)
      continue;
    fl_lab_note_full_disk (self, witness->error);
    if (self->truth == NULL && g_error_matches (witness->error, FL_ERROR, FL_ERROR_MEMORY))
      fl_lab_note_obstacle (self, witness->error);
    cause = fl_text_to_line (witness->error->message);
    fl_lab_admit (self, _ ("%s gave no result. %s"),
                  fl_device_info_get_driver_name (witness->device), cause);
  }
  if (self->truth != NULL)
    return;
  for (guint i = 0; i < problems->len; i++)
    fl_lab_admit (self, "%s", (char *) g_ptr_array_index (problems, i));
  fl_lab_note_full_disk (self, self->devices->disk_error);
}

/* A simulation that has come to rest did its work in earlier frames. */
static void
check_for_work (FlLab *self)
{
  const FlFrame *frame = self->record->frame;
  gboolean has_worked =
      frame != NULL && frame->totals.cells_checked > 0 && fl_case_feeds_back (self->work);

  if (self->is_scenario || has_worked || fl_test_expects_change (self->truth))
    return;
  self->evidence->nothing_written = TRUE;
  fl_lab_admit (
      self, _ ("Whatever the kernel does with other arguments: with these, it changes no output."));
}

static FlOutcome
choose_outcome (const FlLab *self)
{
  if (self->references->chosen == NULL || self->truth == NULL || self->evidence->nothing_written)
    return FL_OUTCOME_SKIPPED;
  return self->evidence->voices > 0 ? FL_OUTCOME_CLEAN : FL_OUTCOME_FAULTY;
}

static void
report (FlLab *self)
{
  const FlCpuReferences *references = self->references;
  g_autoptr (GString) text = g_string_new (NULL);

  for (const FlCpuReference *witness = references->items;
       witness < references->items + references->count; witness++) {
    const char *name = fl_device_info_get_driver_name (witness->device);

    if (witness->readback == NULL)
      g_string_append_printf (text,
                              g_error_matches (witness->error, FL_ERROR, FL_ERROR_TIMEOUT)
                                  ? _ ("%s did not end in time.")
                                  : _ ("%s could not run it."),
                              name);
    else if (self->truth == NULL)
      g_string_append_printf (text, _ ("%s is the driver under test."), name);
    else if (self->evidence->nothing_written && bears_out (self, witness))
      g_string_append_printf (text, _ ("On %s, it changes no output."), name);
    else
      g_string_append_printf (text,
                              !bears_out (self, witness) ? _ ("%s gives other values.")
                              : fl_lab_grade (self, witness->readback) == FL_RESULT_WRONG
                                  ? _ ("%s nearly agrees.")
                                  : _ ("%s gives the expected values."),
                              name);
    g_string_append_c (text, ' ');
  }
  fl_lab_end (self, choose_outcome (self),
              references->chosen != NULL ? references->chosen->readback : NULL, "%s",
              references->count > 0 ? text->str : _ ("No witness is installed."));
}

void
fl_lab_find_truth (FlLab *self)
{
  if (fl_test_has_expected (self->test))
    self->truth = fl_test_ref (self->test);
  else if (self->record->options.reference.twin != NULL)
    ask_twin (self);
  self->truth_is_given = self->truth != NULL;
  if (self->is_scenario && !self->evidence->was_wrong)
    return;

  fl_lab_begin (self, "witnesses", _ ("Run it on the CPU, unoptimised and with strict maths"));
  self->references =
      fl_cpu_references_new (self->devices, self->device, &self->wait,
                             self->is_scenario ? SIMULATOR_SHARE_FOR_SCENARIO : SIMULATOR_SHARE);
  fl_cpu_references_run (self->references, self->work, NULL, TRUE);
  if (self->truth == NULL && self->references->n_independent > 0 &&
      self->record->options.reference.twin == NULL)
    self->truth = fl_test_expecting (self->test, self->references->chosen->readback->values);
  if (self->truth != NULL) {
    count_voices (self);
    check_for_work (self);
  }
  name_failures (self);
  report (self);
}
