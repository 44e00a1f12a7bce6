/* Shows whether rewritten kernels give the plain kernels' output on one device.
 *
 *   compare-rewritten DEVICE run FILE…     runs the first test of each kernel in each file
 *   compare-rewritten DEVICE watch FILE…   explains the first cell of each of those instead
 *   compare-rewritten DEVICE build FILE…   only builds each kernel, with guessed arguments
 *
 * It prints a line for each kernel: an outcome, the file, the kernel, and perhaps a reason. */
#include "fl-case-workload.h"
#include "fl-checked-case.h"
#include "fl-device-list.h"
#include "fl-executor.h"
#include "fl-explain.h"
#include "fl-guess.h"
#include "fl-load.h"
#include "fl-open.h"
#include "fl-outputs.h"
#include "fl-prepare.h"
#include "fl-strict.h"
#include "fl-text.h"
#include "fl-worker-cache.h"

#define ALL_FREEDOMS (FL_VARIATIONS (FL_N_VARIATIONS) - FL_VARIATIONS (FL_N_FAULTS))

/* It owns nothing. */
typedef struct {
  FlBuilder builder;
  FlDeviceInfo *device;
  FlDeviceList *devices;
  gboolean watches;
} Setup;

/* Returns the outcome. Without @plain, the rewritten case is only built. */
static const char *
try_rewritten (const FlBuilder *builder, const FlCase *work, FlVariations freedoms,
               const FlReadback *plain, GError **error)
{
  FlClcOptions options = fl_builder_get_clc_options (builder);
  g_autoptr (FlCheckedCase) checked = fl_checked_case_new (work, freedoms, &options, error);
  g_autoptr (FlCase) rewritten = NULL;
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;

  if (checked == NULL)
    return "not-rewritten";
  rewritten = fl_checked_case_prepare (checked, work, &(FlTurn){ 0 });
  executor =
      fl_executor_new (builder->device, rewritten, FL_EXECUTOR_REWRITTEN, &builder->wait, error);
  if (executor == NULL)
    return "not-built";
  if (plain == NULL)
    return fl_checked_case_launch (checked, 0)->kernel->unchecked_line == 0 ? NULL
                                                                            : "built-with-gaps";
  readback = fl_executor_run (executor, rewritten, error);
  if (readback == NULL)
    return "not-run";
  return fl_outputs_compare (work, readback->values, plain->values) == FL_AGREE_EXACTLY ? NULL
                                                                                        : "differs";
}

static FlReadback *
run_plain (const FlBuilder *builder, const FlCase *work, GError **error)
{
  g_autoptr (FlCase) strict = fl_case_make_strict (work, FL_STRICT_ALL, builder->device);
  g_autoptr (FlExecutor) executor =
      fl_executor_new (builder->device, strict, FL_EXECUTOR_SUSPECT, &builder->wait, error);

  return executor != NULL ? fl_executor_run (executor, strict, error) : NULL;
}

static const char *
try_draft (const FlBuilder *builder, const FlDraft *draft, gboolean runs, GError **error)
{
  g_autoptr (FlTest) test =
      fl_draft_prepare (draft, runs ? builder->device : NULL, &builder->wait, error);
  g_autoptr (FlReadback) plain = NULL;
  const char *outcome;

  if (test != NULL && runs)
    plain = run_plain (builder, test->work, error);
  if (test == NULL || (runs && plain == NULL))
    return "plain-fails";
  outcome = try_rewritten (builder, test->work, 0, plain, error);
  if (outcome == NULL && fl_case_find_facts (test->work, NULL).uses_floats)
    outcome = try_rewritten (builder, test->work, ALL_FREEDOMS, plain, error);
  if (outcome != NULL)
    return outcome;
  return runs ? "same" : "built";
}

static FlFrame *
make_frame (const Setup *setup, const FlDraft *draft, GError **error)
{
  const FlWaitOptions *wait = &setup->builder.wait;
  g_autoptr (FlTest) test = fl_draft_prepare (draft, setup->device, wait, error);
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (FlPool) pool = fl_pool_new ();

  if (test != NULL && fl_case_check_has_output (test->work, error))
    executor = fl_executor_new (setup->device, test->work, FL_EXECUTOR_SUSPECT, wait, error);
  if (executor != NULL)
    readback = fl_executor_run (executor, test->work, error);
  if (readback == NULL)
    return NULL;
  for (guint i = 0; i < test->work->buffers->len; i++)
    if (fl_case_buffer (test->work, i)->use == FL_USE_OUTPUT)
      fl_bytes_set (&test->results[i].expected, readback->values[i]);
  return fl_case_frame_new (test, readback, setup->device, pool);
}

static const char *
judge_story (const FlStory *story, GError **error)
{
  if (story->root == NULL)
    return "not-written";
  if (story->device_error != NULL) {
    g_propagate_error (error, g_error_copy (story->device_error));
    return "not-run";
  }
  if (story->watch_effect != FL_WATCH_EFFECT_NONE)
    return "changed";
  if (story->store == NULL)
    return "no-store";
  if (story->cause != NULL && story->cause->defect != NULL)
    return "undefined";
  if (story->difference != NULL && story->difference != story->slight)
    return "differs";
  return "same";
}

static const char *
watch_draft (const Setup *setup, const FlDraft *draft, GError **error)
{
  FlExplainOptions options = { .devices = setup->devices, .wait = setup->builder.wait };
  g_autoptr (FlFrame) frame = make_frame (setup, draft, error);
  g_autoptr (FlStorySubject) subject =
      frame != NULL ? fl_explain_frame (frame, &options, error) : NULL;
  g_autoptr (FlStory) story = NULL;

  if (subject == NULL)
    return frame == NULL ? "plain-fails" : "not-checked";
  story = fl_explain_cell (subject, &(FlCell){ .check = fl_frame_get_main_check (frame) }, &options,
                           error);
  return story != NULL ? judge_story (story, error) : "not-watched";
}

static void
tell (const char *outcome, const char *path, const char *kernel, const GError *error)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *reason = fl_text_to_line (error != NULL ? error->message : "");

  g_print ("%s %s %s %.400s\n", outcome, name, kernel, reason);
}

static void
run_tests (const Setup *setup, const char *path, GPtrArray *drafts)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < drafts->len; i++) {
    const FlDraft *draft = g_ptr_array_index (drafts, i);
    const char *kernel =
        draft->work->launches->len > 0 ? fl_case_launch (draft->work, 0)->kernel : NULL;
    g_autoptr (GError) error = NULL;
    const char *outcome;

    if (kernel == NULL || !g_hash_table_add (seen, (gpointer) kernel))
      continue;
    outcome = setup->watches ? watch_draft (setup, draft, &error)
                             : try_draft (&setup->builder, draft, TRUE, &error);
    tell (outcome, path, kernel, error);
  }
}

static void
build_kernels (const FlBuilder *builder, const char *path, const FlDraft *source)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) signatures = fl_inspect (source, (gpointer) builder, &failure);

  if (signatures == NULL)
    tell ("plain-fails", path, "-", failure);
  for (guint i = 0; signatures != NULL && i < signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (signatures, i);
    g_autoptr (FlDraft) draft = fl_draft_copy (source);
    g_autoptr (GError) error = NULL;
    const char *outcome = "plain-fails";

    if (fl_guess_launch (draft, 0, signature, NULL, &error))
      outcome = try_draft (builder, draft, FALSE, &error);
    tell (outcome, path, signature->name, error);
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (FlDeviceList) devices = fl_device_list_probe (NULL, FL_DEFAULT_TIMEOUT_SECONDS, NULL);
  g_autoptr (FlWorkerCache) workers = fl_worker_cache_new ();
  FlBuilder builder = { .wait = { .timeout_seconds = 120, .cache = workers } };
  Setup setup = { .devices = devices };

  setup.device = argc > 3 ? fl_device_list_choose (devices, argv[1], NULL) : NULL;
  builder.device = setup.device;
  if (builder.device == NULL) {
    g_printerr ("Usage: compare-rewritten DEVICE run|watch|build FILE…\n");
    return 2;
  }
  setup.builder = builder;
  setup.watches = g_str_equal (argv[2], "watch");
  for (int i = 3; i < argc; i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GPtrArray) drafts = fl_load (argv[i], NULL, fl_inspect, &builder, &error);

    if (drafts == NULL)
      tell ("plain-fails", argv[i], "-", error);
    else if (g_str_equal (argv[2], "build"))
      build_kernels (&builder, argv[i], g_ptr_array_index (drafts, 0));
    else
      run_tests (&setup, argv[i], drafts);
  }
  return 0;
}
