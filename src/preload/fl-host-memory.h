/* Looks at the program's own memory, without changing it or how the program runs. Any thread may
 * call these. */
#pragma once

#include <glib.h>

typedef struct {
  guintptr address;
  gsize size_bytes;
} FlHostSpan;

static inline gboolean
fl_host_spans_overlap (FlHostSpan one, FlHostSpan other)
{
  return one.address < other.address + other.size_bytes &&
         other.address < one.address + one.size_bytes;
}

/* Any address does no harm. FALSE if there is nothing there, or the system does not allow it. */
gboolean fl_host_memory_read (guintptr address, void *bytes, gsize size_bytes);

/* 0 if it cannot be read. */
guint64 fl_host_span_hash (FlHostSpan span);

/* A hardware breakpoint that counts how often the calling thread touches one byte. */
typedef struct _FlWatchpoint FlWatchpoint;

/* For use within a hook. NULL if the processor has none to spare, or the system forbids them. */
FlWatchpoint *fl_watchpoint_new (guintptr address);

/* Frees it, and returns whether the byte was touched. */
gboolean fl_watchpoint_finish (FlWatchpoint *self);

/* A driver may move data on the thread that calls it, so nothing is counted within a hook. Each
 * hook that can make the driver work begins with FL_ENTER_HOOK. */
typedef int FlHookScope;
FlHookScope fl_hook_scope_enter (void);
void fl_hook_scope_leave (FlHookScope *scope);
#define FL_ENTER_HOOK                                                                              \
  __attribute__ ((cleanup (fl_hook_scope_leave), unused)) FlHookScope scope = fl_hook_scope_enter ()
