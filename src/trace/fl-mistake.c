#include "fl-mistake.h"

#define MOST_MISTAKES 1000

const char *
fl_mistake_get_id (FlMistakeKind kind)
{
  static const char *const ids[FL_N_MISTAKES] = {
    [FL_MISTAKE_ARGUMENT_SIZE] = "argument-size",
    [FL_MISTAKE_CALL_FAILED] = "call-failed",
    [FL_MISTAKE_ABSURD_SIZE] = "absurd-size",
    [FL_MISTAKE_EARLY_REUSE] = "early-reuse",
    [FL_MISTAKE_EARLY_USE] = "early-use",
    [FL_MISTAKE_MISSING_EVENT] = "missing-event",
    [FL_MISTAKE_MAPPED_IN_USE] = "mapped-in-use",
    [FL_MISTAKE_HOST_POINTER_SHARED] = "host-pointer-shared",
    [FL_MISTAKE_HOST_POINTER_CHANGED] = "host-pointer-changed",
    [FL_MISTAKE_HOST_POINTER_UNMAPPED] = "host-pointer-unmapped",
    [FL_MISTAKE_READ_ONLY_WRITTEN] = "read-only-written",
    [FL_MISTAKE_WRITE_ONLY_READ] = "write-only-read",
    [FL_MISTAKE_UNUSED_DIMENSION] = "unused-dimension",
    [FL_MISTAKE_MISSING_DIMENSION] = "missing-dimension",
    [FL_MISTAKE_ONE_WORK_ITEM] = "one-work-item",
    [FL_MISTAKE_UNWRITTEN_INPUT] = "unwritten-input",
    [FL_MISTAKE_SHORT_READ] = "short-read",
    [FL_MISTAKE_CHANGED_UNSEEN] = "changed-unseen",
  };

  return ids[kind];
}

GArray *
fl_mistakes_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (FlMistake));
}

const FlTraceLaunch *
fl_mistake_get_launch (const FlMistake *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->sides); i++)
    if (self->sides[i].command != NULL && self->sides[i].command->launch != NULL)
      return self->sides[i].command->launch;
  return self->failure != NULL ? self->failure->launch : NULL;
}

const FlTraceKernel *
fl_mistake_get_kernel (const FlMistake *self)
{
  const FlTraceLaunch *launch = fl_mistake_get_launch (self);

  if (launch != NULL)
    return launch->kernel;
  return self->failure != NULL ? self->failure->kernel : NULL;
}

static gboolean
are_alike (FlMistakeSide one, FlMistakeSide other)
{
  if (one.command == NULL || other.command == NULL)
    return one.command == other.command;
  if (one.command->launch == NULL || other.command->launch == NULL)
    return one.command->call == other.command->call;
  if (one.use == NULL || other.use == NULL)
    return one.command->launch->kernel == other.command->launch->kernel;
  /* Where arguments share memory, there are fewer uses, and an index means another argument. */
  return one.command->launch->kernel == other.command->launch->kernel &&
         one.command->n_uses == other.command->n_uses &&
         one.use - one.command->uses == other.use - other.command->uses;
}

static gboolean
failed_alike (const FlTraceFailure *one, const FlTraceFailure *other)
{
  if (one == NULL || other == NULL)
    return one == other;
  return one->call == other->call && one->status == other->status && one->kernel == other->kernel &&
         one->argument == other->argument;
}

void
fl_mistakes_add (GArray *mistakes, FlMistake mistake)
{
  mistake.count = MAX (mistake.count, 1);
  for (guint i = 0; i < mistakes->len; i++) {
    FlMistake *known = fl_mistakes_get (mistakes, i);

    if (known->kind == mistake.kind && known->weight == mistake.weight &&
        known->argument == mistake.argument && failed_alike (known->failure, mistake.failure) &&
        are_alike (known->sides[0], mistake.sides[0]) &&
        are_alike (known->sides[1], mistake.sides[1])) {
      known->count += mistake.count;
      return;
    }
  }
  if (mistakes->len < MOST_MISTAKES)
    g_array_append_val (mistakes, mistake);
}

static int
compare_mistakes (gconstpointer first, gconstpointer second)
{
  const FlMistake *one = first, *other = second;

  if (one->weight != other->weight)
    return (int) one->weight - (int) other->weight;
  return (int) one->kind - (int) other->kind;
}

void
fl_mistakes_sort (GArray *mistakes)
{
  g_array_sort (mistakes, compare_mistakes);
}
