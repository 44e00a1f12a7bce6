/* Does the kernel end anywhere? If not, is it endless or only slow? */
#include "fl-error.h"
#include "fl-lab.h"
#include "fl-part.h"
#include "fl-strict.h"

#include <glib/gi18n.h>

#define LONG_LOOP_ROUNDS 200000
#define MAX_GROUPS_TRIED 256

/* Some drivers leave any loop after a while, so that a kernel's ending there proves nothing. */
static gboolean
finishes_long_loops (FlLab *self, const FlDeviceInfo *device)
{
  FlCase *work = fl_case_new ("kernel void count (global uint *out, uint rounds)\n{ volatile uint "
                              "done = 0; while (done < rounds) done++; *out = done; }\n");
  FlLaunch *launch = fl_case_add_launch (work, "count");
  g_autoptr (FlReadback) readback = NULL;

  fl_case_add_buffer (work, "out", FL_ELEMENT_UINT, 1, 1, 1)->use = FL_USE_OUTPUT;
  fl_launch_add_output (launch, 0);
  fl_launch_add_uint (launch, LONG_LOOP_ROUNDS);
  readback = fl_lab_run_on_witness (self, device, work, NULL);
  return readback == NULL || fl_element_load (FL_ELEMENT_UINT, fl_block_data (readback->values[0]),
                                              0) == LONG_LOOP_ROUNDS;
}

static gboolean
timed_out (const GError *error)
{
  return g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT);
}

/* Returns a compiled driver on which it did not end, a processor if possible; or NULL. */
static const FlDeviceInfo *
find_where_it_hangs (FlLab *self)
{
  const FlDeviceInfo *found = timed_out (self->failure) ? self->device : NULL;
  const FlCpuReferences *references = self->references;

  for (guint i = 0; i < references->count; i++)
    if (timed_out (references->items[i].error) &&
        references->items[i].device->type == FL_DEVICE_CPU)
      found = references->items[i].device;
  if (found == NULL || (self->readback != NULL && finishes_long_loops (self, self->device)))
    return NULL;
  for (guint i = 0; i < references->count; i++)
    if (references->items[i].readback != NULL &&
        (references->items[i].device->type == FL_DEVICE_SIMULATOR ||
         finishes_long_loops (self, references->items[i].device)))
      return NULL;
  return found;
}

static void
try_groups (FlLab *self, const FlDeviceInfo *device)
{
  guint64 groups = fl_part_count_groups (self->work), tries = MIN (groups, MAX_GROUPS_TRIED),
          group = 0;
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (FlExecutor) executor = NULL;
  double slowest = 0;

  for (guint64 i = 0;
       i < tries && error == NULL && g_timer_elapsed (timer, NULL) < self->wait.timeout_seconds;
       i++) {
    FlPart part;
    g_autoptr (FlCase) work = NULL;
    g_autoptr (FlReadback) readback = NULL;

    group = i == 0 ? groups - 1 : (i - 1) * groups / tries;
    part = fl_part_around (self->work, group, 1);
    work = fl_case_take_parts (self->work, &part, 1);
    if (executor == NULL && (executor = fl_executor_new (device, work, FL_EXECUTOR_REFERENCE,
                                                         &self->wait, &error)) == NULL)
      break;
    if ((readback = fl_executor_run (executor, work, &error)) != NULL)
      slowest = MAX (slowest, readback->seconds);
  }
  /* If others take nearly as long, this one may need only a little more. */
  self->evidence->group_hangs =
      executor != NULL && timed_out (error) && slowest < self->wait.timeout_seconds / 2;
  if (self->evidence->group_hangs)
    fl_lab_end (self, FL_OUTCOME_FAULTY, NULL,
                _ ("Work-group %llu alone did not end within %g s on %s."),
                (unsigned long long) group, self->wait.timeout_seconds,
                fl_device_info_get_driver_name (device));
  else
    fl_lab_end (self, error != NULL ? FL_OUTCOME_SKIPPED : FL_OUTCOME_CLEAN, NULL, "%s",
                error != NULL ? error->message : _ ("Each work-group that was tried ended."));
}

void
fl_lab_check_ending (FlLab *self)
{
  const FlDeviceInfo *device = self->references != NULL ? find_where_it_hangs (self) : NULL;

  if (device == NULL || (self->truth_is_given && self->evidence->result != FL_RESULT_WRONG))
    return;
  self->evidence->ends_nowhere = TRUE;
  fl_lab_begin (self, "ending", _ ("Run single work-groups until one does not end"));
  /* Alone, a group might wait for ever for what another would have done. */
  if (fl_part_is_possible (self->work) &&
      (fl_part_count_groups (self->work) == 1 ||
       !fl_case_mentions (self->work, "\\batom(ic)?_|\\bvolatile\\b")))
    try_groups (self, device);
  else
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL,
                _ ("This kernel’s work-groups cannot be run apart."));
}
