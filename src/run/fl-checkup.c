#include "fl-checkup.h"

#include "fl-checkup-step.h"
#include "fl-clock.h"
#include "fl-device-name.h"
#include "fl-temperature-limit.h"
#include "fl-workloads.h"

/* The sensors are read four times a second. */
#define WATCH_US 125000
#define FIRST_READING_SECONDS 3.0

static void
describe_device (FlCheckupDevice *self, const FlDeviceInfo *info)
{
  *self = (FlCheckupDevice){
    .id = g_strdup (info->id),
    .name = fl_device_get_short_name (info),
    .driver = g_strdup (info->driver),
    .is_card = fl_checkup_is_card (info),
    .memory_bytes = info->memory_bytes,
    .n_tests = fl_workloads_count (),
    .tests = g_new (FlCheckupTest, fl_workloads_count ()),
  };
  for (guint i = 0; i < self->n_tests; i++)
    self->tests[i] = (FlCheckupTest){ .id = g_strdup (fl_workloads[i]->id),
                                      .title = g_strdup (fl_workloads[i]->title),
                                      .kind = fl_checkup_kind_of (fl_workloads[i]),
                                      .status = FL_STATUS_UNVERIFIED,
                                      .message = g_strdup (""),
                                      .pattern = g_strdup ("") };
}

static double
estimate_brief_seconds (guint n_devices)
{
  g_autoptr (FlCheckupPlan) plan = fl_checkup_plan_new (fl_workloads, 0);

  return n_devices * fl_checkup_plan_get_seconds (plan);
}

static gboolean
is_beside_any (const FlMissingCard *card, GPtrArray *devices)
{
  for (guint i = 0; i < devices->len; i++) {
    const FlDeviceInfo *device = g_ptr_array_index (devices, i);

    if (g_strcmp0 (device->remote, card->remote) == 0)
      return TRUE;
  }
  return FALSE;
}

static void
name_missing_cards (FlCheckupRecord *record, const FlCheckupOptions *options)
{
  GPtrArray *cards = options->list->missing_cards;

  record->missing_cards = g_new (FlCheckupMissingCard, cards->len);
  for (guint i = 0; i < cards->len; i++) {
    const FlMissingCard *card = g_ptr_array_index (cards, i);

    if (is_beside_any (card, options->devices))
      record->missing_cards[record->n_missing_cards++] =
          (FlCheckupMissingCard){ .name = g_strdup (card->name),
                                  .advice = g_strdup (card->advice) };
  }
}

static FlCheckupRecord *
make_record (const FlCheckupOptions *options)
{
  FlCheckupRecord *record = g_new (FlCheckupRecord, 1);
  guint n_devices = options->devices->len;

  *record = (FlCheckupRecord){
    .faultline_version = g_strdup (FL_VERSION),
    .started_us = g_get_real_time (),
    .seconds_planned = options->seconds,
    .seconds_left = options->seconds > 0 ? options->seconds : estimate_brief_seconds (n_devices),
    .limit_celsius = options->limit_celsius,
    .plant = options->plant,
    .state = FL_CHECKUP_RUNNING,
    .n_devices = n_devices,
    .devices = g_new (FlCheckupDevice, n_devices),
  };
  for (guint i = 0; i < n_devices; i++)
    describe_device (&record->devices[i], g_ptr_array_index (options->devices, i));
  name_missing_cards (record, options);
  return record;
}

gboolean
fl_checkup_is_card (const FlDeviceInfo *device)
{
  return device->type == FL_DEVICE_GPU || device->type == FL_DEVICE_ACCELERATOR;
}

FlCheckup *
fl_checkup_new (const FlCheckupOptions *options, FlCheckupSaveFunc save, gpointer data)
{
  FlCheckup *self = g_new0 (FlCheckup, 1);
  guint n_results = options->devices->len * fl_workloads_count ();

  self->devices = g_ptr_array_ref (options->devices);
  self->timeout_seconds = options->timeout_seconds;
  self->save = save;
  self->save_data = data;
  self->results = g_new0 (FlCheckupResult, n_results);
  for (guint i = 0; i < n_results; i++)
    self->results[i].device =
        fl_device_info_ref (g_ptr_array_index (self->devices, i / fl_workloads_count ()));
  g_mutex_init (&self->lock);
  g_cond_init (&self->device_ended);
  self->record = make_record (options);
  self->start_us = g_get_monotonic_time ();
  self->expected_end_us = fl_time_after (self->start_us, self->record->seconds_left);
  return self;
}

void
fl_checkup_free (FlCheckup *self)
{
  for (guint i = 0; i < self->devices->len * fl_workloads_count (); i++)
    fl_checkup_result_clear (&self->results[i]);
  g_free (self->results);
  g_ptr_array_unref (self->devices);
  fl_checkup_record_free (self->record);
  g_cond_clear (&self->device_ended);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static FlCheckupDevice *
get_current_device (FlCheckup *self)
{
  return &self->record->devices[self->record->current_device];
}

/* Call it under the lock, while a device is being tested. */
static void
note_time_and_sensors (FlCheckup *self)
{
  FlCheckupRecord *record = self->record;
  FlCheckupDevice *device = get_current_device (self);
  FlSensorReading reading = fl_sensor_monitor_get_reading (self->monitor);
  FlSensorReading at_first_error = device->sensors.first_error;

  record->seconds = fl_seconds_since (self->start_us);
  record->seconds_left = MAX (-fl_seconds_since (self->expected_end_us), 0);
  record->step_seconds = fl_seconds_since (self->step_start_us);
  device->seconds = fl_seconds_since (self->device_start_us);
  device->sensors = fl_sensor_monitor_get_summary (self->monitor);
  device->sensors.first_error = at_first_error;
  if (fl_temperature_limit_has_sensor (&reading))
    fl_checkup_device_add_temperature (device, fl_temperature_limit_get_celsius (&reading));
}

/* The burn watches the limit itself, but the memory test heats a card almost as much. */
static void
enforce_limit (FlCheckup *self)
{
  FlSensorReading reading = fl_sensor_monitor_get_reading (self->monitor);

  if (fl_temperature_limit_check (self->record->limit_celsius, &reading, NULL))
    return;
  g_debug ("Check-up: the device is at its temperature limit");
  get_current_device (self)->too_hot = TRUE;
  g_cancellable_cancel (self->cancellable);
}

/* On a thread of its own, so that the record goes on while the driver hangs. */
static gpointer
watch_device (gpointer data)
{
  FlCheckup *self = data;

  g_mutex_lock (&self->lock);
  while (self->cancellable != NULL) {
    note_time_and_sensors (self);
    enforce_limit (self);
    g_cond_wait_until (&self->device_ended, &self->lock, g_get_monotonic_time () + WATCH_US);
  }
  g_mutex_unlock (&self->lock);
  return NULL;
}

/* Returns FALSE if the device's turn has been ended. */
static gboolean
begin_step (FlCheckup *self, const FlCheckupPlan *plan, const FlCheckupStep *step)
{
  FlCheckupRecord *record = self->record;
  guint later_devices = record->n_devices - record->current_device - 1;
  double brief_seconds =
      step->seconds + fl_checkup_plan_get_seconds (plan) + estimate_brief_seconds (later_devices);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  enforce_limit (self);
  if (g_cancellable_is_cancelled (self->cancellable))
    return FALSE;
  record->current_test = step->test;
  self->step_start_us = g_get_monotonic_time ();
  if (record->seconds_planned == 0)
    self->expected_end_us = fl_time_after (self->step_start_us, brief_seconds);
  note_time_and_sensors (self);
  return TRUE;
}

/* Returns whether the device's turn goes on. */
static gboolean
end_step (FlCheckup *self, FlCheckupPlan *plan, const FlCheckupStep *step, FlStepEnd end)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  FlCheckupDevice *device = get_current_device (self);

  if (end == FL_STEP_FAILED)
    fl_checkup_plan_drop (plan, step->test);
  if (end == FL_STEP_TOO_HOT)
    device->too_hot = TRUE;
  device->tests[step->test].is_final = !fl_checkup_plan_repeats (plan, step->test);
  return end == FL_STEP_PASSED || end == FL_STEP_FAILED;
}

/* Returns whether every step came to its end. */
static gboolean
run_steps (FlCheckup *self, double seconds)
{
  g_autoptr (FlCheckupPlan) plan = fl_checkup_plan_new (fl_workloads, seconds);
  FlCheckupStep step;

  while (fl_checkup_plan_next (plan, seconds - fl_seconds_since (self->device_start_us), &step)) {
    if (!begin_step (self, plan, &step))
      return FALSE;
    g_debug ("Check-up: %s for %.1f s, in round %u", fl_workloads[step.test]->id, step.seconds,
             step.round + 1);
    self->save (self->save_data);
    if (!end_step (self, plan, &step, fl_checkup_run_step (self, &step)))
      return FALSE;
  }
  return TRUE;
}

/* Returns FALSE if the check-up has been stopped. */
static gboolean
begin_device (FlCheckup *self, guint index, GCancellable *cancellable, FlSensorMonitor *monitor)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->record->state != FL_CHECKUP_RUNNING)
    return FALSE;
  self->record->current_device = index;
  self->record->current_test = 0;
  self->device_start_us = g_get_monotonic_time ();
  self->step_start_us = self->device_start_us;
  self->cancellable = cancellable;
  self->monitor = monitor;
  return TRUE;
}

static void
end_device (FlCheckup *self, gboolean is_complete)
{
  g_autoptr (FlFrame) frame = NULL;

  g_mutex_lock (&self->lock);
  note_time_and_sensors (self);
  get_current_device (self)->is_complete = is_complete;
  self->cancellable = NULL;
  self->monitor = NULL;
  frame = g_steal_pointer (&self->frame);
  g_cond_signal (&self->device_ended);
  g_mutex_unlock (&self->lock);
}

/* What one device leaves over goes to the next, but none pays for another's being late. */
static double
share_time (FlCheckup *self, guint index)
{
  double planned = self->record->seconds_planned;
  double left = planned - fl_seconds_since (self->start_us);

  return MAX (planned / self->devices->len, left / (self->devices->len - index));
}

static void
check_device (FlCheckup *self, guint index)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (FlSensorMonitor) monitor =
      fl_sensor_monitor_new (g_ptr_array_index (self->devices, index));
  double seconds = share_time (self, index);
  GThread *watcher;

  if (!begin_device (self, index, cancellable, monitor))
    return;
  watcher = g_thread_new ("checkup-watch", watch_device, self);
  /* A card that is too hot already is given no work at all. */
  fl_sensor_monitor_wait (monitor, FIRST_READING_SECONDS, cancellable);
  end_device (self, run_steps (self, seconds));
  g_thread_join (watcher);
}

void
fl_checkup_run (FlCheckup *self)
{
  for (guint i = 0; i < self->devices->len; i++)
    check_device (self, i);

  g_mutex_lock (&self->lock);
  if (self->record->state == FL_CHECKUP_RUNNING)
    self->record->state = FL_CHECKUP_FINISHED;
  self->record->seconds_left = 0;
  g_mutex_unlock (&self->lock);
}

void
fl_checkup_stop (FlCheckup *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const FlCheckupRecord *record = self->record;

  if (record->state != FL_CHECKUP_RUNNING || record->devices[record->n_devices - 1].is_complete)
    return;
  self->record->state = FL_CHECKUP_STOPPED;
  g_cancellable_cancel (self->cancellable);
}

FlCheckupRecord *
fl_checkup_copy_record (FlCheckup *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return fl_checkup_record_copy (self->record);
}

FlFrame *
fl_checkup_ref_frame (FlCheckup *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->frame != NULL ? fl_frame_ref (self->frame) : NULL;
}

const FlCheckupResult *
fl_checkup_get_result (FlCheckup *self, guint device, guint test)
{
  return &self->results[device * fl_workloads_count () + test];
}
