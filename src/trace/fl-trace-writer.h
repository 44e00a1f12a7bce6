/* Appends to a trace, which other processes may be appending to as well. Any thread may call these.
 * Once a record has not fitted, the trace is full, and takes nothing but closing remarks. */
#pragma once

#include "fl-error.h"
#include "fl-trace-format.h"

typedef struct _FlTraceWriter FlTraceWriter;

/* Makes a trace without records, in place of whatever is at @path. */
gboolean fl_trace_create (const char *path, GError **error);

/* A writer lasts as long as its process, whose threads may record until the very end. */
FlTraceWriter *fl_trace_writer_new (const char *path, guint64 limit_bytes);

/* Consumes a floating @record. Returns its id, or 0 if the trace is full. */
guint64 fl_trace_writer_add (FlTraceWriter *self, FlRecordKind kind, GVariant *record);

/* Makes it full, when something has not fitted that later records cannot do without. */
void fl_trace_writer_stop (FlTraceWriter *self);

/* For a remark that belongs even in a full trace. */
void fl_trace_writer_add_closing (FlTraceWriter *self, GVariant *remark);

/* Returns a floating FL_CONTENTS_TYPE, or NULL if there is no room. Contents leave some room, so
 * that the launches which go without can still be named. */
GVariant *fl_trace_writer_add_contents (FlTraceWriter *self, const void *data, gsize size_bytes);

/* FALSE if contents of that size have not fitted before, so that reading them is a waste. */
gboolean fl_trace_writer_may_have_room (FlTraceWriter *self, guint64 size_bytes);
