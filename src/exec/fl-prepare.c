#include "fl-prepare.h"

#include "fl-inspect.h"
#include "fl-printf-rewrite.h"
#include "fl-realise.h"
#include "fl-stored-type.h"

static gboolean
use_stored_types (FlTest *test, gboolean has_twin, const FlBuilder *builder, GError **error)
{
  FlClcOptions options = fl_builder_get_clc_options (builder);
  g_autoptr (GPtrArray) signatures = NULL;
  g_autoptr (GError) cause = NULL;

  if (!fl_test_may_use_other_types (test, &options))
    return TRUE;

  /* If this fails, so will the run, which says why. */
  signatures = fl_inspect_case (test->work, builder, &cause);
  if (signatures == NULL) {
    g_debug ("Buffers keep the types that the case states: %s", cause->message);
    return !g_cancellable_set_error_if_cancelled (options.cancellable, error);
  }
  fl_test_use_stored_types (test, has_twin, signatures);
  return TRUE;
}

static gboolean
has_stated_results (const FlTest *test)
{
  for (guint i = 0; i < test->work->buffers->len; i++)
    if (test->results[i].expected != NULL || test->results[i].recorded != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
store_printed_values (FlTest *test, const FlBuilder *builder, GError **error)
{
  FlClcOptions options = fl_builder_get_clc_options (builder);
  g_autoptr (GError) cause = NULL;
  FlCase *rewritten = fl_printf_rewrite (test->work, &options, &cause);

  if (rewritten != NULL) {
    fl_case_unref (test->work);
    test->work = rewritten;
    return TRUE;
  }
  /* For a source that does not compile, the driver's log is the better message. */
  if (builder->device != NULL) {
    g_autoptr (GPtrArray) signatures = fl_inspect_case (test->work, builder, error);

    if (signatures == NULL)
      return FALSE;
  }
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

FlTest *
fl_draft_prepare (const FlDraft *draft, const FlDeviceInfo *device, const FlWaitOptions *wait,
                  GError **error)
{
  g_autoptr (FlTest) test = fl_draft_realise (draft, error);
  FlBuilder builder = { .device = device, .wait.timeout_seconds = FL_DEFAULT_TIMEOUT_SECONDS };
  gboolean has_twin = draft->reference_path != NULL || draft->is_twin;

  if (test == NULL)
    return NULL;
  if (wait != NULL)
    builder.wait = *wait;
  if (device != NULL && !use_stored_types (test, has_twin, &builder, error))
    return NULL;
  if (!has_stated_results (test) && !store_printed_values (test, &builder, error))
    return NULL;
  return g_steal_pointer (&test);
}
