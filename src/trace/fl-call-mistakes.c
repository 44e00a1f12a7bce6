#include "fl-call-mistakes.h"

/* Real launches stay below this in one dimension, and far below it in two. */
#define ABSURD_ITEMS 0x1p36
#define ABSURD_ITEMS_IN_A_GRID 0x1p32

/* Values of cl_int. From the last on, a status says that the call itself was wrong. */
enum {
  INVALID_ARG_SIZE = -51,
  INVALID_VALUE = -30,
};

gboolean
fl_trace_launch_is_absurd (const FlTraceLaunch *launch)
{
  double items = 1;

  for (guint i = 0; i < launch->dimensions; i++)
    items *= (double) launch->global_size[i];
  return items >= (launch->dimensions > 1 ? ABSURD_ITEMS_IN_A_GRID : ABSURD_ITEMS);
}

/* Programs try sizes and variants until the driver takes one, and warm up with empty launches. */
static gboolean
is_given_up (const FlTraceLaunch *refused, GHashTable *last_taken)
{
  const FlTraceLaunch *taken = g_hash_table_lookup (last_taken, refused->kernel->name);

  for (guint i = 0; i < refused->dimensions; i++)
    if (refused->global_size[i] == 0)
      return FALSE;
  return taken == NULL || taken->index < refused->index;
}

static gboolean
failure_counts (const FlTraceFailure *failure, GHashTable *last_taken)
{
  if (failure->status > INVALID_VALUE)
    return FALSE;
  if (failure->launch != NULL)
    return is_given_up (failure->launch, last_taken);
  return g_str_equal (failure->call, "clSetKernelArg") ||
         g_str_has_prefix (failure->call, "clEnqueue");
}

static void
find_failures (const FlTrace *trace, GArray *mistakes)
{
  g_autoptr (GHashTable) last_taken = g_hash_table_new (NULL, NULL);

  for (guint i = 1; i <= trace->launches->len; i++) {
    const FlTraceLaunch *launch = fl_trace_launch (trace, i);

    if (launch->refusal == 0)
      g_hash_table_insert (last_taken, (gpointer) launch->kernel->name, (gpointer) launch);
    if (fl_trace_launch_is_absurd (launch))
      fl_mistakes_add (mistakes,
                       (FlMistake){ .kind = FL_MISTAKE_ABSURD_SIZE,
                                    .weight = launch->outputs_id != 0 ? FL_MISTAKE_IS_FINDING
                                                                      : FL_MISTAKE_COUNTS,
                                    .sides[0].command = &launch->command });
  }
  for (guint i = 0; i < trace->failures->len; i++) {
    const FlTraceFailure *failure = g_ptr_array_index (trace->failures, i);
    gboolean is_of_size =
        failure->status == INVALID_ARG_SIZE && failure->kernel != NULL && failure->launch == NULL;

    if (!failure->is_corrected)
      fl_mistakes_add (
          mistakes,
          (FlMistake){ .kind = is_of_size ? FL_MISTAKE_ARGUMENT_SIZE : FL_MISTAKE_CALL_FAILED,
                       .weight = failure_counts (failure, last_taken) ? FL_MISTAKE_COUNTS
                                                                      : FL_MISTAKE_IS_FINDING,
                       .failure = failure,
                       .argument = failure->argument,
                       .sizes[1] = failure->size_bytes });
  }
}

static FlMistakeSide
get_side (const FlTraceCommand *transfer)
{
  return (FlMistakeSide){ .command = transfer,
                          .use = transfer->n_uses > 0 ? transfer->uses : NULL };
}

static void
add_unordered (GArray *mistakes, const FlTraceCommand *later, const FlTraceCommand *earlier)
{
  for (guint i = 0; i < later->n_uses; i++) {
    for (guint j = 0; j < earlier->n_uses; j++) {
      const FlTraceUse *one = &later->uses[i], *other = &earlier->uses[j];
      gboolean has_launch = later->launch != NULL || earlier->launch != NULL;
      gboolean has_gaps = ((one->flags | other->flags) & FL_USE_HAS_GAPS) != 0;

      if (has_gaps || !fl_trace_uses_overlap (one, other) ||
          !((one->flags | other->flags) & FL_USE_WRITES))
        continue;
      fl_mistakes_add (
          mistakes, (FlMistake){ .kind = FL_MISTAKE_MISSING_EVENT,
                                 .weight = has_launch ? FL_MISTAKE_IS_SUSPECTED : FL_MISTAKE_COUNTS,
                                 .sides = { { later, one }, { earlier, other } } });
    }
  }
}

static gboolean
has_awaited_result (const FlTrace *trace)
{
  for (guint i = 0; i < trace->commands->len; i++) {
    const FlTraceCommand *command = g_ptr_array_index (trace->commands, i);

    if ((command->kind == FL_COMMAND_READ || command->kind == FL_COMMAND_MAP) &&
        command->is_awaited)
      return TRUE;
  }
  return FALSE;
}

/* A program that is told to stop may well leave its last read behind, having awaited the others. */
static void
find_remarked (const FlTrace *trace, GArray *mistakes)
{
  gboolean awaits_results = has_awaited_result (trace);

  for (guint i = 0; i < trace->remarks->len; i++) {
    const FlTraceRemark *remark = g_ptr_array_index (trace->remarks, i);
    FlMistake mistake = { .kind = FL_MISTAKE_EARLY_USE };

    if (remark->kind == FL_REMARK_UNORDERED)
      add_unordered (mistakes, remark->command, remark->other);
    if (remark->kind == FL_REMARK_SOURCE_CHANGED)
      mistake.kind = FL_MISTAKE_EARLY_REUSE;
    else if (remark->kind == FL_REMARK_TOUCHED_EARLY)
      mistake.weight = remark->command->is_awaited ? FL_MISTAKE_IS_FINDING : FL_MISTAKE_COUNTS;
    else if (remark->kind == FL_REMARK_NEVER_AWAITED)
      mistake.weight = awaits_results ? FL_MISTAKE_IS_FINDING : FL_MISTAKE_COUNTS;
    else if (remark->kind != FL_REMARK_USED_EARLY)
      continue;
    mistake.sides[0] = get_side (remark->command);
    fl_mistakes_add (mistakes, mistake);
  }
}

void
fl_trace_find_call_mistakes (const FlTrace *trace, GArray *mistakes)
{
  find_failures (trace, mistakes);
  find_remarked (trace, mistakes);
}
