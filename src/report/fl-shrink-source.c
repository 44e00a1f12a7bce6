#include "fl-shrink-source.h"

#include "fl-case-workload.h"
#include "fl-clc-target.h"
#include "fl-code.h"
#include "fl-cut.h"
#include "fl-findings.h"
#include "fl-probe.h"
#include "fl-run-loop.h"
#include "fl-worker-cache.h"

/* For a fault that does not show in every run. */
#define MOST_FRAMES 20

typedef struct {
  const FlRunRecord *record;
  const FlDiagnosis *diagnosis;
  FlWaitOptions wait;
} Cutter;

/* The device's own macros decide which branches of #if are skipped. NULL if none does. */
static char *
probe_macros (const Cutter *self, const FlProgram *program, guint source)
{
  g_auto (GStrv) unknown =
      fl_clc_target_list_unknown_macros (program, fl_program_source (program, source));
  FlProbeTarget target = { .program = program, .source = source };
  g_autoptr (GError) error = NULL;
  char *macros;

  if (unknown[0] == NULL)
    return NULL;
  target.worker =
      fl_worker_cache_take (self->wait.cache, self->record->device, &self->wait, &error);
  if (target.worker == NULL) {
    g_debug ("The device's macros are not known: %s", error->message);
    return NULL;
  }
  macros = fl_probe_macros (&target);
  fl_worker_cache_give_back (self->wait.cache, target.worker);
  return macros;
}

/* Returns whether it became shorter. */
static gboolean
cut_program (const Cutter *self, FlCase *work, guint index)
{
  FlProgram *program = fl_case_program (work, index);
  g_auto (GStrv) kernels = fl_case_list_kernels (work, index);
  g_autoptr (GPtrArray) macros = g_ptr_array_new_with_free_func (g_free);
  g_autofree FlClcOptions *options = g_new (FlClcOptions, program->sources->len);

  /* Some drivers refuse a program that has no kernel left. */
  if (program->spirv != NULL || kernels[0] == NULL)
    return FALSE;
  for (guint i = 0; i < program->sources->len; i++) {
    g_ptr_array_add (macros, probe_macros (self, program, i));
    options[i] = (FlClcOptions){ .device = self->record->device,
                                 .macros = g_ptr_array_index (macros, i),
                                 .cancellable = self->wait.cancellable };
  }
  return fl_program_cut (program, (const char *const *) kernels, options);
}

static FlRunOptions
make_options (const Cutter *self, FlDraft *draft)
{
  return (FlRunOptions){ .config.workload = &fl_case_workload,
                         .timeout_seconds = self->wait.timeout_seconds,
                         .draft = draft,
                         .reference.devices = self->record->options.reference.devices,
                         .check_timing = FL_CHECK_NEVER,
                         .worker_cache = self->wait.cache };
}

static void
run_until_fault (const Cutter *self, const FlTest *test, FlRunResult *result)
{
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (test);
  FlRunOptions options = make_options (self, draft);
  FlRunLoop loop = { .frames = self->diagnosis->evidence.repeatable ? 1 : MOST_FRAMES,
                     .until_fault = TRUE,
                     .pace = FL_PACE_LAST };

  fl_run_to_end (self->record->device, &options, &loop, self->wait.cancellable, result);
  if (result->error != NULL)
    g_debug ("Cutting the source: a run failed: %s", result->error->message);
}

/* NULL if the message names none. */
static char *
find_opencl_call (const GError *error)
{
  return fl_code_find (error->message, "\\b(cl[A-Z]\\w+)");
}

/* For a hang, a crash or a failure of the driver. */
static gboolean
has_same_failure (const Cutter *self, const FlTest *cut)
{
  g_autofree char *call = find_opencl_call (self->record->error);
  g_autofree char *call_when_cut = NULL;
  g_auto (FlRunResult) result = { 0 };

  run_until_fault (self, cut, &result);
  if (!g_error_matches (result.error, FL_ERROR, self->record->error->code))
    return FALSE;
  call_when_cut = find_opencl_call (result.error);
  return g_strcmp0 (call, call_when_cut) == 0;
}

static gboolean
has_same_values (const FlFrame *frame, const FlFrame *other)
{
  if (frame->checks->len != other->checks->len)
    return FALSE;
  for (guint i = 0; i < frame->checks->len; i++)
    if (!g_bytes_equal (fl_frame_check (frame, i)->diff.actual,
                        fl_frame_check (other, i)->diff.actual))
      return FALSE;
  return TRUE;
}

static gboolean
has_same_pattern (const FlFrame *frame, const FlFrame *other)
{
  g_autoptr (FlFindings) findings = fl_findings_new (frame);
  g_autoptr (FlFindings) other_findings = fl_findings_new (other);
  gboolean is_gross = frame->cells_wrong > frame->cells_slight;
  gboolean other_is_gross = other->cells_wrong > other->cells_slight;

  return findings->kind == other_findings->kind && is_gross == other_is_gross;
}

/* The whole source runs again, since the poison in unwritten cells differs from frame to frame. */
static gboolean
has_same_wrong_result (const Cutter *self, const FlTest *whole, const FlTest *cut)
{
  g_auto (FlRunResult) before = { 0 };
  g_auto (FlRunResult) after = { 0 };

  run_until_fault (self, whole, &before);
  if (before.first_bad == NULL)
    return FALSE;
  run_until_fault (self, cut, &after);
  if (after.first_bad == NULL)
    return FALSE;
  if (self->diagnosis->evidence.repeatable)
    return has_same_values (before.first_bad, after.first_bad);
  return has_same_pattern (before.first_bad, after.first_bad);
}

/* For a fault that the run did not show, such as a race that happened to end well. */
static gboolean
has_same_verdict (const Cutter *self, const FlTest *cut)
{
  const FlVerdict *verdict = &self->diagnosis->verdict;
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (cut);
  FlRunRecord record = { .device = self->record->device, .options = make_options (self, draft) };
  g_autoptr (GError) error = NULL;
  g_autoptr (FlDiagnosis) again = fl_diagnose (&record, self->wait.cancellable, NULL, NULL, &error);

  if (again == NULL) {
    g_debug ("Cutting the source: the diagnosis failed: %s", error->message);
    return FALSE;
  }
  return again->verdict.kind == verdict->kind && again->verdict.causes == verdict->causes;
}

static gboolean
has_wrong_result (const FlRunRecord *record)
{
  return record->frame != NULL && record->frame->cells_wrong > 0;
}

static gboolean
fault_survives (const Cutter *self, const FlTest *whole, const FlTest *cut)
{
  if (fl_error_is_symptom (self->record->error))
    return has_same_failure (self, cut);
  if (has_wrong_result (self->record))
    return has_same_wrong_result (self, whole, cut);
  return has_same_verdict (self, cut);
}

static guint
count_lines (const FlCase *work)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);
  guint lines = 0;

  for (guint i = 0; i < sources->len; i++) {
    const FlSource *source = g_ptr_array_index (sources, i);

    for (const char *at = source->text; *at != '\0'; at++)
      lines += *at == '\n' || at[1] == '\0';
  }
  return lines;
}

FlTest *
fl_shrink_source (const FlTest *test, const FlRunRecord *record, const FlDiagnosis *diagnosis,
                  GCancellable *cancellable, char **how)
{
  g_autoptr (FlWorkerCache) workers = fl_worker_cache_new ();
  g_autoptr (FlTest) cut = fl_test_copy (test);
  Cutter self = { .record = record,
                  .diagnosis = diagnosis,
                  .wait = { .timeout_seconds = record->options.timeout_seconds,
                            .cancellable = cancellable,
                            .cache = workers } };
  gboolean is_cut = FALSE;

  if (!fl_error_is_symptom (record->error) && !has_wrong_result (record) &&
      diagnosis->evidence.defects == 0) {
    g_debug ("The source stays whole: there is no fault that could survive a cut");
    return NULL;
  }
  for (guint i = 0; i < cut->work->programs->len; i++)
    is_cut |= cut_program (&self, cut->work, i);
  if (!is_cut) {
    g_debug ("The source stays whole: there is nothing to cut");
    return NULL;
  }
  if (!fault_survives (&self, test, cut)) {
    g_debug ("The source stays whole: once it is cut, it does not fail in the same way");
    return NULL;
  }
  /* It is only for the report, which is in English. */
  *how = g_strdup_printf ("The source was cut to what the launches reach, from %u lines to %u, "
                          "and it still fails.",
                          count_lines (test->work), count_lines (cut->work));
  return g_steal_pointer (&cut);
}
