#include "fl-launch-mistakes.h"

#include "fl-footprint.h"
#include "fl-trace-case.h"

static void
check_arguments (FlTraceCases *cases, const FlTraceLaunch *recorded, const FlSignature *signature,
                 GArray *mistakes)
{
  g_autoptr (FlCase) work =
      fl_trace_read_outline (fl_trace_cases_get_trace (cases), recorded, NULL, NULL);
  const FlLaunch *launch = work != NULL ? fl_case_launch (work, 0) : NULL;

  for (guint i = 0; launch != NULL && launch->arguments->len == signature->slots->len &&
                    i < launch->arguments->len;
       i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlSlot *slot = fl_signature_slot (signature, i);
    gboolean is_number = slot->kind == FL_SLOT_VALUE && !slot->is_struct && !slot->type.padded &&
                         slot->type.channels > 0;

    if (is_number && argument->kind == FL_ARGUMENT_VALUE &&
        argument->size_bytes != fl_type_size (slot->type))
      fl_mistakes_add (mistakes,
                       (FlMistake){ .kind = FL_MISTAKE_ARGUMENT_SIZE,
                                    .sides[0].command = &recorded->command,
                                    .sizes = { fl_type_size (slot->type), argument->size_bytes },
                                    .name = g_intern_string (slot->name),
                                    .type_name = g_intern_string (slot->type_name),
                                    .argument = i });
  }
}

static gboolean
changes_anything (const FlTraceLaunch *launch)
{
  for (guint i = 0; i < launch->command.n_uses; i++)
    if (fl_trace_use_is_changed (&launch->command.uses[i]))
      return TRUE;
  return FALSE;
}

/* How many bytes of @use the host reads before anything else is done with them. */
static guint64
measure_next_read (const FlTrace *trace, const FlTraceLaunch *launch, const FlTraceUse *use)
{
  for (guint i = 0; i < trace->commands->len; i++) {
    const FlTraceCommand *command = g_ptr_array_index (trace->commands, i);

    for (guint j = 0; command->id > launch->command.id && j < command->n_uses; j++) {
      const FlTraceUse *next = &command->uses[j];
      gboolean is_read = command->kind == FL_COMMAND_READ ||
                         (command->kind == FL_COMMAND_MAP && (next->flags & FL_USE_READS));

      if (fl_trace_uses_overlap (use, next))
        return is_read ? MIN (use->end, next->end) - MAX (use->begin, next->begin) : 0;
    }
  }
  return 0;
}

/* Whether twice the work-items in @dimension would write more of what the host goes on to read. */
static gboolean
leaves_work_undone (FlTraceCases *cases, const FlTraceLaunch *recorded,
                    const FlLaunchCase *launch_case, guint buffer, guint dimension)
{
  guint64 read_bytes =
      measure_next_read (fl_trace_cases_get_trace (cases), recorded, launch_case->uses[buffer]);
  g_autoptr (FlCase) wider = fl_case_copy (launch_case->test->work);
  FlLaunch *launch = fl_case_launch (wider, 0);
  g_auto (FlFootprint) own = { 0 };
  g_auto (FlFootprint) more = { 0 };

  if (read_bytes == 0 || !fl_footprint_measure (cases, recorded, wider, buffer, NULL, &own) ||
      own.n_written > read_bytes / 2)
    return FALSE;
  for (; launch->dimensions <= dimension; launch->dimensions++) {
    launch->global_size[launch->dimensions] = 1;
    launch->local_size[launch->dimensions] = launch->local_size[0] > 0 ? 1 : 0;
  }
  launch->global_size[dimension] *= 2;
  return fl_footprint_measure (cases, recorded, wider, buffer, NULL, &more) &&
         more.n_written > own.n_written;
}

/* One work-item may well be meant to change one element of what is there already. */
static void
check_too_few (FlTraceCases *cases, const FlTraceLaunch *launch, FlMistake mistake,
               GArray *mistakes)
{
  g_auto (FlLaunchCase) launch_case = { 0 };

  if (!fl_trace_cases_read (cases, launch, &launch_case, NULL))
    return;
  for (guint i = 0; i < launch_case.test->work->buffers->len; i++) {
    gboolean is_fresh =
        fl_trace_use_is_unwritten (fl_trace_cases_get_trace (cases), launch, launch_case.uses[i]);

    if (fl_case_buffer (launch_case.test->work, i)->use != FL_USE_OUTPUT ||
        !leaves_work_undone (cases, launch, &launch_case, i, mistake.argument))
      continue;
    if (mistake.kind == FL_MISTAKE_ONE_WORK_ITEM && !is_fresh)
      mistake.weight = FL_MISTAKE_IS_FINDING;
    fl_mistakes_add (mistakes, mistake);
    return;
  }
}

static void
check_shape (FlTraceCases *cases, const FlTraceLaunch *launch, guint asked, GArray *mistakes)
{
  FlMistake mistake = { .sides[0].command = &launch->command };
  gboolean is_single = !g_str_equal (launch->command.call, "clEnqueueTask");

  for (guint i = 0; i < launch->dimensions; i++) {
    is_single &= launch->global_size[i] == 1;
    if (launch->global_size[i] > 1 && !(asked & 1u << i) && changes_anything (launch)) {
      mistake.kind = FL_MISTAKE_UNUSED_DIMENSION;
      mistake.argument = i;
      fl_mistakes_add (mistakes, mistake);
      return;
    }
  }
  if (asked == 0 || (!is_single && asked >> launch->dimensions == 0))
    return;
  mistake.kind = is_single ? FL_MISTAKE_ONE_WORK_ITEM : FL_MISTAKE_MISSING_DIMENSION;
  mistake.argument = g_bit_nth_lsf (asked, is_single ? -1 : (int) launch->dimensions - 1);
  check_too_few (cases, launch, mistake, mistakes);
}

void
fl_trace_cases_find_launch_mistakes (FlTraceCases *cases, const FlTraceLaunch *launch,
                                     GArray *mistakes)
{
  const FlSignature *signature =
      fl_trace_cases_get_signature (cases, launch->kernel, launch->device);

  if (signature == NULL)
    return;
  check_arguments (cases, launch, signature, mistakes);
  if (signature->hints.is_known_by_ids)
    check_shape (cases, launch, signature->hints.asked_dimensions, mistakes);
}
