#include "fl-cpu-references.h"

#include "fl-image-variants.h"
#include "fl-strict.h"

#include "fl-kernel-facts.h"
#include "fl-thread.h"
#include <glib/gi18n.h>
#include <math.h>

/* With its checks on, Oclgrind runs at best 170,000 work-items a second, and needs 50 bytes of
 * memory for each byte of a buffer. */
#define MAX_SIMULATED_ITEMS (1 << 20)
#define MAX_SIMULATED_BYTES (32 << 20)

/* Beyond about a second's work, Oclgrind is asked only if the compiled drivers leave a doubt; and
 * beyond the second figure, only if none of them could tell anything. */
#define QUICK_OPERATIONS 3e6
#define BEARABLE_OPERATIONS 6e7

#define FIRST_RUN 2
#define FEW_CASES 64

typedef struct {
  FlCpuReference *reference;
  const FlCase *work;
  GThread *thread;
} Job;

gboolean
fl_case_suits_simulator (const FlCase *work)
{
  double items = 0;

  for (guint i = 0; i < work->launches->len; i++)
    items += (double) fl_launch_count_items (fl_case_launch (work, i));
  return items <= MAX_SIMULATED_ITEMS && fl_case_get_size (work) <= MAX_SIMULATED_BYTES;
}

gboolean
fl_simulator_is_quick (const FlCase *work, double operations)
{
  return operations <= QUICK_OPERATIONS && fl_case_suits_simulator (work);
}

static void
add_reference (FlCpuReferences *self, const FlDeviceInfo *device, const FlDeviceInfo *suspect,
               FlWaitOptions wait)
{
  for (guint i = 0; i < self->count; i++)
    if (g_str_equal (self->items[i].device->platform, device->platform))
      return;
  if (self->count < FL_MAX_CPU_REFERENCES)
    self->items[self->count++] =
        (FlCpuReference){ .device = device,
                          .independent = !g_str_equal (device->platform, suspect->platform),
                          .wait = wait };
}

FlCpuReferences *
fl_cpu_references_new (FlDeviceList *devices, const FlDeviceInfo *suspect,
                       const FlWaitOptions *wait, double simulator_share)
{
  g_autoptr (GPtrArray) processors = fl_device_list_rank (devices, FL_DEVICE_CPU);
  FlCpuReferences *self = g_new0 (FlCpuReferences, 1);
  FlWaitOptions quiet_wait = *wait, simulator_wait;

  /* A slow reference is no news about the device under test. */
  quiet_wait.on_slow = NULL;
  simulator_wait = quiet_wait;
  simulator_wait.timeout_seconds *= simulator_share;

  self->devices = fl_device_list_ref (devices);
  self->operations = -1;
  if (devices->simulator != NULL)
    add_reference (self, devices->simulator, suspect, simulator_wait);
  for (guint i = 0; i < processors->len; i++)
    add_reference (self, g_ptr_array_index (processors, i), suspect, quiet_wait);
  return self;
}

static void
end_reference (FlCpuReference *reference)
{
  g_clear_pointer (&reference->executor, fl_executor_free);
  g_clear_pointer (&reference->readback, fl_readback_free);
  g_clear_error (&reference->error);
}

void
fl_cpu_references_free (FlCpuReferences *self)
{
  for (guint i = 0; i < self->count; i++)
    end_reference (&self->items[i]);
  fl_device_list_unref (self->devices);
  g_free (self);
}

static gboolean
check_suits_simulator (const FlCase *work, GError **error)
{
  if (!fl_case_suits_simulator (work))
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The case is too large for Oclgrind."));
  if (fl_case_filters_without_addressing (work))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("Oclgrind filters wrongly with a sampler that has no addressing mode."));
  return TRUE;
}

static gpointer
run_job (gpointer data)
{
  const Job *job = data;
  FlCpuReference *reference = job->reference;

  if (reference->device->type == FL_DEVICE_SIMULATOR &&
      !check_suits_simulator (job->work, &reference->error))
    return NULL;
  if (reference->executor == NULL) {
    g_autoptr (FlCase) strict =
        reference->is_optimised ? fl_case_make_optimised_reference (job->work, reference->device)
                                : fl_case_make_reference (job->work, reference->device);

    reference->executor = fl_executor_new (reference->device, strict, FL_EXECUTOR_REFERENCE,
                                           &reference->wait, &reference->error);
  }
  if (reference->executor != NULL)
    reference->readback = fl_executor_run (reference->executor, job->work, &reference->error);
  if (reference->error != NULL)
    g_debug ("%s gave no result: %s", reference->device->name, reference->error->message);
  return NULL;
}

/* In parallel, those of a range that have neither a result nor an error. */
static void
run_unasked (FlCpuReferences *self, const FlCase *work, guint first, guint end)
{
  Job jobs[FL_MAX_CPU_REFERENCES] = { 0 };

  end = MIN (end, self->count);
  for (guint i = first; i < end; i++) {
    if (self->items[i].readback != NULL || self->items[i].error != NULL)
      continue;
    jobs[i] = (Job){ .reference = &self->items[i], .work = work };
    jobs[i].thread = fl_thread_new ("cpu-reference", run_job, &jobs[i]);
  }
  for (guint i = first; i < end; i++) {
    if (jobs[i].thread == NULL)
      continue;
    g_thread_join (jobs[i].thread);
    fl_taint_set_aside_all (&self->taint, self->items[i].readback);
  }
}

static gboolean
agree (const FlCase *work, const FlReadback *one, const FlReadback *other)
{
  return one != NULL && other != NULL &&
         (one == other ||
          fl_outputs_compare (work, one->values, other->values) <= FL_AGREE_ROUGHLY);
}

/* Two independent references that agree outweigh the suspect. One alone does not, or its own bug
 * would accuse a healthy device. */
static void
choose (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect)
{
  guint best = 0;

  self->chosen = NULL;
  self->n_independent = 0;
  self->divided = FALSE;
  for (guint i = 0; i < self->count; i++) {
    const FlCpuReference *reference = &self->items[i];
    guint supporters = 0, weight;

    if (reference->readback == NULL)
      continue;
    for (guint j = 0; j < self->count; j++) {
      gboolean agreed = agree (work, reference->readback, self->items[j].readback);

      supporters += agreed && self->items[j].independent;
      self->divided |= !agreed && self->items[j].readback != NULL;
    }
    weight = 1 + reference->independent + 2 * supporters;
    if (agree (work, suspect, reference->readback))
      weight += 4;
    if (supporters >= 2)
      weight += 8;
    if (weight > best) {
      best = weight;
      self->chosen = reference;
      self->n_independent = supporters;
    }
  }
}

static gboolean
spares_simulator (FlCpuReferences *self, const FlCase *work)
{
  FlClcOptions parsing = { .cancellable = self->items[0].wait.cancellable };

  if (self->count < 2 || self->items[0].device->type != FL_DEVICE_SIMULATOR)
    return FALSE;
  if (self->operations < 0)
    self->operations = fl_case_find_facts (work, &parsing).operations;
  return !fl_simulator_is_quick (work, self->operations);
}

/* For a long case, one independent reference that agrees with the suspect is enough. If it does,
 * its optimiser has done no harm either, so a large case is tried with that first. */
static gboolean
is_settled_by_one (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect)
{
  FlCpuReference *reference = &self->items[1];
  guint index;

  while (reference + 1 < self->items + self->count && !reference->independent)
    reference++;
  index = reference - self->items;
  reference->is_optimised = suspect != NULL && fl_case_is_large (work);
  run_unasked (self, work, index, index + 1);
  choose (self, work, suspect);
  if (self->n_independent > 0 && (suspect == NULL || agree (work, suspect, self->chosen->readback)))
    return TRUE;
  if (reference->is_optimised)
    end_reference (reference);
  reference->is_optimised = FALSE;
  return FALSE;
}

/* Such a kernel divides any references, and one more would settle nothing. */
static gboolean
has_no_defined_result (const FlCpuReferences *self)
{
  const FlCheckReport *report = self->check != NULL ? fl_check_task_wait (self->check, NULL) : NULL;

  if (report == NULL)
    return FALSE;
  for (guint i = 0; i < report->findings->len; i++)
    if (fl_check_report_finding (report, i)->fault == FL_FAULT_UNWRITTEN)
      return TRUE;
  return fl_check_report_has_fault_of_access (report);
}

/* For a case that takes Oclgrind long, once the compiled drivers have run it. */
static gboolean
needs_slow_simulator (const FlCpuReferences *self)
{
  gboolean wants_more = self->divided || (self->wants_two && self->n_independent < 2);

  if (self->n_independent == 0)
    return TRUE;
  if (!wants_more || self->operations > BEARABLE_OPERATIONS)
    return FALSE;
  if (!has_no_defined_result (self))
    return TRUE;
  g_debug ("Oclgrind is not asked, since the kernel has no defined result");
  return FALSE;
}

void
fl_cpu_references_run (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect,
                       gboolean all)
{
  guint first = spares_simulator (self, work) ? 1 : 0;

  for (guint i = 0; i < self->count; i++)
    g_clear_pointer (&self->items[i].readback, fl_readback_free);

  if (first == 1 && !all && is_settled_by_one (self, work, suspect))
    return;
  run_unasked (self, work, first, all ? self->count : FIRST_RUN);
  choose (self, work, suspect);
  if (!all && (self->n_independent == 0 || self->divided)) {
    run_unasked (self, work, FIRST_RUN, self->count);
    choose (self, work, suspect);
  }
  if (first == 1 && needs_slow_simulator (self)) {
    run_unasked (self, work, 0, 1);
    choose (self, work, suspect);
  }
}

/* Oclgrind builds quickest and runs slowest, so it goes first only if there is little to run. */
static void
ask_until_one_answers (FlCpuReferences *self, const FlCase *work, guint n_cases)
{
  gboolean has_simulator = self->count > 0 && self->items[0].device->type == FL_DEVICE_SIMULATOR;
  gboolean is_much = spares_simulator (self, work) || n_cases > FEW_CASES ||
                     self->operations * n_cases > QUICK_OPERATIONS;

  for (guint turn = 0; turn < self->count; turn++) {
    guint index = (turn + (has_simulator && is_much)) % self->count;
    FlCpuReference *reference = &self->items[index];

    if (!reference->independent)
      continue;
    if (reference->executor == NULL)
      reference->is_optimised = fl_case_is_large (work);
    run_unasked (self, work, index, index + 1);
    if (reference->readback != NULL)
      return;
  }
}

static void
ask_all_unoptimised (FlCpuReferences *self, const FlCase *work)
{
  guint first = spares_simulator (self, work) ? 1 : 0;

  for (guint i = 0; i < self->count; i++) {
    if (self->items[i].is_optimised)
      end_reference (&self->items[i]);
    self->items[i].is_optimised = FALSE;
  }
  run_unasked (self, work, first, self->count);
  choose (self, work, NULL);
  if (self->n_independent == 0 || self->divided)
    run_unasked (self, work, 0, first);
}

/* Any independent implementation that gives the recorded result clears it. */
static void
choose_nearest (FlCpuReferences *self, const FlCase *work, const FlReadback *recorded)
{
  double least_distance = INFINITY;

  self->chosen = NULL;
  self->n_independent = 0;
  self->divided = FALSE;
  for (const FlCpuReference *item = self->items; item < self->items + self->count; item++) {
    double distance;

    if (item->readback == NULL ||
        (self->chosen != NULL && self->chosen->independent && !item->independent))
      continue;
    distance = fl_outputs_measure_distance (work, recorded->values, item->readback->values);
    if (self->chosen == NULL || distance < least_distance ||
        item->independent > self->chosen->independent) {
      self->chosen = item;
      least_distance = distance;
    }
  }
  for (const FlCpuReference *item = self->items; item < self->items + self->count; item++)
    self->n_independent += item->independent && fl_cpu_references_agrees_with (self, work, item);
}

void
fl_cpu_references_run_for_recording (FlCpuReferences *self, const FlCase *work,
                                     const FlReadback *recorded, guint n_cases,
                                     gboolean is_second_try)
{
  if (is_second_try) {
    ask_all_unoptimised (self, work);
  } else {
    for (guint i = 0; i < self->count; i++)
      g_clear_pointer (&self->items[i].readback, fl_readback_free);
    ask_until_one_answers (self, work, n_cases);
  }
  choose_nearest (self, work, recorded);
}

gboolean
fl_cpu_references_agrees_with (const FlCpuReferences *self, const FlCase *work,
                               const FlCpuReference *reference)
{
  return self->chosen != NULL && agree (work, self->chosen->readback, reference->readback);
}

void
fl_cpu_references_release_workers (FlCpuReferences *self)
{
  for (guint i = 0; i < self->count; i++)
    g_clear_pointer (&self->items[i].executor, fl_executor_free);
}

void
fl_cpu_references_keep_quickest (FlCpuReferences *self, const FlCase *work)
{
  FlCpuReference kept = *self->chosen;

  /* Any compiled driver outruns the simulator, though its first run includes compiling. */
  for (guint i = 0; i < self->count && kept.device->type == FL_DEVICE_SIMULATOR; i++)
    if (self->items[i].independent && self->items[i].readback != NULL &&
        fl_outputs_compare (work, self->items[i].readback->values, kept.readback->values) <=
            FL_AGREE_WITHIN_ALLOWANCE)
      kept = self->items[i];
  for (guint i = 0; i < self->count; i++)
    if (self->items[i].device != kept.device)
      end_reference (&self->items[i]);
  self->items[0] = kept;
  self->chosen = &self->items[0];
  self->count = 1;
}

const FlCpuReference *
fl_cpu_references_find_quickest (const FlCpuReferences *self, const FlCase *work)
{
  const FlCpuReference *quickest = self->chosen;

  for (const FlCpuReference *other = self->items; other < self->items + self->count; other++)
    if (fl_cpu_references_agrees_with (self, work, other) &&
        other->readback->seconds < quickest->readback->seconds)
      quickest = other;
  return quickest;
}

static void
note_failures (const FlCpuReferences *self, FlExpectedOrigin *origin)
{
  for (const FlCpuReference *item = self->items; item < self->items + self->count; item++)
    if (item->error != NULL)
      fl_expected_origin_add_failure (origin, fl_device_info_get_driver_name (item->device),
                                      item->error);
  if (self->devices->disk_error != NULL)
    fl_expected_origin_add_failure (origin, NULL, self->devices->disk_error);
  else
    origin->lacks_simulator = self->devices->simulator == NULL;
}

FlExpectedOrigin
fl_cpu_references_get_origin (const FlCpuReferences *self, const FlCase *work)
{
  FlExpectedOrigin origin = { .kind = FL_ORIGIN_CPU_REFERENCES };
  guint count = 0;

  for (const FlCpuReference *item = self->items; item < self->items + self->count; item++)
    if (fl_cpu_references_agrees_with (self, work, item))
      origin.names[count++] = g_intern_string (fl_device_info_get_driver_name (item->device));

  if (self->divided) {
    origin.doubt = FL_ORIGIN_DIVIDED;
  } else if (self->n_independent == 0) {
    origin.doubt = self->chosen != NULL ? FL_ORIGIN_SAME_DRIVER : FL_ORIGIN_NO_RESULT;
    note_failures (self, &origin);
  }
  return origin;
}
