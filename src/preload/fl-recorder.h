/* The process's trace, and the lock of all that the capture library knows. Any thread may call
 * these. */
#pragma once

#include "fl-capture-settings.h"
#include "fl-dispatch.h"
#include "fl-trace-writer.h"

/* FALSE if the process is not being captured. It may be called again. */
gboolean fl_recorder_open (void);

FlTraceWriter *fl_recorder_get_writer (void);
guint64 fl_recorder_get_process (void);

/* The driver is never called with this held, since its own threads come here from callbacks. */
extern GMutex fl_recorder_lock;
#define FL_LOCK_RECORDER                                                                           \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&fl_recorder_lock)

/* Returns the id, or 0 if the trace is full. */
guint64 fl_record (FlRecordKind kind, GVariant *floating);
void fl_record_remark (FlRemarkKind kind, guint64 subject, guint64 number);

/* Records a call's first failure with that status, and returns the status. */
cl_int fl_record_status (const char *call, cl_int status);

/* Counts a launch that a full trace cannot even name. */
void fl_recorder_count_unnamed (void);
void fl_record_exit (void);
