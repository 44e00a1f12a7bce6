#include "fl-host-memory.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

#define BLOCK_BYTES ((gsize) 128 << 10)
#define N_WATCHPOINTS 4

/* Each costs some system calls, and a mistake in a loop shows in its first rounds. */
#define MOST_WATCHPOINTS_IN_ALL 512

struct _FlWatchpoint {
  gconstpointer thread; /* NULL while it is free. */
  int fd;
};

static GMutex lock;
static FlWatchpoint watchpoints[N_WATCHPOINTS];
static atomic_uint n_in_use;
static guint n_made;

/* Its address tells the threads apart. */
static _Thread_local guint hook_depth;

gboolean
fl_host_memory_read (guintptr address, void *bytes, gsize size_bytes)
{
  struct iovec to = { .iov_base = bytes, .iov_len = size_bytes };
  struct iovec from = { .iov_base = (void *) address, .iov_len = size_bytes };

  return process_vm_readv (getpid (), &to, 1, &from, 1, 0) == (gssize) size_bytes;
}

guint64
fl_host_span_hash (FlHostSpan span)
{
  g_autofree guint8 *block = g_malloc (MIN (span.size_bytes, BLOCK_BYTES));
  guint64 hash = 0;

  for (gsize at = 0; at < span.size_bytes; at += BLOCK_BYTES) {
    gsize size_bytes = MIN (span.size_bytes - at, BLOCK_BYTES);

    if (!fl_host_memory_read (span.address + at, block, size_bytes))
      return 0;
    hash = XXH3_64bits_withSeed (block, size_bytes, hash);
  }
  return hash | 1;
}

FlWatchpoint *
fl_watchpoint_new (guintptr address)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  struct perf_event_attr counter = { .type = PERF_TYPE_BREAKPOINT,
                                     .size = sizeof counter,
                                     .bp_type = HW_BREAKPOINT_RW,
                                     .bp_addr = address,
                                     .bp_len = HW_BREAKPOINT_LEN_1,
                                     .disabled = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1 };
  FlWatchpoint *self = watchpoints;

  if (n_in_use == N_WATCHPOINTS || n_made == MOST_WATCHPOINTS_IN_ALL)
    return NULL;
  n_made++;
  while (self->thread != NULL)
    self++;
  self->fd = (int) syscall (SYS_perf_event_open, &counter, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (self->fd < 0)
    return NULL;
  self->thread = &hook_depth;
  n_in_use++;
  return self;
}

gboolean
fl_watchpoint_finish (FlWatchpoint *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  guint64 count = 0;
  gboolean is_known = read (self->fd, &count, sizeof count) == sizeof count;

  close (self->fd);
  self->thread = NULL;
  n_in_use--;
  return is_known && count > 0;
}

static void
switch_own_watchpoints (unsigned long request)
{
  int saved_errno = errno;

  if (n_in_use == 0)
    return;
  g_mutex_lock (&lock);
  for (guint i = 0; i < N_WATCHPOINTS; i++)
    if (watchpoints[i].thread == &hook_depth)
      ioctl (watchpoints[i].fd, request, 0);
  g_mutex_unlock (&lock);
  errno = saved_errno;
}

FlHookScope
fl_hook_scope_enter (void)
{
  if (hook_depth++ == 0)
    switch_own_watchpoints (PERF_EVENT_IOC_DISABLE);
  return 0;
}

void
fl_hook_scope_leave (FlHookScope *scope)
{
  if (--hook_depth == 0)
    switch_own_watchpoints (PERF_EVENT_IOC_ENABLE);
}
