#include "fl-reference.h"

#include "fl-image-allowance.h"
#include "fl-prepare.h"

#include <glib/gi18n.h>

/* Someone is waiting for a picture. */
#define SIMULATOR_SHARE 0.4
/* There it may be the only one that can clear a launch, and others are checked meanwhile. */
#define SIMULATOR_SHARE_FOR_TRACE 3

struct _FlReferenceRunner {
  FlReference reference;
  const FlDeviceInfo *suspect;
  FlWaitOptions wait;
  const FlDialect *dialect;
  FlCpuReferences *references;
  FlTest *twin;
  FlDialect *twin_dialect;
  FlExecutor *executor; /* On the second device. */
  FlReadback *readback;
  FlExpectation answer;
  FlExpectation independent;
  gboolean is_second_try;
};

FlReferenceRunner *
fl_reference_runner_new (const FlReference *reference, const FlDeviceInfo *suspect,
                         const FlDialect *dialect, const FlWaitOptions *wait)
{
  FlReferenceRunner *self = g_new0 (FlReferenceRunner, 1);

  self->reference = *reference;
  self->wait = *wait;
  self->references =
      fl_cpu_references_new (reference->devices, suspect, wait,
                             reference->n_cases > 0 ? SIMULATOR_SHARE_FOR_TRACE : SIMULATOR_SHARE);
  self->suspect = suspect;
  self->dialect = dialect;
  return self;
}

void
fl_reference_runner_free (FlReferenceRunner *self)
{
  fl_cpu_references_free (self->references);
  g_clear_pointer (&self->twin, fl_test_unref);
  g_clear_pointer (&self->twin_dialect, fl_dialect_free);
  g_clear_pointer (&self->executor, fl_executor_free);
  g_clear_pointer (&self->readback, fl_readback_free);
  g_clear_pointer (&self->answer.test, fl_test_unref);
  g_clear_pointer (&self->independent.test, fl_test_unref);
  g_free (self);
}

void
fl_reference_runner_set_check (FlReferenceRunner *self, FlCheckTask *check)
{
  self->references->check = check;
}

/* The index of the output with so many outputs before it, or -1. */
static int
find_output (const FlCase *work, guint rank)
{
  guint before = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    if (fl_case_buffer (work, i)->use != FL_USE_OUTPUT)
      continue;
    if (before == rank)
      return (int) i;
    before++;
  }
  return -1;
}

gboolean
fl_twin_match_outputs (const FlCase *work, const FlCase *twin, const FlReadback *twins,
                       GBytes *values[FL_MAX_BUFFERS], GError **error)
{

  memset (values, 0, FL_MAX_BUFFERS * sizeof (gpointer));
  for (guint rank = 0; find_output (work, rank) >= 0; rank++) {
    int own = find_output (work, rank);
    const FlBuffer *buffer = fl_case_buffer (work, own);
    int other = fl_case_find_buffer (twin, buffer->name);

    if (other < 0 || fl_case_buffer (twin, other)->use != FL_USE_OUTPUT)
      other = find_output (twin, rank);
    if (other < 0 || fl_buffer_size (fl_case_buffer (twin, other)) != fl_buffer_size (buffer))
      return fl_fail_at (error, twin->origin, 0,
                         ngettext ("The reference has no output to match “%s”, of %zu byte.",
                                   "The reference has no output to match “%s”, of %zu bytes.",
                                   fl_buffer_size (buffer)),
                         buffer->name, fl_buffer_size (buffer));
    values[own] = twins->values[other];
  }
  return find_output (work, 0) >= 0;
}

/* The twin of a simulation goes on from the same state. */
static gboolean
prepare_twin (FlReferenceRunner *self, const FlCase *work, GError **error)
{
  if (self->twin == NULL)
    self->twin = fl_draft_prepare (self->reference.twin, self->suspect, &self->wait, error);
  if (self->twin == NULL)
    return FALSE;
  if (self->twin_dialect == NULL)
    self->twin_dialect = fl_dialect_new (self->twin->work, self->suspect, &self->wait);
  for (guint i = 0; i < work->buffers->len; i++) {
    const char *name = fl_case_buffer (work, i)->feeds;
    GBytes *state =
        name != NULL ? fl_case_buffer (work, fl_case_find_buffer (work, name))->contents : NULL;
    int index = state != NULL ? fl_case_find_buffer (self->twin->work, name) : -1;

    if (index >= 0 &&
        fl_buffer_size (fl_case_buffer (self->twin->work, index)) == g_bytes_get_size (state))
      fl_buffer_set_contents (fl_case_buffer (self->twin->work, index), state);
  }
  return TRUE;
}

static const FlReadback *
run_on_device (FlReferenceRunner *self, const FlCase *work, GError **error)
{
  const FlDeviceInfo *device = self->reference.device;
  FlExpectedOrigin *origin = &self->answer.origin;

  *origin =
      (FlExpectedOrigin){ .kind = FL_ORIGIN_DEVICE, .names = { g_intern_string (device->name) } };
  if (self->twin == NULL && g_strcmp0 (device->id, self->suspect->id) == 0)
    origin->doubt = FL_ORIGIN_SAME_DEVICE;

  g_clear_pointer (&self->readback, fl_readback_free);
  if (self->executor == NULL)
    self->executor = fl_executor_new (device, work, FL_EXECUTOR_REFERENCE, &self->wait, error);
  if (self->executor != NULL)
    self->readback = fl_executor_run (self->executor, work, error);
  if (self->readback == NULL)
    g_prefix_error (error, "%s: ", device->name);
  return self->readback;
}

/* An error that is the twin's own, or a full disk, is worth more to the user than a doubt. */
static void
blame_twin (const FlCpuReferences *references, GError **error)
{
  for (guint i = 0; i < references->count; i++) {
    const GError *cause = references->items[i].error;

    if (g_error_matches (cause, FL_ERROR, FL_ERROR_INPUT) ||
        g_error_matches (cause, FL_ERROR, FL_ERROR_DISK_FULL)) {
      g_propagate_error (error, g_error_copy (cause));
      return;
    }
  }
}

/* Sorts the references by whether they agree with @answer, which holds the values of @source. */
static void
note_opinions (const FlCpuReferences *references, const FlCase *work, const FlCpuReference *source,
               FlExpectation *answer)
{
  answer->may_be_flushed = TRUE;
  for (guint i = 0; i < references->count; i++) {
    const FlCpuReference *other = &references->items[i];

    if (other->readback == NULL)
      continue;
    if (other != source && fl_outputs_compare (work, source->readback->values,
                                               other->readback->values) > FL_AGREE_ROUGHLY) {
      answer->dissenters[i] = other->readback;
      continue;
    }
    answer->may_be_flushed &= !other->device->has_denormals;
  }
}

/* May return NULL and set no error. */
static const FlReadback *
run_on_cpu (FlReferenceRunner *self, const FlCase *work, const FlReadback *suspect,
            gboolean is_live, GError **error)
{
  FlCpuReferences *references = self->references;
  FlExpectedOrigin earlier = self->answer.origin;

  if (self->reference.n_cases > 0)
    fl_cpu_references_run_for_recording (references, work, suspect, self->reference.n_cases,
                                         self->is_second_try);
  else
    fl_cpu_references_run (references, work, self->twin == NULL ? suspect : NULL, is_live);
  if (g_cancellable_set_error_if_cancelled (self->wait.cancellable, error))
    return NULL;
  self->answer.origin = fl_cpu_references_get_origin (references, work);
  /* A simulation goes on from doubted values, so a doubt lasts. */
  if (earlier.doubt != FL_ORIGIN_TRUSTED && self->reference.n_cases == 0)
    self->answer.origin = earlier;
  if (references->chosen == NULL) {
    if (self->twin != NULL)
      blame_twin (references, error);
    return NULL;
  }
  if (is_live && references->count > 1)
    fl_cpu_references_keep_quickest (references, work);
  self->answer.is_independent = references->n_independent > 0;
  self->answer.may_be_flushed = !references->chosen->device->has_denormals;
  if (!is_live)
    note_opinions (references, work, references->chosen, &self->answer);
  return references->chosen->readback;
}

static gboolean
compute_values (FlReferenceRunner *self, const FlTest *test, const FlReadback *suspect,
                GBytes *values[FL_MAX_BUFFERS], GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *twin_name = NULL;
  g_autoptr (FlCase) work = NULL;
  const FlReadback *readback;
  const FlTest *run;

  if (self->reference.twin != NULL && !prepare_twin (self, test->work, error))
    return FALSE;
  run = self->twin != NULL ? self->twin : test;
  work = fl_dialect_apply (self->twin != NULL ? self->twin_dialect : self->dialect, run->work);
  if (self->reference.device != NULL)
    readback = run_on_device (self, work, &cause);
  else
    readback = run_on_cpu (self, work, suspect, fl_case_feeds_back (test->work), &cause);
  if (cause != NULL) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }

  memcpy (values, (readback != NULL ? readback : suspect)->values, sizeof suspect->values);
  if (readback == NULL)
    return TRUE;
  for (guint i = 0; i < run->work->buffers->len; i++)
    if (run->results[i].expected == NULL)
      self->answer.cells_unwritten += readback->unwritten[i];
  if (self->twin == NULL)
    return TRUE;
  twin_name = fl_case_get_name (self->twin->work);
  self->answer.origin.twin = g_intern_string (twin_name);
  return fl_twin_match_outputs (test->work, self->twin->work, readback, values, error);
}

/* The CPU references have run the case itself only if the expected values are theirs. */
static FlTest *
measure_image_allowance (FlReferenceRunner *self, const FlReadback *suspect, GError **error)
{
  const FlExpectation *answer = &self->answer;
  g_autoptr (FlCase) work = fl_dialect_apply (self->dialect, answer->test->work);
  g_autoptr (FlCpuReferences) others = NULL;
  FlImageAllowanceOptions options = { .work = work,
                                      .references = self->references,
                                      .freedoms = fl_case_find_image_freedoms (work),
                                      .wait = self->wait,
                                      .suspect = suspect };

  if (answer->origin.kind != FL_ORIGIN_CPU_REFERENCES || self->twin != NULL) {
    others = fl_cpu_references_new (self->reference.devices, self->suspect, &self->wait,
                                    SIMULATOR_SHARE);
    fl_cpu_references_run (others, work, suspect, FALSE);
    options.references = others;
  }
  return fl_image_allowance_add (answer->test, &options, error);
}

/* Without the allowance, a legal difference in filtering cannot be told from a fault, so the
 * suspect's own values stand, in doubt. A conversion's is slight in any case. */
static void
allow_for_images (FlReferenceRunner *self, const FlReadback *suspect)
{
  FlExpectation *answer = &self->answer;
  FlCase *work = answer->test->work;
  g_autoptr (GError) error = NULL;
  FlTest *bounded;

  if (!fl_image_allowance_is_needed (answer->test, suspect))
    return;
  bounded = measure_image_allowance (self, suspect, &error);
  if (bounded == NULL) {
    g_autoptr (FlTest) bare = fl_test_new (work);

    g_debug ("No image allowance: %s", error->message);
    if (!(fl_case_find_image_freedoms (work) & FL_IMAGE_FREEDOM_FILTERING))
      return;
    bounded = fl_test_expecting (bare, suspect->values);
    answer->origin.doubt = FL_ORIGIN_NO_IMAGE_ALLOWANCE;
    fl_expected_origin_add_failure (&answer->origin, NULL, error);
  }
  fl_test_unref (answer->test);
  answer->test = bounded;
}

/* Images would need an allowance of their own around these values. */
static void
offer_independent_values (FlReferenceRunner *self, const FlTest *test)
{
  FlExpectation *answer = &self->answer;

  if (answer->is_independent || self->twin != NULL || fl_case_find_image_freedoms (test->work) != 0)
    return;
  for (guint i = 0; i < FL_MAX_CPU_REFERENCES && answer->independent == NULL; i++) {
    const FlCpuReference *source = &self->references->items[i];
    const char *driver;

    if (answer->dissenters[i] == NULL || !source->independent)
      continue;
    driver = g_intern_string (fl_device_info_get_driver_name (source->device));
    self->independent = (FlExpectation){
      .test = fl_test_expecting (test, source->readback->values),
      .origin = { .kind = FL_ORIGIN_CPU_REFERENCES,
                  .names = { driver },
                  .doubt = FL_ORIGIN_DIVIDED },
      .cells_unwritten = answer->cells_unwritten,
      .is_independent = TRUE,
    };
    note_opinions (self->references, test->work, source, &self->independent);
    answer->independent = &self->independent;
  }
}

const FlExpectation *
fl_reference_runner_run (FlReferenceRunner *self, const FlTest *test, const FlReadback *suspect,
                         GError **error)
{
  FlExpectation *answer = &self->answer;
  GBytes *values[FL_MAX_BUFFERS] = { 0 };

  g_clear_pointer (&answer->test, fl_test_unref);
  g_clear_pointer (&self->independent.test, fl_test_unref);
  answer->independent = NULL;
  answer->cells_unwritten = 0;
  memset (answer->dissenters, 0, sizeof answer->dissenters);
  if (fl_test_has_expected (test))
    answer->origin = (FlExpectedOrigin){ .kind = FL_ORIGIN_FILE };
  else if (!compute_values (self, test, suspect, values, error))
    return NULL;
  answer->test = fl_test_expecting (test, values);
  allow_for_images (self, suspect);
  offer_independent_values (self, test);
  if (g_cancellable_set_error_if_cancelled (self->wait.cancellable, error))
    return NULL;
  return answer;
}

void
fl_reference_runner_release_workers (FlReferenceRunner *self)
{
  fl_cpu_references_release_workers (self->references);
  g_clear_pointer (&self->executor, fl_executor_free);
}

const FlExpectation *
fl_reference_runner_try_again (FlReferenceRunner *self, const FlTest *test,
                               const FlReadback *recorded, GError **error)
{
  const FlExpectation *answer;

  self->is_second_try = TRUE;
  answer = fl_reference_runner_run (self, test, recorded, error);
  self->is_second_try = FALSE;
  return answer;
}

gboolean
fl_reference_runner_convicts (const FlReferenceRunner *self, guint buffer, const FlDiff *diff)
{
  const FlCpuReferences *references = self->references;
  GBytes *others[FL_MAX_CPU_REFERENCES + 1] = { NULL };
  guint count = 0;

  for (const FlCpuReference *item = references->items; item < references->items + references->count;
       item++)
    if (item->readback != NULL && item != references->chosen && references->n_independent < 2)
      others[count++] = item->readback->values[buffer];
  return fl_diff_has_unsupported_value (diff, others);
}
