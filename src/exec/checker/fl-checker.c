#include "fl-checker.h"

#include <glib/gi18n.h>

/* Oclgrind interprets the checks too, at some tens of thousands of operations a second. */
#define MOST_SIMULATED_OPERATIONS 3e5

#define QUICKLY_SIMULATED_OPERATIONS 2e4
#define FEW_ITEMS 64
#define MANY_SITES 128
#define TIMEOUT_FACTOR 4

enum {
  RANK_USUAL,
  RANK_QUICK_SIMULATOR, /* It is done before llvmpipe has compiled. */
  RANK_LLVMPIPE,
  RANK_SIMULATOR,
  RANK_LAST_RESORT, /* It is not worth waiting for as a second opinion. */
};

FlCheckerOptions
fl_checker_options_for (const FlDeviceList *devices, const FlWaitOptions *wait)
{
  FlCheckerOptions options = { .devices = devices, .wait = *wait };

  options.wait.timeout_seconds *= TIMEOUT_FACTOR;
  /* A slow check is no news about the device under test. */
  options.wait.on_slow = NULL;
  return options;
}

FlClcOptions
fl_checker_options_for_parser (const FlCheckerOptions *self)
{
  return (FlClcOptions){ .timeout_seconds = self->wait.timeout_seconds,
                         .cancellable = self->wait.cancellable };
}

void
fl_checker_free (FlChecker *self)
{
  g_clear_pointer (&self->plain, fl_readback_free);
  g_clear_pointer (&self->executor, fl_executor_free);
  fl_checked_case_unref (self->checked);
  g_free (self);
}

FlReadback *
fl_checker_run (FlChecker *self, const FlCase *original, const FlTurn *turn, GError **error)
{
  g_autoptr (FlCase) work = fl_checked_case_prepare (self->checked, original, turn);

  return fl_executor_run (self->executor, work, error);
}

/* The count is a poor guess for loops whose bounds are computed. */
static gboolean
suits_simulator (const FlCheckedCase *checked)
{
  return fl_checked_case_count_operations (checked) <= MOST_SIMULATED_OPERATIONS ||
         checked->n_items <= FEW_ITEMS;
}

/* llvmpipe leaves long loops early, and takes minutes to compile many checks. */
static int
rank (const FlDeviceInfo *device, const FlCheckedCase *checked)
{
  gboolean is_quick = fl_checked_case_count_operations (checked) <= QUICKLY_SIMULATED_OPERATIONS;

  if (device->type == FL_DEVICE_SIMULATOR)
    return is_quick ? RANK_QUICK_SIMULATOR : RANK_SIMULATOR;
  if (!g_str_has_prefix (device->name, "llvmpipe"))
    return RANK_USUAL;
  return checked->n_sites > MANY_SITES ? RANK_LAST_RESORT : RANK_LLVMPIPE;
}

static int
compare_devices (gconstpointer first, gconstpointer second, gpointer checked)
{
  return rank (*(FlDeviceInfo *const *) first, checked) -
         rank (*(FlDeviceInfo *const *) second, checked);
}

static GPtrArray *
list_devices (const FlCheckedCase *checked, const FlCheckerOptions *options)
{
  GPtrArray *devices = fl_device_list_rank (options->devices, FL_DEVICE_CPU);

  if (options->devices->simulator != NULL && suits_simulator (checked))
    g_ptr_array_add (devices, options->devices->simulator);
  g_ptr_array_sort_with_data (devices, compare_devices, (gpointer) checked);
  for (guint i = devices->len; options->avoided != NULL && i-- > 0;) {
    const FlDeviceInfo *device = g_ptr_array_index (devices, i);

    if (g_str_equal (device->platform, options->avoided->platform) ||
        rank (device, checked) == RANK_LAST_RESORT)
      g_ptr_array_remove_index (devices, i);
  }
  return devices;
}

static gboolean
try_device (FlChecker *self, const FlCase *original, const FlTurn *turn, const FlWaitOptions *wait,
            GError **error)
{
  g_autoptr (FlCase) work = fl_checked_case_prepare (self->checked, original, turn);

  g_clear_pointer (&self->executor, fl_executor_free);
  self->executor = fl_executor_new (self->device, work, FL_EXECUTOR_REWRITTEN, wait, error);
  if (self->executor != NULL)
    self->plain = fl_executor_run (self->executor, work, error);
  return self->plain != NULL;
}

FlChecker *
fl_checker_new_for_turn (FlCheckedCase *checked, const FlCase *original, const FlTurn *turn,
                         const FlCheckerOptions *options, GError **error)
{
  g_autoptr (GPtrArray) devices = list_devices (checked, options);
  g_autoptr (FlChecker) self = g_new0 (FlChecker, 1);
  g_autoptr (GError) first_failure = NULL;

  self->checked = fl_checked_case_ref (checked);
  for (guint i = 0; i < devices->len; i++) {
    g_autoptr (GError) failure = NULL;

    self->device = g_ptr_array_index (devices, i);
    if (try_device (self, original, turn, &options->wait, &failure))
      return g_steal_pointer (&self);
    g_debug ("The rewritten case does not run on %s: %s", self->device->name, failure->message);
    if (first_failure == NULL)
      first_failure = g_error_copy (failure);
    /* Where the quickest runs out of time, so would the others. */
    if (failure->domain != FL_ERROR || failure->code == FL_ERROR_TIMEOUT)
      break;
  }

  /* A build log is left out, since it is about rewritten text that the user has never seen. */
  if (first_failure == NULL)
    fl_fail (error, FL_ERROR_NO_DEVICE, _ ("No OpenCL driver for the CPU is installed."));
  else if (g_error_matches (first_failure, FL_ERROR, FL_ERROR_INPUT))
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("No driver for the CPU can build the rewritten kernel."));
  else
    g_propagate_error (error, g_steal_pointer (&first_failure));
  return NULL;
}

FlChecker *
fl_checker_new (FlCheckedCase *checked, const FlCase *original, gboolean reads_records,
                const FlCheckerOptions *options, GError **error)
{
  FlTurn turn = { .reads_records = reads_records };

  return fl_checker_new_for_turn (checked, original, &turn, options, error);
}
