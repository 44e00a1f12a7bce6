/* All that a program did with OpenCL, read from a file. Opening a trace runs nothing, and reads no
 * contents. Threads may share one, unless it is still being read with fl_trace_read_more(). */
#pragma once

#include "fl-trace-index.h"

/* By its name, or else by its first bytes. */
gboolean fl_path_is_trace (const char *path);

/* A trace that is cut short or damaged opens up to its last whole record. This blocks. */
FlTrace *fl_trace_open (const char *path, GError **error);
FlTrace *fl_trace_ref (FlTrace *self);
void fl_trace_unref (FlTrace *self);

/* Takes in what has been appended since. */
void fl_trace_read_more (FlTrace *self);

/* @index counts from 1. */
static inline const FlTraceLaunch *
fl_trace_launch (const FlTrace *self, guint index)
{
  return g_ptr_array_index (self->launches, index - 1);
}

/* Whether the program was refused a binary, and had no source to build instead. */
gboolean fl_trace_lacked_binary (const FlTrace *self);

/* The last command before @launch that changed what it uses as @use; NULL if there is none. A copy
 * of what a launch wrote counts as that launch. */
const FlTraceCommand *fl_trace_find_writer (const FlTrace *self, const FlTraceLaunch *launch,
                                            const FlTraceUse *use);

/* Whether the memory that @launch uses as @use had nothing put in it before. */
gboolean fl_trace_use_is_unwritten (const FlTrace *self, const FlTraceLaunch *launch,
                                    const FlTraceUse *use);

/* Of those @launches that have their inputs and a source, the first in each shape, and at most
 * @most_shapes for each kernel. The caller owns the array. */
GPtrArray *fl_trace_sample_launches (GPtrArray *launches, guint most_shapes);

/* Whether something else may have changed its memory between the recording of its inputs and that
 * of its outputs. */
gboolean fl_trace_launch_is_disturbed (const FlTrace *self, const FlTraceLaunch *launch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTrace, fl_trace_unref)
