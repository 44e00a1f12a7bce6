/* Reads single records and contents of a trace, which may hold anything. Any thread may call these,
 * and the caller owns what they return. */
#pragma once

#include "fl-error.h"
#include "fl-trace-format.h"

typedef struct {
  int fd;
  char *path;
} FlTraceFile;

/* Checks the first line. Close @self either way. */
gboolean fl_trace_file_open (FlTraceFile *self, const char *path, GError **error);
void fl_trace_file_close (FlTraceFile *self);

guint64 fl_trace_file_get_size (const FlTraceFile *self);

/* FALSE if there is nothing at @id that could be one. */
gboolean fl_trace_file_read_header (const FlTraceFile *self, guint64 id, FlRecordHeader *header);

/* Of any kind but a chunk. It has the type of its kind, but its values must still be checked. */
GVariant *fl_trace_file_read_record (const FlTraceFile *self, guint64 id, FlRecordKind kind,
                                     GError **error);

/* @contents has FL_CONTENTS_TYPE, and must be of @size_bytes. */
GBytes *fl_trace_file_read_contents (const FlTraceFile *self, GVariant *contents,
                                     guint64 size_bytes, GError **error);

/* Says that the record at @id is damaged, and returns FALSE. */
gboolean fl_trace_file_fail (const FlTraceFile *self, guint64 id, GError **error);
