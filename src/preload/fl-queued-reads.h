/* Reads of all that a launch uses, queued one behind the other. None of these waits. A set of reads
 * belongs to one thread at a time. */
#pragma once

#include "fl-queued-command.h"

typedef struct {
  GPtrArray *blocks; /* GBytes, one for each read that was queued. */
  cl_event last;     /* The end of them all; NULL if there are none. */
  gboolean is_whole;
} FlQueuedReads;

void fl_queued_reads_begin (FlQueuedReads *self, const FlQueuedCommand *launch, cl_uint n_waits,
                            const cl_event *waits);

/* CL_COMPLETE, an error, or a positive status while they are under way. */
cl_int fl_queued_reads_get_status (const FlQueuedReads *self);

/* Once they are complete: a floating array of FL_CONTENTS_TYPE, or NULL if the trace has no room.
 */
GVariant *fl_queued_reads_record (const FlQueuedReads *self);

/* Not while they are under way. It may be called again. */
void fl_queued_reads_clear (FlQueuedReads *self);

/* Of the contents that are read for @use. */
guint64 fl_object_use_get_size (const FlObjectUse *use);
