/* Where a rewritten program stores what it would have printed.
 *
 * Each value of each call has an output buffer, with a column for each work-item and a row for each
 * time that the work-item makes the call. A call with no values stores a 1. A scratch buffer of the
 * same width has a row that counts each call, a row that counts them all, and then rows that list
 * them in the order in which they were made, by their index + 1.
 *
 * The plan is kept as a comment in the first line of the rewritten source, so that it goes wherever
 * the case goes, into a bug report too. */
#pragma once

#include "fl-case.h"
#include "fl-printf-calls.h"

#define FL_PRINTF_PLAN_COMMENT "// faultline-printf "

/* The scratch buffer's name; and for each call its line, its rows, whether filling them all means
 * that there was too little room, and for each argument its FlPrintfKind, literal and buffer. */
#define FL_PRINTF_PLAN_ARGUMENTS_TYPE "a(uays)"
#define FL_PRINTF_PLAN_CALLS_TYPE "a(uub" FL_PRINTF_PLAN_ARGUMENTS_TYPE ")"
#define FL_PRINTF_PLAN_TYPE "(s" FL_PRINTF_PLAN_CALLS_TYPE ")"

typedef struct {
  const FlPrintfCall *call;
  guint rows;
  gboolean may_overflow;

  /* Indices in the case, or -1. */
  int *buffers; /* For each argument. */
  int mark;     /* For a call with no values. */
} FlStoredCall;

typedef struct {
  guint items;        /* Of all the program's launches. */
  GArray *calls;      /* FlStoredCall: those that may be made. */
  guint first_buffer; /* The added ones run from here to the scratch buffer. */
  guint scratch;
} FlPrintfPlan;

/* Adds the buffers to @work, for the launches of that program. The plan points into @calls. */
FlPrintfPlan *fl_printf_plan_new (FlCase *work, guint program, const FlPrintfCalls *calls,
                                  GError **error);
void fl_printf_plan_free (FlPrintfPlan *self);

/* The comment, as one line with its end. */
char *fl_printf_plan_format (const FlPrintfPlan *self, const FlCase *work);

/* The FL_PRINTF_PLAN_TYPE in such a comment, which may be a stranger's; NULL if there is none. */
GVariant *fl_printf_plan_parse (const char *source);

/* Whether the argument at @index is a value: a number, or a string that is not the format. */
gboolean fl_printf_kind_is_value (FlPrintfKind kind, guint index);

gboolean fl_printf_call_has_value (const FlPrintfCall *call);

static inline FlStoredCall *
fl_printf_plan_call (const FlPrintfPlan *self, guint index)
{
  return &g_array_index (self->calls, FlStoredCall, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPrintfPlan, fl_printf_plan_free)
