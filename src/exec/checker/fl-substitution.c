#include "fl-substitution.h"

#include "fl-error.h"
#include "fl-outputs.h"

#define ONE_THREAD                                                                                 \
  "POCL_MAX_PTHREAD_COUNT=1\nPOCL_CPU_MAX_CU_COUNT=1\nLP_NUM_THREADS=1\nOCLGRIND_NUM_THREADS=1"

struct _FlSubstitution {
  const FlCheckReport *report;
  const FlCase *work;
  FlWaitOptions wait;
  FlDeviceInfo *device;
  FlExecutor *executor;
  FlReadback *plain; /* Only where the report's own run cannot serve. */
};

/* Atomic functions must be taken in the same order each time, or every run would differ. */
static gboolean
needs_one_thread (const FlCheckedCase *checked)
{
  for (guint i = 0; i < checked->launches->len; i++)
    if (fl_checked_case_launch (checked, i)->kernel->facts.uses_atomic_results)
      return TRUE;
  return FALSE;
}

FlSubstitution *
fl_substitution_new (const FlCheckReport *report, const FlCase *work, const FlWaitOptions *wait)
{
  FlSubstitution *self = g_new0 (FlSubstitution, 1);

  self->report = report;
  self->work = work;
  self->wait = *wait;
  if (needs_one_thread (report->checked))
    self->device = fl_device_info_with_setting (report->device, ONE_THREAD);
  else
    self->device = fl_device_info_ref (report->device);
  return self;
}

void
fl_substitution_free (FlSubstitution *self)
{
  g_clear_pointer (&self->plain, fl_readback_free);
  g_clear_pointer (&self->executor, fl_executor_free);
  fl_device_info_unref (self->device);
  g_free (self);
}

const FlReadback *
fl_substitution_get_plain (const FlSubstitution *self)
{
  return self->device == self->report->device ? self->report->readback : self->plain;
}

static FlReadback *
run_turn (FlSubstitution *self, const FlTurn *turn, GError **error)
{
  g_autoptr (FlCase) work = fl_checked_case_prepare (self->report->checked, self->work, turn);
  FlReadback *readback = NULL;

  if (self->executor == NULL)
    self->executor =
        fl_executor_new (self->device, work, FL_EXECUTOR_REWRITTEN, &self->wait, error);
  if (self->executor != NULL)
    readback = fl_executor_run (self->executor, work, error);
  if (readback == NULL)
    g_clear_pointer (&self->executor, fl_executor_free);
  return readback;
}

FlReadback *
fl_substitution_run (FlSubstitution *self, const FlTurn *turn, GError **error)
{
  if (fl_substitution_get_plain (self) == NULL)
    self->plain = run_turn (self, &(FlTurn){ 0 }, error);
  return fl_substitution_get_plain (self) != NULL ? run_turn (self, turn, error) : NULL;
}

/* A slow machine is told from an endless loop by how quickly the plain run ended. */
static gboolean
became_endless (const FlSubstitution *self, const GError *error)
{
  const FlReadback *plain = fl_substitution_get_plain (self);

  return g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT) && plain != NULL &&
         plain->seconds < self->wait.timeout_seconds / 4;
}

gboolean
fl_substitution_test (FlSubstitution *self, const FlTurn *turn, gboolean *changes, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FlReadback) varied = fl_substitution_run (self, turn, &cause);

  if (varied == NULL && !became_endless (self, cause)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  *changes = varied == NULL || fl_outputs_compare (self->work, varied->values,
                                                   fl_substitution_get_plain (self)->values) >
                                   FL_AGREE_WITHIN_ALLOWANCE;
  return TRUE;
}
