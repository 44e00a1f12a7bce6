/* The calls of printf in a source, and the functions through which kernels reach them. */
#pragma once

#include "fl-clc-protocol.h"
#include "fl-clc.h"
#include "fl-type.h"

/* More calls than could be counted without running the kernel. */
#define FL_UNBOUNDED G_MAXUINT

/* Offsets into the source; all 0 if a macro hides them. */
typedef struct {
  guint name_offset;
  guint open_offset;
  guint close_offset;
  guint n_parameters;
} FlDeclaration;

typedef struct {
  guint callee;
  gboolean in_loop;
} FlCallEdge;

typedef struct {
  char *name;
  GArray *declarations; /* FlDeclaration */
  GArray *calls;        /* FlCallEdge */
  gboolean stores;      /* It may itself write to a memory object. */

  guint most_runs; /* In one work-item; 0 if no launched kernel reaches it. */
  gboolean is_called;
  gboolean prints; /* It leads to a call of printf that may be made. */
} FlFunction;

typedef struct {
  FlPrintfKind kind;
  FlType type;
  char *literal;
} FlPrintfArgument;

typedef struct {
  guint number; /* What __COUNTER__ is where the call is expanded. */
  char *file;   /* Empty for the source's own. */
  guint line;
  GArray *arguments; /* FlPrintfArgument; the first is the format. */
  guint most_calls;  /* In one work-item. */
} FlPrintfCall;

/* It owns all its fields. */
typedef struct {
  GArray *functions; /* FlFunction */
  GArray *calls;     /* FlPrintfCall, each with a number of its own. */
  guint last_number; /* What __COUNTER__ is at the end of the source. */
} FlPrintfCalls;

/* Of a program with one source, of which @kernels are launched. Fails if libclang cannot parse all
 * of it, since a call could then be missed. */
FlPrintfCalls *fl_printf_calls_find (const FlProgram *program, const char *const *kernels,
                                     const FlClcOptions *options, GError **error);
void fl_printf_calls_free (FlPrintfCalls *self);

/* NULL if the source does not define it. */
const FlFunction *fl_printf_calls_find_function (const FlPrintfCalls *self, const char *name);

static inline FlFunction *
fl_printf_calls_function (const FlPrintfCalls *self, guint index)
{
  return &g_array_index (self->functions, FlFunction, index);
}

static inline FlPrintfArgument *
fl_printf_call_argument (const FlPrintfCall *self, guint index)
{
  return &g_array_index (self->arguments, FlPrintfArgument, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPrintfCalls, fl_printf_calls_free)
