#include "fl-panel.h"

#include "fl-strict.h"

#include <glib/gi18n.h>
#include <locale.h>

/* With its checks on, Oclgrind runs at best 170,000 work-items a second, and needs 50 bytes of
 * memory for each byte of a buffer. */
#define MAX_SIMULATED_ITEMS (1 << 20)
#define MAX_SIMULATED_BYTES (32 << 20)

#define FIRST_ASKED 2

typedef struct {
  FlWitness *witness;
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
add_witness (FlPanel *self, const FlDeviceInfo *device, const FlDeviceInfo *suspect,
             FlPatience patience)
{
  for (guint i = 0; i < self->count; i++)
    if (g_str_equal (self->witnesses[i].device->platform, device->platform))
      return;
  if (self->count < FL_MAX_WITNESSES)
    self->witnesses[self->count++] =
        (FlWitness){ device, !g_str_equal (device->platform, suspect->platform), patience };
}

FlPanel *
fl_panel_new (FlDeviceList *devices, const FlDeviceInfo *suspect, const FlPatience *patience,
              double simulator_share)
{
  g_autoptr (GPtrArray) processors = fl_device_list_rank (devices, FL_DEVICE_CPU);
  FlPanel *self = g_new0 (FlPanel, 1);

  self->devices = fl_device_list_ref (devices);
  if (devices->simulator != NULL)
    add_witness (
        self, devices->simulator, suspect,
        (FlPatience){ patience->timeout_seconds * simulator_share, patience->cancellable });
  for (guint i = 0; i < processors->len; i++)
    add_witness (self, g_ptr_array_index (processors, i), suspect,
                 (FlPatience){ patience->timeout_seconds, patience->cancellable });
  return self;
}

static void
dismiss (FlWitness *witness)
{
  g_clear_pointer (&witness->rig, fl_rig_free);
  g_clear_pointer (&witness->yield, fl_yield_free);
  g_clear_error (&witness->error);
}

void
fl_panel_free (FlPanel *self)
{
  for (guint i = 0; i < self->count; i++)
    dismiss (&self->witnesses[i]);
  fl_device_list_unref (self->devices);
  g_free (self);
}

static gpointer
testify (gpointer data)
{
  const Summons *summons = data;
  FlWitness *witness = summons->witness;

  uselocale (summons->locale);

  g_clear_pointer (&witness->yield, fl_yield_free);
  if (witness->error != NULL)
    return NULL;
  if (witness->device->type == FL_DEVICE_SIMULATOR && !fl_case_suits_simulator (summons->work)) {
    fl_fail (&witness->error, FL_ERROR_UNSUPPORTED, _ ("The case is too large for it."));
    return NULL;
  }
  if (witness->rig == NULL) {
    g_autoptr (FlCase) strict = fl_case_make_witness (summons->work, witness->device);

    witness->rig =
        fl_rig_new (witness->device, strict, FL_RIG_WITNESS, &witness->patience, &witness->error);
  }
  if (witness->rig != NULL)
    witness->yield = fl_rig_run (witness->rig, summons->work, &witness->error);
  return NULL;
}

static void
summon (FlPanel *self, const FlCase *work, guint first, guint end)
{
  Summons summonses[FL_MAX_WITNESSES];

  end = MIN (end, self->count);
  for (guint i = first; i < end; i++) {
    summonses[i] = (Summons){ &self->witnesses[i], work, .locale = uselocale ((locale_t) 0) };
    summonses[i].thread = g_thread_new ("witness", testify, &summonses[i]);
  }
  for (guint i = first; i < end; i++)
    g_thread_join (summonses[i].thread);
}

static gboolean
agree (const FlCase *work, const FlYield *one, const FlYield *other)
{
  return one != NULL && other != NULL &&
         (one == other ||
          fl_outputs_compare (work, one->values, other->values) <= FL_AGREE_ROUGHLY);
}

/* Two independent voices outweigh the suspect's; one does not, lest a witness's bug accuse it. */
static void
deliberate (FlPanel *self, const FlCase *work, const FlYield *suspect)
{
  guint best = 0;

  self->spokesman = NULL;
  self->independent_voices = 0;
  self->divided = FALSE;
  for (guint i = 0; i < self->count; i++) {
    const FlWitness *witness = &self->witnesses[i];
    guint voices = 0, weight;

    if (witness->yield == NULL)
      continue;
    for (guint j = 0; j < self->count; j++) {
      gboolean agreed = agree (work, witness->yield, self->witnesses[j].yield);

      voices += agreed && self->witnesses[j].independent;
      self->divided |= !agreed && self->witnesses[j].yield != NULL;
    }
    weight = 1 + witness->independent + 2 * voices + 4 * agree (work, suspect, witness->yield) +
             8 * (voices >= 2);
    if (weight > best) {
      best = weight;
      self->spokesman = witness;
      self->independent_voices = voices;
    }
  }
}

void
fl_panel_hear (FlPanel *self, const FlCase *work, const FlYield *suspect, gboolean all)
{
  summon (self, work, 0, all ? self->count : FIRST_ASKED);
  deliberate (self, work, suspect);
  if (all || (self->independent_voices > 0 && !self->divided))
    return;
  summon (self, work, FIRST_ASKED, self->count);
  deliberate (self, work, suspect);
}

gboolean
fl_panel_agrees_with (const FlPanel *self, const FlCase *work, const FlWitness *witness)
{
  return self->spokesman != NULL && agree (work, self->spokesman->yield, witness->yield);
}

void
fl_panel_keep_quickest (FlPanel *self, const FlCase *work)
{
  FlWitness kept = *self->spokesman;

  /* Any compiled driver outruns the simulator, though its first run includes compiling. */
  for (guint i = 0; i < self->count && kept.device->type == FL_DEVICE_SIMULATOR; i++)
    if (self->witnesses[i].independent && self->witnesses[i].yield != NULL &&
        fl_outputs_compare (work, self->witnesses[i].yield->values, kept.yield->values) <=
            FL_AGREE_WITHIN_ALLOWANCE)
      kept = self->witnesses[i];
  for (guint i = 0; i < self->count; i++)
    if (self->witnesses[i].device != kept.device)
      dismiss (&self->witnesses[i]);
  self->witnesses[0] = kept;
  self->spokesman = &self->witnesses[0];
  self->count = 1;
}

char *
fl_panel_name_voices (const FlPanel *self, const FlCase *work)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) names = NULL;

  for (guint i = 0; i < self->count; i++)
    if (fl_panel_agrees_with (self, work, &self->witnesses[i]))
      g_strv_builder_add (builder, fl_device_info_get_driver_name (self->witnesses[i].device));
  names = g_strv_builder_end (builder);
  return g_strjoinv (_ (" and "), names);
}

char *
fl_panel_explain_doubt (const FlPanel *self)
{
  GString *text;

  if (self->divided)
    return g_strdup (_ ("The witnesses disagree with each other."));
  if (self->independent_voices > 0)
    return NULL;
  text = g_string_new (self->spokesman != NULL ? _ ("The only witness is the driver under test.")
                                               : _ ("No witness gave a result."));
  for (guint i = 0; i < self->count; i++)
    if (self->witnesses[i].error != NULL)
      g_string_append_printf (text, " %s: %s",
                              fl_device_info_get_driver_name (self->witnesses[i].device),
                              self->witnesses[i].error->message);
  if (self->devices->disk_error != NULL)
    g_string_append_printf (text, " %s", self->devices->disk_error->message);
  else if (self->devices->simulator == NULL)
    g_string_append_printf (text, " %s",
                            _ ("Install oclgrind and pocl-opencl-icd, or give expected values."));
  return g_string_free (text, FALSE);
}
