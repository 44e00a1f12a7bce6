/* Is the device sound? Kernels that are known to be right must not fail on it at random. */
#include "fl-lab.h"
#include "fl-vram.h"

#include <glib/gi18n.h>

#define SHARED_MEMORY_BYTES (128 << 20)
#define OWN_MEMORY_PERCENT 25
#define MEMORY_SECONDS 1.0
#define SCENARIO_SECONDS 0.25
/* When the case itself fails at random, a rare fault is worth waiting for. */
#define PATIENT_FACTOR 6
/* Of a scenario, times that factor: a busy machine runs fewer in the same time. */
#define MIN_FRAMES 4
#define ERRATIC_SCENARIOS_NEEDED 2

typedef struct {
  FlTotals totals;
  FlFrame *frame;      /* The last bad one, or else the last. */
  guint64 fingerprint; /* Of the wrong cells. */
  GError *error;
} Trial;

static void
trial_clear (Trial *self)
{
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* For @frames frames, and for at least @seconds. */
static void
run_trial (FlLab *self, const FlConfig *config, guint64 frames, double seconds, Trial *trial)
{
  FlRunOptions options = { *config,
                           self->diagnosis->plant != FL_PLANT_RACE ? self->diagnosis->plant
                                                                   : FL_PLANT_NONE,
                           NULL, self->wait.timeout_seconds };
  g_autoptr (FlRun) run =
      fl_run_new (self->record->device, &options, self->wait.cancellable, &trial->error);
  gboolean done = run == NULL;

  while (!done) {
    g_autoptr (FlFrame) frame = fl_run_advance (run, FL_PACE_STEADY, &trial->error);

    trial->totals = *fl_run_get_totals (run);
    if (frame == NULL)
      return;
    for (guint i = 0; i < frame->checks->len; i++) {
      const FlDiff *diff = &fl_frame_check (frame, i)->diff;

      if (diff->cells_wrong > 0)
        trial->fingerprint = (trial->fingerprint * 31 + frame->number) * 31 +
                             diff->cells_wrong * 65537 + diff->first_wrong_cell;
    }
    /* The first frame includes compiling. */
    if (frame->number == 1 && seconds > 0)
      seconds += trial->totals.seconds;
    done = frame->number >= frames && trial->totals.seconds >= seconds &&
           (frame->memtest == NULL || frame->memtest->passes > 0);
    if (frame->cells_wrong > 0 || trial->totals.cells_wrong == 0 || frame->memtest != NULL) {
      g_clear_pointer (&trial->frame, fl_frame_unref);
      trial->frame = g_steal_pointer (&frame);
    }
  }
}

/* A driver that drops launches or miscompiles the test fails it wholesale. */
static gboolean
fails_like_memory (const FlFrame *frame)
{
  const FlMemtestReport *memtest = frame->memtest;
  guint64 wrong = memtest->wrong_words + memtest->words_missed;

  return wrong > 0 && wrong < frame->totals.cells_checked / 4 &&
         memtest->launches_lost < frame->number / 2 + 1;
}

/* A crash or a hang in a kernel that is known to be right is a failure, not a test left out. */
static FlOutcome
grade_trial (const Trial *trial)
{
  if (trial->totals.cells_wrong > 0 || fl_error_is_symptom (trial->error))
    return FL_OUTCOME_FAULTY;
  return trial->error != NULL ? FL_OUTCOME_SKIPPED : FL_OUTCOME_CLEAN;
}

static void
test_memory (FlLab *self, double wait)
{
  const FlConfig *asked = &self->record->options.config;
  g_auto (Trial) trial = { 0 };
  g_autofree char *detail = NULL;
  FlConfig config;

  fl_config_init (&config, &fl_vram_scenario);
  config.values[FL_VRAM_AMOUNT] =
      self->device->shares_host_memory ? SHARED_MEMORY_BYTES : -OWN_MEMORY_PERCENT;
  fl_lab_begin (self, "memory-test", _ ("Test the device’s memory"));
  run_trial (self, asked->scenario == &fl_vram_scenario ? asked : &config, 0, wait * MEMORY_SECONDS,
             &trial);

  if (trial.frame != NULL && fails_like_memory (trial.frame))
    self->evidence->broken_hardware |= FL_CAUSES (FL_CAUSE_MEMORY);
  if (trial.error == NULL)
    self->evidence->health = trial.totals.cells_wrong > 0 ? FL_HEALTH_ODD : FL_HEALTH_GOOD;
  if (asked->scenario == &fl_vram_scenario && trial.error == NULL)
    self->evidence->result = trial.totals.cells_wrong > 0 ? FL_RESULT_WRONG : FL_RESULT_IDENTICAL;
  fl_lab_note_full_disk (self, trial.error);
  detail = fl_totals_describe (&trial.totals, trial.error);
  fl_lab_end_with_frame (self, grade_trial (&trial), trial.frame, detail);
  if (trial.error != NULL)
    fl_lab_admit (self, _ ("The device’s memory: its test did not finish."));
  if (self->evidence->health == FL_HEALTH_GOOD)
    fl_lab_admit (
        self,
        _ ("Rare faults of the hardware: its test was brief, and covered part of the memory."));
}

static void
test_scenarios (FlLab *self, double wait)
{
  static const char *const ids[] = { "heat", "memory", "matmul" };
  g_autoptr (GString) detail = g_string_new (NULL);
  g_autoptr (FlFrame) shown = NULL;
  guint erratic = 0, failed = 0, skipped = 0;
  FlOutcome outcome = FL_OUTCOME_CLEAN;

  fl_lab_begin (self, "scenarios", _ ("Run kernels that are known to be right"));
  for (guint i = 0; i < G_N_ELEMENTS (ids); i++) {
    g_auto (Trial) first = { 0 }, second = { 0 };
    const char *format = _ ("%s passes.");
    const GError *error;
    FlConfig config;

    fl_config_init (&config, fl_scenario_find (ids[i], NULL));
    run_trial (self, &config, (guint64) wait * MIN_FRAMES, wait * SCENARIO_SECONDS, &first);
    if (first.error == NULL && first.totals.cells_wrong > 0)
      run_trial (self, &config, first.totals.frames_checked, 0, &second);

    error = first.error != NULL ? first.error : second.error;
    if (error != NULL) {
      format = _ ("%s could not run.");
      if (grade_trial (&first) == FL_OUTCOME_FAULTY)
        failed++;
      else
        skipped++;
      fl_lab_note_full_disk (self, error);
    } else if (first.totals.cells_wrong > 0) {
      format = first.fingerprint != second.fingerprint ? _ ("%s fails at random.")
                                                       : _ ("%s fails, the same way each time.");
      erratic += first.fingerprint != second.fingerprint;
      failed++;
    }
    g_string_append_printf (detail, format, _ (config.scenario->title));
    g_string_append_c (detail, ' ');
    if (error != NULL)
      g_string_append_printf (detail, "%s ", error->message);
    if (shown == NULL || shown->cells_wrong == 0) {
      g_clear_pointer (&shown, fl_frame_unref);
      shown = g_steal_pointer (&first.frame);
    }
  }
  if (erratic >= ERRATIC_SCENARIOS_NEEDED)
    self->evidence->broken_hardware |= FL_CAUSES (FL_CAUSE_COMPUTE);
  if (failed > 0 && self->evidence->health == FL_HEALTH_GOOD)
    self->evidence->health = FL_HEALTH_ODD;
  if (skipped > 0 && self->evidence->health == FL_HEALTH_GOOD)
    self->evidence->health = FL_HEALTH_UNKNOWN;
  if (failed > 0)
    outcome = FL_OUTCOME_FAULTY;
  else if (skipped > 0)
    outcome = FL_OUTCOME_SKIPPED;
  fl_lab_end_with_frame (self, outcome, shown, detail->str);
}

void
fl_lab_check_health (FlLab *self)
{
  const FlEvidence *evidence = self->evidence;
  double wait = (evidence->result == FL_RESULT_WRONG ? !evidence->repeatable : evidence->was_wrong)
                    ? PATIENT_FACTOR
                    : 1;

  /* A simulator has no hardware of its own, and would take hours. */
  if (self->device->type == FL_DEVICE_SIMULATOR)
    return;
  test_memory (self, wait);
  if (evidence->broken_hardware == 0)
    test_scenarios (self, wait);
}
