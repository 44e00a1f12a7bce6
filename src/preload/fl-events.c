#include "fl-events.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define WATCHED_THREADS 64
#define POLLS_PER_SECOND 2

static char *events_path;

/* The call that each thread is waiting in. Every blocking call updates it, so that takes no lock
 * and reads no clock. */
static struct {
  _Atomic (const char *) call; /* NULL between calls. */
  atomic_uint serial;
} waits[WATCHED_THREADS];
static _Atomic (const char *) last_kernel;
static atomic_uint_fast64_t last_items;

gboolean
fl_events_open (void)
{
  events_path = g_strdup (g_getenv (FL_CAPTURE_EVENTS));
  if (events_path == NULL || g_getenv (FL_CAPTURE_FOLDER) == NULL || access (events_path, W_OK) < 0)
    return FALSE;
  fl_event_send (FL_EVENT_ATTACHED, "", 0, NULL);
  return TRUE;
}

/* Opened for each line, since a program may close descriptors that it does not know. */
void
fl_event_send (FlEventKind kind, const char *subject, gint64 number, const char *detail)
{
  int saved_errno = errno, fd = open (events_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  g_autofree char *first = g_strescape (subject, NULL),
                  *second = g_strescape (detail != NULL ? detail : "", NULL);
  g_autofree char *line =
      g_strdup_printf ("%d\t%s\t%" G_GINT64_FORMAT "\t%s\n", kind, first, number, second);

  if (fd >= 0) {
    (void) !write (fd, line, strlen (line));
    close (fd);
  }
  errno = saved_errno;
}

int
fl_event_check (const char *call, int status)
{
  static GHashTable *sent;
  static GMutex lock;
  gboolean is_new;

  if (status == 0)
    return status;
  g_mutex_lock (&lock);
  if (sent == NULL)
    sent = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  is_new = g_hash_table_add (sent, g_strdup_printf ("%s %d", call, status));
  g_mutex_unlock (&lock);
  if (is_new)
    fl_event_send (FL_EVENT_CALL_FAILED, call, status, NULL);
  return status;
}

static void *
watch (void *unused)
{
  guint serials[WATCHED_THREADS] = { 0 }, polls[WATCHED_THREADS] = { 0 };

  for (;;) {
    g_usleep (G_USEC_PER_SEC / POLLS_PER_SECOND);
    for (guint i = 0; i < WATCHED_THREADS; i++) {
      const char *call = waits[i].call;

      polls[i] = call != NULL && waits[i].serial == serials[i] ? polls[i] + 1 : 0;
      serials[i] = waits[i].serial;
      if (polls[i] == FL_STILL_RUNNING_SECONDS * POLLS_PER_SECOND)
        fl_event_send (FL_EVENT_STILL_RUNNING, last_kernel, (gint64) MIN (last_items, G_MAXINT64),
                       call);
    }
  }
  return NULL;
}

/* The thread must take none of the program's signals. */
static void
start_watching (void)
{
  sigset_t all, before;
  pthread_t thread;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  if (pthread_create (&thread, NULL, watch, NULL) == 0)
    pthread_detach (thread);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

void
fl_watchdog_note_launch (const char *kernel, guint64 items)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  atomic_store_explicit (&last_kernel, kernel, memory_order_relaxed);
  atomic_store_explicit (&last_items, items, memory_order_relaxed);
  pthread_once (&once, start_watching);
}

static guint
find_slot (void)
{
  static atomic_uint threads;
  static _Thread_local guint slot;

  if (slot == 0)
    slot = ++threads;
  return slot % WATCHED_THREADS;
}

void
fl_watchdog_enter (const char *call)
{
  guint slot = find_slot ();

  atomic_store_explicit (&waits[slot].serial, waits[slot].serial + 1, memory_order_relaxed);
  atomic_store_explicit (&waits[slot].call, call, memory_order_relaxed);
}

void
fl_watchdog_leave (void)
{
  atomic_store_explicit (&waits[find_slot ()].call, NULL, memory_order_relaxed);
}
