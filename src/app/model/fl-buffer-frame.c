#include "fl-buffer-frame.h"

#include "fl-case-workload.h"

/* It only tells such frames apart; they have no details. */
static const FlDetailsType uncompared_type = { 0 };

/* The simulation's case has no other buffer, so that none is offered for display. */
static FlFrame *
begin_frame (const FlCase *work, guint index, FlDeviceInfo *device)
{
  g_autoptr (FlCase) alone = fl_case_new ("");
  g_autoptr (FlSimulation) simulation = NULL;
  FlBuffer *buffer = fl_buffer_copy (fl_case_buffer (work, index));
  FlFrame *frame;

  buffer->use = FL_USE_OUTPUT;
  g_ptr_array_add (alone->buffers, buffer);
  alone->title = g_strdup_printf ("%s: %s", work->title, buffer->name);
  simulation = fl_case_simulation_new (&fl_case_workload, alone, NULL);
  frame = fl_frame_new (simulation, device);
  frame->work = fl_case_ref ((FlCase *) work);
  frame->number = 1;
  return frame;
}

FlFrame *
fl_buffer_frame_new (const FlCase *work, guint buffer, GBytes *values, FlDeviceInfo *device)
{
  FlFrame *frame = begin_frame (work, buffer, device);
  FlCheck check = { .buffer = buffer,
                    .shown = TRUE,
                    .diff = { .buffer = fl_case_buffer (work, buffer),
                              .actual = g_bytes_ref (values),
                              .expected = g_bytes_ref (values) } };

  fl_frame_add_check (frame, &check);
  frame->cells_checked = 0;
  frame->details_type = &uncompared_type;
  return frame;
}

static const FlCheck *
find_check (const FlFrame *frame, guint buffer)
{
  for (guint i = 0; i < frame->checks->len; i++)
    if (fl_frame_check (frame, i)->buffer == buffer &&
        fl_frame_check (frame, i)->guard == FL_GUARD_NONE)
      return fl_frame_check (frame, i);
  return NULL;
}

FlFrame *
fl_buffer_frame_new_compared (const FlFrame *compared, guint buffer)
{
  const FlCheck *found = find_check (compared, buffer);
  FlFrame *frame;
  FlCheck check;

  if (found == NULL)
    return NULL;
  frame = begin_frame (compared->work, buffer, compared->device);
  check = *found;
  check.shown = TRUE;
  check.is_input = FALSE;
  fl_bytes_ref (check.diff.actual);
  fl_bytes_ref (check.diff.expected);
  fl_bytes_ref (check.diff.permitted[0]);
  fl_bytes_ref (check.diff.permitted[1]);
  fl_bytes_ref (check.diff.grades);
  fl_frame_add_check (frame, &check);
  fl_frame_set_report (frame, compared->report);
  frame->cells_slight = fl_frame_count_slight (frame);
  frame->basis = compared->basis;
  fl_frame_total_alone (frame);
  return frame;
}

guint
fl_frame_find_worst_buffer (const FlFrame *compared)
{
  for (guint i = 0; i < compared->checks->len; i++)
    if (fl_frame_check (compared, i)->diff.cells_wrong > 0)
      return fl_frame_check (compared, i)->buffer;
  return fl_frame_get_main_check (compared)->buffer;
}

gboolean
fl_frame_is_compared (const FlFrame *frame)
{
  return frame->details_type != &uncompared_type;
}
