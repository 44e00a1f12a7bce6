/* A launch of a trace as a case. These read the file; any thread may call them, and the caller owns
 * what they return. */
#pragma once

#include "fl-test.h"
#include "fl-trace.h"

/* Fails for a program that has no source. */
FlProgram *fl_trace_read_program (const FlTrace *self, const FlTraceProgram *program,
                                  GError **error);

/* Returns the launch with a buffer for each of its uses, in their order. The buffers are plain
 * bytes or images, and have no contents. Those that the launch changed are outputs. @program may be
 * NULL. */
FlCase *fl_trace_read_outline (const FlTrace *self, const FlTraceLaunch *launch,
                               const FlProgram *program, GError **error);

/* Gives the buffers of such a case their contents, and the outputs their recorded values if there
 * are any. @uses has the index of each buffer's use. */
gboolean fl_trace_read_contents (const FlTrace *self, const FlTraceLaunch *launch,
                                 const guint *uses, FlTest *test, GError **error);

/* The bytes that the launch changed in one of its uses lie from @begin to before @end, counted like
 * the use's own. FALSE if there are none, or they cannot be read. */
gboolean fl_trace_find_changed_bytes (const FlTrace *self, const FlTraceLaunch *launch, guint use,
                                      guint64 *begin, guint64 *end);
