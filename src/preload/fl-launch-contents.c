#include "fl-launch-contents.h"

#include "fl-case.h"
#include "fl-host-transfers.h"
#include "fl-queued-reads.h"
#include "fl-watchdog.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define LONGEST_WAIT_US G_USEC_PER_SEC
#define LONGEST_SPIN_US 500
#define LONGEST_COLLECTION_SECONDS 60
#define POLL_US 100

/* Past the first two, the program waits even where that could hide a mistake of its own. Past the
 * others, launches are left out. */
#define USUAL_BACKLOG 256
#define USUAL_BACKLOG_BYTES ((guint64) 256 << 20)
#define LONGEST_BACKLOG 16384
#define LONGEST_BACKLOG_BYTES (2 * FL_MAX_CASE_BYTES)

struct _FlLaunchContents {
  guint64 id;
  FlQueuedCommand *launch;
  guint64 size_bytes;
  FlQueuedReads inputs;
  FlQueuedReads outputs;
  cl_event kernel_event;
  gboolean has_recorded_inputs;
  gboolean is_omitted;
};

/* Its holder alone takes from the backlog. A GMutex cannot be waited for with a deadline. */
static pthread_mutex_t collecting = PTHREAD_MUTEX_INITIALIZER;
static GQueue backlog = G_QUEUE_INIT; /* Needs the recorder's lock, like the next. */
static guint64 backlog_bytes;
static atomic_uint_fast64_t stalled_launch; /* Its inputs were waited for in vain; or 0. */
static atomic_uint_fast64_t last_launch;
static atomic_bool has_exited;
static pid_t own_process;
static _Thread_local int callback_depth;

void
fl_launch_contents_count_callback (int change)
{
  callback_depth += change;
}

static void
omit (FlLaunchContents *self, FlOmission omission)
{
  if (!self->is_omitted)
    fl_record_remark (FL_REMARK_OMITTED, self->id, omission);
  self->is_omitted = TRUE;
}

/* Returns the floating contents, or NULL once the launch is omitted. */
static GVariant *
record_reads (FlLaunchContents *self, const FlQueuedReads *reads, cl_int status)
{
  GVariant *contents = NULL;

  if (status != CL_COMPLETE || !reads->is_whole)
    omit (self, FL_OMISSION_UNREADABLE);
  if (!self->is_omitted)
    contents = fl_queued_reads_record (reads);
  if (contents == NULL)
    omit (self, FL_OMISSION_NO_ROOM);
  return contents;
}

/* Returns whether they have arrived. */
static gboolean
collect_inputs (FlLaunchContents *self)
{
  GVariant *contents;
  cl_int status;

  if (self->has_recorded_inputs)
    return TRUE;
  status = fl_queued_reads_get_status (&self->inputs);
  if (status > CL_COMPLETE)
    return FALSE;
  contents = record_reads (self, &self->inputs, status);
  if (contents != NULL)
    fl_record (FL_RECORD_INPUTS, g_variant_new ("(t*)", self->id, contents));
  fl_queued_reads_clear (&self->inputs);
  self->has_recorded_inputs = TRUE;
  return TRUE;
}

static guint64
measure_nanoseconds (cl_event event)
{
  cl_ulong start = 0, end = 0;

  FL_REAL (clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  FL_REAL (clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  return start > 0 && end > start ? end - start : 0;
}

static gboolean
collect_outputs (FlLaunchContents *self)
{
  cl_int kernel_status, status;
  GVariant *contents;

  if (self->kernel_event == NULL)
    return TRUE;
  status = fl_queued_reads_get_status (&self->outputs);
  kernel_status = status > CL_COMPLETE ? status : fl_event_ask_status (self->kernel_event);
  if (kernel_status > CL_COMPLETE)
    return FALSE;

  /* Some drivers tell of a kernel's fault only in the command after it. */
  if (kernel_status < CL_COMPLETE || status < CL_COMPLETE) {
    if (!self->is_omitted)
      fl_record_remark (FL_REMARK_FAILED, self->id,
                        -(gint64) (kernel_status < CL_COMPLETE ? kernel_status : status));
    return TRUE;
  }
  contents = record_reads (self, &self->outputs, status);
  if (contents != NULL)
    fl_record (FL_RECORD_OUTPUTS, g_variant_new ("(t*t)", self->id, contents,
                                                 measure_nanoseconds (self->kernel_event)));
  return TRUE;
}

static GList *
get_next (GList *link_or_null)
{
  FL_LOCK_RECORDER;

  return link_or_null != NULL ? link_or_null->next : backlog.head;
}

static void
remove_from_backlog (GList *link)
{
  FlLaunchContents *self = link->data;

  g_mutex_lock (&fl_recorder_lock);
  g_queue_delete_link (&backlog, link);
  backlog_bytes -= self->size_bytes;
  g_mutex_unlock (&fl_recorder_lock);

  if (stalled_launch == self->id)
    stalled_launch = 0;
  fl_queued_reads_clear (&self->outputs);
  if (self->kernel_event != NULL)
    FL_REAL (clReleaseEvent, self->kernel_event);
  fl_queued_command_unref (self->launch);
  g_free (self);
}

/* Needs the lock for collecting. Returns the oldest launch that is left, or 0. */
static guint64
collect_backlog (void)
{
  const FlQueue *busy_queue = NULL;
  GList *link = get_next (NULL);
  guint64 oldest = 0;

  while (link != NULL && !has_exited) {
    FlLaunchContents *self = link->data;
    const FlQueue *queue = self->launch->queue;
    GList *next = get_next (link);
    gboolean is_behind_unfinished = busy_queue != NULL && queue == busy_queue;

    if (!is_behind_unfinished && collect_inputs (self) && collect_outputs (self)) {
      remove_from_backlog (link);
    } else {
      if (!is_behind_unfinished)
        busy_queue = queue->is_out_of_order ? NULL : queue;
      oldest = oldest != 0 ? oldest : self->id;
    }
    link = next;
  }
  return oldest;
}

/* The wait has a deadline, since the lock's holder calls the driver, which may be waiting for this
 * very thread. */
static gboolean
begin_collecting (void)
{
  struct timespec deadline;

  clock_gettime (CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += LONGEST_COLLECTION_SECONDS;
  return pthread_mutex_clocklock (&collecting, CLOCK_MONOTONIC, &deadline) == 0;
}

void
fl_launch_contents_collect (void)
{
  if (callback_depth > 0 || get_next (NULL) == NULL || !begin_collecting ())
    return;
  collect_backlog ();
  pthread_mutex_unlock (&collecting);
}

static guint64
collect_meanwhile (void)
{
  guint64 oldest = 0;

  if (pthread_mutex_trylock (&collecting) == 0) {
    oldest = collect_backlog ();
    pthread_mutex_unlock (&collecting);
  }
  return oldest != 0 ? oldest : last_launch;
}

/* It waits for no launch, since the program would not have; and after it the driver is left alone,
 * which is about to be torn down. */
void
fl_launch_contents_finish (void)
{
  gboolean is_collecting;

  if (getpid () != own_process || has_exited)
    return;
  fl_host_transfers_abandon ();
  is_collecting = begin_collecting ();
  if (is_collecting)
    collect_backlog ();
  has_exited = TRUE;
  if (is_collecting)
    pthread_mutex_unlock (&collecting);
  fl_record_exit ();
}

static gpointer
start (gpointer unused)
{
  own_process = getpid ();
  atexit (fl_launch_contents_finish);
  fl_watchdog_start (collect_meanwhile);
  return NULL;
}

void
fl_launch_contents_note_launch (guint64 id)
{
  static GOnce once = G_ONCE_INIT;

  last_launch = id;
  g_once (&once, start, NULL);
}

static guint64
get_size (const FlQueuedCommand *launch)
{
  guint64 size_bytes = 0;

  for (guint i = 0; i < launch->uses->len; i++)
    size_bytes += fl_object_use_get_size (&g_array_index (launch->uses, FlObjectUse, i));
  return size_bytes;
}

static gboolean
backlog_exceeds (guint count, guint64 size_bytes)
{
  FL_LOCK_RECORDER;

  return backlog.length > count || backlog_bytes > size_bytes;
}

FlOmission
fl_launch_contents_find_obstacle (const FlQueuedCommand *launch)
{
  for (guint i = 0; i < launch->uses->len; i++) {
    guint64 size_bytes = fl_object_use_get_size (&g_array_index (launch->uses, FlObjectUse, i));

    if (size_bytes > FL_MAX_BUFFER_BYTES || get_size (launch) > FL_MAX_CASE_BYTES)
      return FL_OMISSION_TOO_LARGE;
    if (!fl_trace_writer_may_have_room (fl_recorder_get_writer (), size_bytes))
      return FL_OMISSION_NO_ROOM;
  }
  return backlog_exceeds (LONGEST_BACKLOG, LONGEST_BACKLOG_BYTES) ? FL_OMISSION_BACKLOG
                                                                  : FL_OMISSION_NONE;
}

static gboolean
may_wait (FlQueuedCommand *launch)
{
  gboolean could_hide_mistake =
      fl_host_transfers_are_pending () || fl_queued_command_may_race (launch);
  if (callback_depth > 0 || launch->is_gated || stalled_launch != 0)
    return FALSE;
  return !could_hide_mistake || backlog_exceeds (USUAL_BACKLOG, USUAL_BACKLOG_BYTES);
}

/* It polls. A blocking call has no deadline, and the program may hold a lock that the work before
 * this launch is waiting for. An event's callback would queue up behind the program's own, which
 * may be waiting for that lock too. */
static gboolean
wait_for_inputs (const FlLaunchContents *self)
{
  gint64 start_us = g_get_monotonic_time ();

  FL_REAL (clFlush, self->launch->queue->handle);
  while (fl_queued_reads_get_status (&self->inputs) > CL_COMPLETE) {
    gint64 waited_us = g_get_monotonic_time () - start_us;

    if (waited_us > LONGEST_WAIT_US)
      return FALSE;
    if (waited_us < LONGEST_SPIN_US)
      sched_yield ();
    else
      g_usleep (MAX (POLL_US, waited_us / 16));
  }
  return TRUE;
}

FlLaunchContents *
fl_launch_contents_begin (FlQueuedCommand *launch, cl_uint n_waits, const cl_event *waits)
{
  FlLaunchContents *self = g_new0 (FlLaunchContents, 1);

  self->id = launch->id;
  self->launch = fl_queued_command_ref (launch);
  self->size_bytes = 2 * get_size (launch);
  fl_queued_reads_begin (&self->inputs, launch, n_waits, waits);
  if (may_wait (launch) && !wait_for_inputs (self))
    stalled_launch = self->id;
  if (callback_depth == 0) {
    fl_launch_contents_collect ();
    collect_inputs (self);
  }
  return self;
}

cl_event
fl_launch_contents_get_inputs_event (FlLaunchContents *self)
{
  return self->inputs.last;
}

cl_event
fl_launch_contents_end (FlLaunchContents *self, cl_event kernel_event)
{
  cl_event last;

  self->kernel_event = kernel_event;
  if (kernel_event != NULL)
    FL_REAL (clRetainEvent, kernel_event);
  if (kernel_event != NULL && !self->is_omitted)
    fl_queued_reads_begin (&self->outputs, self->launch, 1, &kernel_event);
  last = self->outputs.last;
  if (last != NULL)
    FL_REAL (clRetainEvent, last);

  g_mutex_lock (&fl_recorder_lock);
  g_queue_push_tail (&backlog, self);
  backlog_bytes += self->size_bytes;
  g_mutex_unlock (&fl_recorder_lock);
  return last;
}
