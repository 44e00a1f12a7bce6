/* The programs that one worker process has built, and the numbers by which launches name them.
 *
 * A program outlives its number for a while, so that an equal one need not be built again. The
 * table is part of an FlWorker, and belongs to that one's thread. */
#pragma once

#include "fl-program.h"
#include "fl-request-queue.h"

/* How many programs without a number are kept. */
#define FL_MAX_SPARE_PROGRAMS 8

typedef struct _FlProgramTable FlProgramTable;

/* @queue must outlive the last call but fl_program_table_free(). */
FlProgramTable *fl_program_table_new (FlRequestQueue *queue);
void fl_program_table_free (FlProgramTable *self);

/* Gives @number to a program equal to @program, which is built if there is none. After a failure
 * the number names nothing. */
gboolean fl_program_table_build (FlProgramTable *self, guint number, const FlProgram *program,
                                 GError **error);

/* Takes every number away. */
void fl_program_table_clear_numbers (FlProgramTable *self);

/* What the worker process calls that program; 0, which it refuses, if there is none. */
guint fl_program_table_get_handle (FlProgramTable *self, guint number);

/* The table owns the result, which is NULL if there is no such program. */
const char *fl_program_table_get_log (FlProgramTable *self, guint number);
