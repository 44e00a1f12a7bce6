#include "fl-watchdog.h"

#include "fl-recorder.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define WATCHED_THREADS 64
#define POLLS_PER_SECOND 20

/* The call that each thread is waiting in. Every blocking call updates it, so that takes no lock
 * and reads no clock. */
static struct {
  _Atomic (const char *) call; /* NULL between calls. */
  atomic_uint serial;
} waits[WATCHED_THREADS];

/* It polls, since waking it would put a lock and a system call into each of the program's blocking
 * calls, and since launches finish while the program makes no call at all. */
static void *
watch (void *data)
{
  FlWatchdogFunc func = data;
  guint serials[WATCHED_THREADS] = { 0 };
  guint polls[WATCHED_THREADS] = { 0 };

  for (;;) {
    guint64 launch;

    g_usleep (G_USEC_PER_SEC / POLLS_PER_SECOND);
    launch = func ();
    for (guint i = 0; i < WATCHED_THREADS; i++) {
      const char *call = waits[i].call;

      polls[i] = call != NULL && waits[i].serial == serials[i] ? polls[i] + 1 : 0;
      serials[i] = waits[i].serial;
      if (polls[i] == FL_STILL_RUNNING_SECONDS * POLLS_PER_SECOND && launch != 0)
        fl_record (FL_RECORD_REMARK, g_variant_new (FL_REMARK_TYPE, FL_REMARK_STILL_RUNNING, launch,
                                                    (guint64) 0, call));
    }
  }
  return NULL;
}

/* The thread must take none of the program's signals. */
void
fl_watchdog_start (FlWatchdogFunc func)
{
  sigset_t all, before;
  pthread_t thread;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  if (pthread_create (&thread, NULL, watch, func) == 0)
    pthread_detach (thread);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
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
