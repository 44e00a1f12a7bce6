/* Turns the records of a trace into its index. This is for fl-trace.c alone. */
#pragma once

#include "fl-trace-index.h"

void fl_trace_records_init (FlTrace *self);
void fl_trace_records_clear (FlTrace *self);

/* Adds nothing, and returns FALSE, if the record makes no sense. */
gboolean fl_trace_records_add (FlTrace *self, guint64 id, FlRecordKind kind, GVariant *record);
