/* A mistake of the host program, as its trace shows it. It is a plain value that points into the
 * trace; fl-mistake-words.h words it. */
#pragma once

#include "fl-signature.h"
#include "fl-trace.h"

/* Causes come before what may be their side effects. */
typedef enum {
  FL_MISTAKE_ARGUMENT_SIZE,
  FL_MISTAKE_CALL_FAILED,
  FL_MISTAKE_ABSURD_SIZE,
  FL_MISTAKE_EARLY_REUSE,
  FL_MISTAKE_EARLY_USE,
  FL_MISTAKE_MISSING_EVENT,
  FL_MISTAKE_MAPPED_IN_USE,
  FL_MISTAKE_HOST_POINTER_SHARED,
  FL_MISTAKE_HOST_POINTER_CHANGED,
  FL_MISTAKE_HOST_POINTER_UNMAPPED,
  FL_MISTAKE_READ_ONLY_WRITTEN,
  FL_MISTAKE_WRITE_ONLY_READ,
  FL_MISTAKE_UNUSED_DIMENSION,
  FL_MISTAKE_MISSING_DIMENSION,
  FL_MISTAKE_ONE_WORK_ITEM,
  FL_MISTAKE_UNWRITTEN_INPUT,
  FL_MISTAKE_SHORT_READ,
  FL_MISTAKE_CHANGED_UNSEEN,
  FL_N_MISTAKES,
} FlMistakeKind;

typedef enum {
  FL_MISTAKE_COUNTS,
  FL_MISTAKE_IS_FINDING,   /* A correct program may do this too, so it blames nobody. */
  FL_MISTAKE_IS_SUSPECTED, /* It depends on what the kernel does, which is yet to be found out. */
} FlMistakeWeight;

/* One command, and the memory of its that is in question. */
typedef struct {
  const FlTraceCommand *command;
  const FlTraceUse *use;
} FlMistakeSide;

typedef struct {
  FlMistakeKind kind;
  FlMistakeWeight weight;
  guint count; /* How often the same was done. */

  /* Each is NULL or 0 where its kind has none. Of two commands, the second is the earlier. */
  FlMistakeSide sides[2];
  const FlTraceFailure *failure;
  guint64 sizes[2]; /* What was wanted and what was given; or what was written and what was read. */

  /* What the source tells of the argument in question: interned, or NULL. */
  const char *name;
  const char *type_name;
  guint argument;
} FlMistake;

/* For programs to read. */
const char *fl_mistake_get_id (FlMistakeKind kind);

/* An empty array of FlMistake. */
GArray *fl_mistakes_new (void);

/* One of the same kind, weight, kernels and calls is counted, and not listed again. */
void fl_mistakes_add (GArray *mistakes, FlMistake mistake);

/* Those that count come first. */
void fl_mistakes_sort (GArray *mistakes);

/* The launch that it is about, or NULL. */
const FlTraceLaunch *fl_mistake_get_launch (const FlMistake *self);
const FlTraceKernel *fl_mistake_get_kernel (const FlMistake *self);

static inline FlMistake *
fl_mistakes_get (GArray *mistakes, guint index)
{
  return &g_array_index (mistakes, FlMistake, index);
}
