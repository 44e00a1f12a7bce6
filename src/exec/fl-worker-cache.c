#include "fl-worker-cache.h"
#include "fl-host.h"

/* A worker's shared pool only grows, by a block for each new size. */
#define MAX_POOL_BYTES ((gsize) 256 << 20)
#define SPARE_ONE_IN 32
#define CANCELLED_TIMEOUT_SECONDS 1

typedef struct {
  char *key;
  FlWorker *worker;
} Idle;

struct _FlWorkerCache {
  GMutex lock;
  GPtrArray *idle;       /* Idle, the oldest first. */
  FlWorkerCache *parent; /* Or NULL. */
};

static void
idle_free (Idle *self)
{
  g_clear_pointer (&self->worker, fl_worker_free);
  g_free (self->key);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Idle, idle_free)

FlWorkerCache *
fl_worker_cache_new (void)
{
  FlWorkerCache *self = g_atomic_rc_box_new0 (FlWorkerCache);

  g_mutex_init (&self->lock);
  self->idle = g_ptr_array_new_with_free_func ((GDestroyNotify) idle_free);
  return self;
}

FlWorkerCache *
fl_worker_cache_new_child (FlWorkerCache *parent)
{
  FlWorkerCache *self = fl_worker_cache_new ();

  self->parent = parent != NULL ? fl_worker_cache_ref (parent) : NULL;
  return self;
}

FlWorkerCache *
fl_worker_cache_get_lasting (void)
{
  static FlWorkerCache *lasting;

  if (g_once_init_enter (&lasting))
    g_once_init_leave (&lasting, fl_worker_cache_new ());
  return lasting;
}

FlWorkerCache *
fl_worker_cache_ref (FlWorkerCache *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlWorkerCache *self = data;

  g_ptr_array_unref (self->idle);
  g_clear_pointer (&self->parent, fl_worker_cache_unref);
  g_mutex_clear (&self->lock);
}

void
fl_worker_cache_unref (FlWorkerCache *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
fl_worker_cache_end_idle (FlWorkerCache *self)
{
  g_mutex_lock (&self->lock);
  g_ptr_array_set_size (self->idle, 0);
  g_mutex_unlock (&self->lock);
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

/* All that fl_worker_open() takes from a device. */
static char *
make_key (const FlDeviceInfo *device)
{
  return g_strdup_printf ("%s\n%s\n%u/%u\n%s\n%s", or_empty (device->remote),
                          or_empty (device->icd_library), device->platform_index,
                          device->device_index, device->name, or_empty (device->setting));
}

static Idle *
steal_newest (FlWorkerCache *self, const FlDeviceInfo *device)
{
  g_autofree char *key = make_key (device);
  Idle *found = NULL;

  g_mutex_lock (&self->lock);
  for (guint i = self->idle->len; i-- > 0 && found == NULL;) {
    const Idle *idle = g_ptr_array_index (self->idle, i);

    if (g_str_equal (idle->key, key))
      found = g_ptr_array_steal_index (self->idle, i);
  }
  g_mutex_unlock (&self->lock);
  return found;
}

FlWorker *
fl_worker_cache_take (FlWorkerCache *self, const FlDeviceInfo *device, const FlWaitOptions *wait,
                      GError **error)
{
  g_autoptr (Idle) idle = NULL;
  g_autoptr (GError) cause = NULL;

  if (self == NULL)
    return fl_worker_open (device, wait, error);
  idle = steal_newest (self, device);
  if (idle == NULL && self->parent != NULL)
    return fl_worker_cache_take (self->parent, device, wait, error);
  if (idle == NULL)
    return fl_worker_open (device, wait, error);

  /* If it died while it was idle, the next case must not be blamed for that. */
  if (!fl_worker_reset (idle->worker, wait, &cause)) {
    g_debug ("Replacing an idle worker of “%s”: %s", device->name, cause->message);
    return fl_worker_open (device, wait, error);
  }
  g_debug ("Reusing a worker of “%s”", device->name);
  return g_steal_pointer (&idle->worker);
}

/* A card's driver takes long to start, so its worker is kept if the machine has memory to spare. */
static gsize
get_pool_limit (const FlDeviceInfo *device)
{
  if (device->type != FL_DEVICE_GPU)
    return MAX_POOL_BYTES;
  return MAX (MAX_POOL_BYTES, fl_host_available_bytes () / SPARE_ONE_IN);
}

static gboolean
prepare_to_keep (FlWorker *worker, const FlWaitOptions *wait, GError **error)
{
  if (fl_worker_has_failed (worker))
    return fl_fail (error, FL_ERROR_DRIVER, "it has failed");
  if (fl_pool_get_size (fl_worker_get_pool (worker)) >
      get_pool_limit (fl_worker_get_device (worker)))
    return fl_fail (error, FL_ERROR_MEMORY, "it holds too much shared memory");
  return fl_worker_reset (worker, wait, error);
}

static void
keep (FlWorkerCache *self, Idle *idle)
{
  Idle *oldest = NULL;

  g_mutex_lock (&self->lock);
  g_ptr_array_add (self->idle, idle);
  if (self->idle->len > FL_MAX_IDLE_WORKERS)
    oldest = g_ptr_array_steal_index (self->idle, 0);
  g_mutex_unlock (&self->lock);

  /* Ending a process takes a while, so it is done without the lock. */
  if (oldest != NULL) {
    g_debug ("Ending the worker that has been idle longest");
    idle_free (oldest);
  }
}

void
fl_worker_cache_give_back (FlWorkerCache *self, FlWorker *worker)
{
  const FlDeviceInfo *device = fl_worker_get_device (worker);
  const FlWaitOptions *wait = fl_worker_get_wait (worker);
  FlWaitOptions quietly = { .timeout_seconds = wait->timeout_seconds,
                            .cancellable = wait->cancellable };
  g_autoptr (GError) cause = NULL;
  Idle *idle;

  if (self == NULL) {
    fl_worker_free (worker);
    return;
  }
  /* A run ends by being cancelled, and a worker that was not busy then is still of use. */
  if (g_cancellable_is_cancelled (wait->cancellable))
    quietly = (FlWaitOptions){ .timeout_seconds = CANCELLED_TIMEOUT_SECONDS };
  if (!prepare_to_keep (worker, &quietly, &cause)) {
    g_debug ("Not keeping a worker of “%s”: %s", device->name, cause->message);
    fl_worker_free (worker);
    return;
  }
  fl_worker_set_idle (worker);
  idle = g_new (Idle, 1);
  *idle = (Idle){ .key = make_key (device), .worker = worker };
  keep (self, idle);
}

void
fl_worker_cache_hand_over (FlWorkerCache *self)
{
  g_autofree gpointer *handed = NULL;
  gsize count;

  if (self->parent == NULL)
    return;
  g_mutex_lock (&self->lock);
  handed = g_ptr_array_steal (self->idle, &count);
  g_mutex_unlock (&self->lock);
  for (gsize i = 0; i < count; i++)
    keep (self->parent, handed[i]);
}
