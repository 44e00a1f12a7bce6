#include "fl-reference.h"

#include "fl-realise.h"

#include <glib/gi18n.h>

/* Someone is waiting for a picture. */
#define SIMULATOR_SHARE 0.4

struct _FlReferenceRunner {
  FlReference reference;
  FlWaitOptions wait;
  FlCpuReferences *references;
  FlTest *twin;
  FlExecutor *executor; /* On the second device. */
  FlReadback *readback;
  FlExpectation answer;
};

FlReferenceRunner *
fl_reference_runner_new (const FlReference *reference, const FlDeviceInfo *suspect,
                         const FlWaitOptions *wait)
{
  FlReferenceRunner *self = g_new0 (FlReferenceRunner, 1);

  self->reference = *reference;
  self->wait = *wait;
  self->references = fl_cpu_references_new (reference->devices, suspect, wait, SIMULATOR_SHARE);
  if (reference->device != NULL && g_strcmp0 (reference->device->id, suspect->id) == 0 &&
      reference->twin == NULL)
    self->answer.doubt = g_strdup (_ ("The reference is the device under test."));
  return self;
}

void
fl_reference_runner_free (FlReferenceRunner *self)
{
  fl_cpu_references_free (self->references);
  g_clear_pointer (&self->twin, fl_test_unref);
  g_clear_pointer (&self->executor, fl_executor_free);
  g_clear_pointer (&self->readback, fl_readback_free);
  g_clear_pointer (&self->answer.test, fl_test_unref);
  g_free (self->answer.source);
  g_free (self->answer.doubt);
  g_free (self);
}

static int
find_output (const FlCase *work, guint rank)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT && rank-- == 0)
      return (int) i;
  return -1;
}

gboolean
fl_twin_match_outputs (const FlCase *work, const FlCase *twin, const FlReadback *twins,
                       GBytes *values[FL_MAX_BUFFERS], GError **error)
{
  guint matched = 0;
  int own;

  memset (values, 0, FL_MAX_BUFFERS * sizeof (gpointer));
  for (guint rank = 0; (own = find_output (work, rank)) >= 0; rank++) {
    const FlBuffer *buffer = fl_case_buffer (work, own);
    int other = fl_case_find_buffer (twin, buffer->name);

    if (other < 0 || fl_case_buffer (twin, other)->use != FL_USE_OUTPUT)
      other = find_output (twin, rank);
    if (other < 0 || fl_buffer_size (fl_case_buffer (twin, other)) != fl_buffer_size (buffer))
      return fl_fail_at (error, twin->origin, 0,
                         _ ("The reference has no output to match “%s”, of %zu bytes."),
                         buffer->name, fl_buffer_size (buffer));
    values[own] = twins->values[other];
    matched++;
  }
  return matched > 0;
}

/* The twin of a simulation goes on from the same state. */
static gboolean
prepare_twin (FlReferenceRunner *self, const FlCase *work, GError **error)
{
  if (self->twin == NULL && (self->twin = fl_draft_realise (self->reference.twin, error)) == NULL)
    return FALSE;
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
ask_device (FlReferenceRunner *self, const FlCase *asked, GError **error)
{
  const FlDeviceInfo *device = self->reference.device;

  g_clear_pointer (&self->readback, fl_readback_free);
  if ((self->executor == NULL &&
       (self->executor =
            fl_executor_new (device, asked, FL_EXECUTOR_REFERENCE, &self->wait, error)) == NULL) ||
      (self->readback = fl_executor_run (self->executor, asked, error)) == NULL)
    g_prefix_error (error, "%s: ", device->name);
  fl_text_take (&self->answer.source, g_strdup (device->name));
  return self->readback;
}

/* Without an answer, the error is set only if the twin is at fault or had no room to run. */
static const FlReadback *
ask_cpu_references (FlReferenceRunner *self, const FlCase *asked, const FlReadback *suspect,
                    gboolean is_live, GError **error)
{
  FlCpuReferences *references = self->references;

  fl_cpu_references_run (references, asked, self->twin == NULL ? suspect : NULL, is_live);
  if (g_cancellable_set_error_if_cancelled (self->wait.cancellable, error))
    return NULL;
  if (self->answer.doubt == NULL)
    self->answer.doubt = fl_cpu_references_explain_doubt (references);
  if (references->chosen != NULL && is_live && references->count > 1)
    fl_cpu_references_keep_quickest (references, asked);
  fl_text_take (&self->answer.source, fl_cpu_references_name_agreeing (references, asked));
  self->answer.from_cpu_references = self->twin == NULL;
  for (guint i = 0; references->chosen == NULL && self->twin != NULL && i < references->count; i++)
    if (g_error_matches (references->items[i].error, FL_ERROR, FL_ERROR_INPUT) ||
        g_error_matches (references->items[i].error, FL_ERROR, FL_ERROR_DISK_FULL)) {
      g_propagate_error (error, g_error_copy (references->items[i].error));
      break;
    }
  return references->chosen != NULL ? references->chosen->readback : NULL;
}

static gboolean
consult (FlReferenceRunner *self, const FlTest *test, const FlReadback *suspect,
         GBytes *values[FL_MAX_BUFFERS], GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *twin_name = NULL;
  const FlReadback *readback;
  const FlCase *work = test->work;
  const FlTest *asked;

  if (self->reference.twin != NULL && !prepare_twin (self, work, error))
    return FALSE;
  asked = self->twin != NULL ? self->twin : test;
  readback =
      self->reference.device != NULL
          ? ask_device (self, asked->work, &cause)
          : ask_cpu_references (self, asked->work, suspect, fl_case_feeds_back (work), &cause);
  if (cause != NULL) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }

  memcpy (values, (readback != NULL ? readback : suspect)->values, sizeof suspect->values);
  for (guint i = 0; readback != NULL && i < asked->work->buffers->len; i++)
    self->answer.cells_unwritten += asked->results[i].expected == NULL ? readback->unwritten[i] : 0;
  if (readback == NULL || self->twin == NULL)
    return TRUE;
  fl_text_take (&self->answer.source,
                g_strdup_printf (_ ("%s on %s"), twin_name = fl_case_get_name (self->twin->work),
                                 self->answer.source));
  return fl_twin_match_outputs (work, self->twin->work, readback, values, error);
}

const FlExpectation *
fl_reference_runner_run (FlReferenceRunner *self, const FlTest *test, const FlReadback *suspect,
                         GError **error)
{
  GBytes *values[FL_MAX_BUFFERS] = { 0 };

  g_clear_pointer (&self->answer.test, fl_test_unref);
  self->answer.cells_unwritten = 0;
  if (fl_test_has_expected (test)) {
    fl_text_take (&self->answer.source, g_strdup (_ ("the file’s values")));
    g_clear_pointer (&self->answer.doubt, g_free);
  } else if (!consult (self, test, suspect, values, error)) {
    return NULL;
  }
  self->answer.test = fl_test_expecting (test, values);
  return &self->answer;
}
