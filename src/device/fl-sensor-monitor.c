#include "fl-sensor-monitor.h"

#include "fl-link.h"
#include "fl-pool.h"

#define PERIOD_US (250 * G_TIME_SPAN_MILLISECOND)
#define STALE_US (3 * G_TIME_SPAN_SECOND)
/* Longer than the pauses between the runs of a diagnosis or a check-up. */
#define UNUSED_US (30 * G_TIME_SPAN_SECOND)
#define FIRST_RETRY_US G_TIME_SPAN_SECOND
#define LAST_RETRY_US G_TIME_SPAN_MINUTE

/* The reading of one card. Its thread frees it, once it has been without monitors for a while. */
typedef struct {
  char *remote; /* These two never change. */
  char *pci_address;

  GSList *monitors;
  gint64 unused_since_us;
  FlSensorReading latest;
  gint64 latest_us;       /* When that was asked for. */
  gboolean is_unreadable; /* The card has no sensors, or the last worker has failed. */
} Sampler;

struct _FlSensorMonitor {
  Sampler *sampler;
  FlSensorSummary summary;
};

typedef enum {
  END_UNUSED,
  END_NO_SENSORS,
  END_FAILED,
} End;

/* Guards every sampler and monitor. Nobody holds it while waiting for a worker. */
static GMutex lock;
static GCond sampled;
static GCond monitor_freed;
static GSList *samplers;

#define LOCK() G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock)

/* With the lock held. */
static FlSensorReading
get_current (const Sampler *sampler)
{
  gboolean is_stale = g_get_monotonic_time () - sampler->latest_us > STALE_US;

  return is_stale ? (FlSensorReading){ 0 } : sampler->latest;
}

/* With the lock held. */
static void
add_current (FlSensorMonitor *monitor)
{
  FlSensorReading current = get_current (monitor->sampler);

  fl_sensor_summary_add (&monitor->summary, &current);
}

static void
publish_reading (Sampler *sampler, FlSensorReading reading, gint64 asked_us)
{
  LOCK ();

  sampler->latest = reading;
  sampler->latest_us = asked_us;
  sampler->is_unreadable = FALSE;
  for (GSList *link = sampler->monitors; link != NULL; link = link->next)
    add_current (link->data);
  g_cond_broadcast (&sampled);
}

static void
publish_unreadable (Sampler *sampler)
{
  LOCK ();

  sampler->is_unreadable = TRUE;
  g_cond_broadcast (&sampled);
}

/* With the lock held. When the sampler ends, unless a monitor comes or goes before then. */
static gint64
get_end_us (const Sampler *sampler)
{
  return sampler->monitors != NULL ? G_MAXINT64 : sampler->unused_since_us + UNUSED_US;
}

/* Returns FALSE, perhaps sooner, if the sampler has been unused for long enough. No monitor can
 * find it after that. */
static gboolean
stay_until (Sampler *sampler, gint64 due_us)
{
  LOCK ();

  while (g_get_monotonic_time () < get_end_us (sampler)) {
    gint64 wake_us = MIN (due_us, get_end_us (sampler));

    if (g_get_monotonic_time () >= due_us)
      return TRUE;
    if (wake_us == G_MAXINT64)
      g_cond_wait (&monitor_freed, &lock);
    else
      g_cond_wait_until (&monitor_freed, &lock, wake_us);
  }
  samplers = g_slist_remove (samplers, sampler);
  return FALSE;
}

/* A read that hangs is waited for, however long. It is stuck in the card's kernel driver, where
 * another worker would get stuck too, and could not be killed either. */
static End
sample_through (Sampler *sampler, FlLink *link)
{
  for (guint32 serial = 1;; serial++) {
    gint64 asked_us = g_get_monotonic_time ();
    g_autoptr (GVariant) reply = NULL;
    g_autoptr (GVariant) answer = NULL;
    FlLinkResult result;
    int status;

    fl_link_send (link, FL_REQUEST_SENSORS, serial, g_variant_new ("(s)", sampler->pci_address));
    do {
      if (!stay_until (sampler, 0))
        return END_UNUSED;
      result = fl_link_receive (link, serial, g_get_monotonic_time () + STALE_US, &reply);
    } while (result == FL_LINK_TIMED_OUT);
    if (result != FL_LINK_OK)
      return END_FAILED;

    g_variant_get (reply, "(i&sv)", &status, NULL, &answer);
    if (status != 0)
      return END_NO_SENSORS;
    publish_reading (sampler, fl_sensor_reading_from_variant (answer), asked_us);
    if (!stay_until (sampler, asked_us + PERIOD_US))
      return END_UNUSED;
  }
}

static End
sample_in_new_worker (Sampler *sampler)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlPool) pool = fl_pool_new_shared (sizeof (FlBreadcrumb), &error);
  g_autofree char *output = NULL;
  FlLink *link = NULL;
  End end;

  g_debug ("Starting a worker for the sensors of %s", sampler->pci_address);
  if (pool != NULL)
    link = fl_link_new (sampler->remote, NULL, fl_pool_get_fd (pool), NULL, &error);
  if (link == NULL) {
    g_debug ("The sensors' worker did not start: %s", error->message);
    return END_FAILED;
  }
  end = sample_through (sampler, link);
  output = fl_link_take_output (link);
  if (end == END_FAILED)
    g_debug ("The sensors' worker has failed. It printed: %s", output);
  else if (end == END_NO_SENSORS)
    g_debug ("%s has no sensors", sampler->pci_address);
  fl_link_free (link);
  return end;
}

static gpointer
run_sampler (gpointer data)
{
  Sampler *sampler = data;

  for (gint64 retry_us = FIRST_RETRY_US;; retry_us = MIN (2 * retry_us, LAST_RETRY_US)) {
    End end = sample_in_new_worker (sampler);

    if (end == END_UNUSED)
      break;
    publish_unreadable (sampler);
    if (!stay_until (sampler, end == END_FAILED ? g_get_monotonic_time () + retry_us : G_MAXINT64))
      break;
  }
  g_free (sampler->remote);
  g_free (sampler->pci_address);
  g_free (sampler);
  return NULL;
}

/* With the lock held. */
static Sampler *
find_or_start_sampler (const char *remote, const char *pci_address)
{
  Sampler *sampler;

  for (GSList *link = samplers; link != NULL; link = link->next) {
    sampler = link->data;
    if (g_strcmp0 (sampler->remote, remote) == 0 && g_str_equal (sampler->pci_address, pci_address))
      return sampler;
  }
  sampler = g_new0 (Sampler, 1);
  sampler->remote = g_strdup (remote);
  sampler->pci_address = g_strdup (pci_address);
  samplers = g_slist_prepend (samplers, sampler);
  g_thread_unref (g_thread_new ("sensors", run_sampler, sampler));
  return sampler;
}

FlSensorMonitor *
fl_sensor_monitor_new (const FlDeviceInfo *device)
{
  FlSensorMonitor *self;
  LOCK ();

  if (device->pci_address == NULL || device->is_absent)
    return NULL;
  self = g_new0 (FlSensorMonitor, 1);
  self->sampler = find_or_start_sampler (device->remote, device->pci_address);
  self->sampler->monitors = g_slist_prepend (self->sampler->monitors, self);
  add_current (self);
  return self;
}

void
fl_sensor_monitor_free (FlSensorMonitor *self)
{
  LOCK ();

  if (self == NULL)
    return;
  self->sampler->monitors = g_slist_remove (self->sampler->monitors, self);
  self->sampler->unused_since_us = g_get_monotonic_time ();
  g_cond_broadcast (&monitor_freed);
  g_free (self);
}

FlSensorReading
fl_sensor_monitor_get_reading (FlSensorMonitor *self)
{
  LOCK ();

  return self != NULL ? get_current (self->sampler) : (FlSensorReading){ 0 };
}

FlSensorSummary
fl_sensor_monitor_get_summary (FlSensorMonitor *self)
{
  LOCK ();

  return self != NULL ? self->summary : (FlSensorSummary){ 0 };
}

void
fl_sensor_monitor_reset (FlSensorMonitor *self)
{
  LOCK ();

  if (self == NULL)
    return;
  self->summary = (FlSensorSummary){ 0 };
  add_current (self);
}

static void
wake_waiters (GCancellable *cancellable, gpointer unused)
{
  LOCK ();

  g_cond_broadcast (&sampled);
}

static FlSensorReading
wait_for_reading (const Sampler *sampler, gint64 deadline_us, GCancellable *cancellable)
{
  LOCK ();

  for (;;) {
    FlSensorReading current = get_current (sampler);
    gboolean gives_up = sampler->is_unreadable || g_get_monotonic_time () >= deadline_us ||
                        g_cancellable_is_cancelled (cancellable);

    if (gives_up || !fl_sensor_reading_is_empty (&current))
      return current;
    g_cond_wait_until (&sampled, &lock, deadline_us);
  }
}

FlSensorReading
fl_sensor_monitor_wait (FlSensorMonitor *self, double timeout_seconds, GCancellable *cancellable)
{
  gint64 deadline_us = g_get_monotonic_time () + (gint64) (timeout_seconds * G_USEC_PER_SEC);
  FlSensorReading reading = { 0 };
  gulong handler = 0;

  if (self == NULL)
    return reading;
  if (cancellable != NULL)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (wake_waiters), NULL, NULL);
  reading = wait_for_reading (self->sampler, deadline_us, cancellable);
  g_cancellable_disconnect (cancellable, handler);
  return reading;
}
