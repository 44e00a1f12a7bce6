#include "fl-cpu-references.h"

#include "fl-strict.h"

#include <glib/gi18n.h>
#include <locale.h>

/* With its checks on, Oclgrind runs at best 170,000 work-items a second, and needs 50 bytes of
 * memory for each byte of a buffer. */
#define MAX_SIMULATED_ITEMS (1 << 20)
#define MAX_SIMULATED_BYTES (32 << 20)

#define FIRST_ASKED 2

typedef struct {
  FlCpuReference *witness;
  const FlCase *work;
  GThread *thread;
  locale_t locale; /* Of the thread that asks. */
} Summons;

gboolean
fl_case_suits_simulator (const FlCase *work)
{
  double items = 0;

  for (guint i = 0; i < work->launches->len; i++)
    items += (double) fl_launch_count_items (fl_case_launch (work, i));
  return items <= MAX_SIMULATED_ITEMS && fl_case_get_size (work) <= MAX_SIMULATED_BYTES;
}

static void
add_witness (FlCpuReferences *self, const FlDeviceInfo *device, const FlDeviceInfo *suspect,
             FlWaitOptions wait)
{
  for (guint i = 0; i < self->count; i++)
    if (g_str_equal (self->items[i].device->platform, device->platform))
      return;
  if (self->count < FL_MAX_CPU_REFERENCES)
    self->items[self->count++] =
        (FlCpuReference){ device, !g_str_equal (device->platform, suspect->platform), wait };
}

FlCpuReferences *
fl_cpu_references_new (FlDeviceList *devices, const FlDeviceInfo *suspect,
                       const FlWaitOptions *wait, double simulator_share)
{
  g_autoptr (GPtrArray) processors = fl_device_list_rank (devices, FL_DEVICE_CPU);
  FlCpuReferences *self = g_new0 (FlCpuReferences, 1);

  self->devices = fl_device_list_ref (devices);
  if (devices->simulator != NULL)
    add_witness (self, devices->simulator, suspect,
                 (FlWaitOptions){ wait->timeout_seconds * simulator_share, wait->cancellable });
  for (guint i = 0; i < processors->len; i++)
    add_witness (self, g_ptr_array_index (processors, i), suspect,
                 (FlWaitOptions){ wait->timeout_seconds, wait->cancellable });
  return self;
}

static void
dismiss (FlCpuReference *witness)
{
  g_clear_pointer (&witness->executor, fl_executor_free);
  g_clear_pointer (&witness->readback, fl_readback_free);
  g_clear_error (&witness->error);
}

void
fl_cpu_references_free (FlCpuReferences *self)
{
  for (guint i = 0; i < self->count; i++)
    dismiss (&self->items[i]);
  fl_device_list_unref (self->devices);
  g_free (self);
}

static gpointer
testify (gpointer data)
{
  const Summons *summons = data;
  FlCpuReference *witness = summons->witness;

  uselocale (summons->locale);

  g_clear_pointer (&witness->readback, fl_readback_free);
  if (witness->error != NULL)
    return NULL;
  if (witness->device->type == FL_DEVICE_SIMULATOR && !fl_case_suits_simulator (summons->work)) {
    fl_fail (&witness->error, FL_ERROR_UNSUPPORTED, _ ("The case is too large for it."));
    return NULL;
  }
  if (witness->executor == NULL) {
    g_autoptr (FlCase) strict = fl_case_make_reference (summons->work, witness->device);

    witness->executor = fl_executor_new (witness->device, strict, FL_EXECUTOR_REFERENCE,
                                         &witness->wait, &witness->error);
  }
  if (witness->executor != NULL)
    witness->readback = fl_executor_run (witness->executor, summons->work, &witness->error);
  return NULL;
}

static void
summon (FlCpuReferences *self, const FlCase *work, guint first, guint end)
{
  Summons summonses[FL_MAX_CPU_REFERENCES];

  end = MIN (end, self->count);
  for (guint i = first; i < end; i++) {
    summonses[i] = (Summons){ &self->items[i], work, .locale = uselocale ((locale_t) 0) };
    summonses[i].thread = g_thread_new ("witness", testify, &summonses[i]);
  }
  for (guint i = first; i < end; i++)
    g_thread_join (summonses[i].thread);
}

static gboolean
agree (const FlCase *work, const FlReadback *one, const FlReadback *other)
{
  return one != NULL && other != NULL &&
         (one == other ||
          fl_outputs_compare (work, one->values, other->values) <= FL_AGREE_ROUGHLY);
}

/* Two independent voices outweigh the suspect's; one does not, lest a witness's bug accuse it. */
static void
deliberate (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect)
{
  guint best = 0;

  self->chosen = NULL;
  self->n_independent = 0;
  self->divided = FALSE;
  for (guint i = 0; i < self->count; i++) {
    const FlCpuReference *witness = &self->items[i];
    guint voices = 0, weight;

    if (witness->readback == NULL)
      continue;
    for (guint j = 0; j < self->count; j++) {
      gboolean agreed = agree (work, witness->readback, self->items[j].readback);

      voices += agreed && self->items[j].independent;
      self->divided |= !agreed && self->items[j].readback != NULL;
    }
    weight = 1 + witness->independent + 2 * voices + 4 * agree (work, suspect, witness->readback) +
             8 * (voices >= 2);
    if (weight > best) {
      best = weight;
      self->chosen = witness;
      self->n_independent = voices;
    }
  }
}

void
fl_cpu_references_run (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect,
                       gboolean all)
{
  summon (self, work, 0, all ? self->count : FIRST_ASKED);
  deliberate (self, work, suspect);
  if (all || (self->n_independent > 0 && !self->divided))
    return;
  summon (self, work, FIRST_ASKED, self->count);
  deliberate (self, work, suspect);
}

gboolean
fl_cpu_references_agrees_with (const FlCpuReferences *self, const FlCase *work,
                               const FlCpuReference *witness)
{
  return self->chosen != NULL && agree (work, self->chosen->readback, witness->readback);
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
      dismiss (&self->items[i]);
  self->items[0] = kept;
  self->chosen = &self->items[0];
  self->count = 1;
}

char *
fl_cpu_references_name_agreeing (const FlCpuReferences *self, const FlCase *work)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) names = NULL;

  for (guint i = 0; i < self->count; i++)
    if (fl_cpu_references_agrees_with (self, work, &self->items[i]))
      g_strv_builder_add (builder, fl_device_info_get_driver_name (self->items[i].device));
  names = g_strv_builder_end (builder);
  return g_strjoinv (_ (" and "), names);
}

char *
fl_cpu_references_explain_doubt (const FlCpuReferences *self)
{
  GString *text;

  if (self->divided)
    return g_strdup (_ ("The witnesses disagree with each other."));
  if (self->n_independent > 0)
    return NULL;
  text = g_string_new (self->chosen != NULL ? _ ("The only witness is the driver under test.")
                                            : _ ("No witness gave a result."));
  for (guint i = 0; i < self->count; i++)
    if (self->items[i].error != NULL)
      g_string_append_printf (text, " %s: %s",
                              fl_device_info_get_driver_name (self->items[i].device),
                              self->items[i].error->message);
  if (self->devices->disk_error != NULL)
    g_string_append_printf (text, " %s", self->devices->disk_error->message);
  else if (self->devices->simulator == NULL)
    g_string_append_printf (text, " %s",
                            _ ("Install oclgrind and pocl-opencl-icd, or give expected values."));
  return g_string_free (text, FALSE);
}
