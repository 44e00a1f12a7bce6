#include "fl-buffer-frame.h"

#include "fl-freeze.h"

static const FlWorkloadFuncs no_funcs = { 0 };

/* It never runs. Without a painter of its own, its picture is that of a buffer. */
static const FlWorkload buffer_workload = {
  .id = "case",
  .funcs = &no_funcs,
  .takes_draft = TRUE,
  .instance_size = sizeof (FlSimulation),
};

/* The details of the first two are the whole frame. */
static const FlDetailsType after_type = { .copy = (GBoxedCopyFunc) fl_frame_ref,
                                          .free = (GDestroyNotify) fl_frame_unref };
static const FlDetailsType before_type = { .copy = (GBoxedCopyFunc) fl_frame_ref,
                                           .free = (GDestroyNotify) fl_frame_unref };
static const FlDetailsType recorded_type = { 0 };

/* Its case has only that buffer, if any. */
static FlSimulation *
make_simulation (const FlCase *work, const FlBuffer *buffer)
{
  g_autoptr (FlCase) alone = fl_case_new ("");
  FlSimulation *self =
      fl_simulation_new_for_case (&(FlConfig){ .workload = &buffer_workload }, alone);
  FlSize grid;

  self->settings = fl_case_get_name (work);
  if (buffer == NULL)
    return self;
  g_ptr_array_add (alone->buffers, fl_buffer_copy (buffer));
  fl_buffer_set_contents (fl_case_buffer (alone, 0), NULL);
  grid = fl_simulation_get_grid (self, buffer);
  self->picture_width = grid.width;
  self->picture_height = grid.height;
  return self;
}

static gboolean
continues (const FlFrame *earlier, const FlFrame *whole, const FlBuffer *buffer,
           const FlDetailsType *type)
{
  return earlier != NULL && earlier->details_type == type &&
         fl_frame_get_whole (earlier)->simulation == whole->simulation &&
         g_str_equal (fl_frame_check (earlier, 0)->diff.buffer->role, buffer->role);
}

static FlFrame *
make_frame (FlFrame *whole, FlCheck check, const FlDetailsType *type, const FlFrame *earlier)
{
  const FlBuffer *buffer = check.diff.buffer;
  FlFrame *self = fl_frame_copy (whole);

  fl_simulation_unref (self->simulation);
  if (continues (earlier, whole, buffer, type))
    self->simulation = fl_simulation_ref (earlier->simulation);
  else
    self->simulation = make_simulation (whole->work, buffer);

  check.shown = TRUE;
  check.diff = fl_diff_copy (&check.diff);
  g_array_set_size (self->checks, 0);
  g_array_append_val (self->checks, check);
  self->shown_step = check.step;
  self->cells_wrong = check.diff.cells_wrong;
  self->cells_rounding = check.diff.cells_rounding;

  /* Those marks are by pixel of the whole frame's picture. */
  g_clear_pointer (&self->ever_wrong, g_bytes_unref);
  if (self->details != NULL)
    self->details_type->free (g_steal_pointer (&self->details));
  fl_frame_set_details (self, type, fl_frame_ref (whole));
  return self;
}

FlFrame *
fl_buffer_frame_new_after (FlFrame *whole, const FlCheck *check, const FlFrame *earlier)
{
  return make_frame (whole, *check, &after_type, earlier);
}

/* Returns: (transfer full) */
static GBytes *
find_contents (const FlFrame *whole, const FlBuffer *buffer, const FlFrame *earlier)
{
  g_autoptr (FlTest) frozen = NULL;
  int index;

  if (!fl_buffer_is_made_on_demand (buffer))
    return g_bytes_ref (buffer->contents);
  if (continues (earlier, whole, buffer, &before_type))
    return g_bytes_ref (fl_frame_check (earlier, 0)->diff.actual);
  frozen = fl_frame_freeze (whole);
  index = fl_case_find_buffer (frozen->work, buffer->name);
  return g_bytes_ref (fl_case_buffer (frozen->work, index)->contents);
}

FlFrame *
fl_buffer_frame_new_before (FlFrame *whole, guint buffer, const FlFrame *earlier)
{
  const FlBuffer *shown = fl_case_buffer (whole->work, buffer);
  g_autoptr (GBytes) contents = find_contents (whole, shown, earlier);
  FlCheck check = {
    .diff = { .buffer = shown, .actual = contents, .expected = contents },
    .buffer = buffer,
    .step = whole->shown_step,
    .is_input = shown->use == FL_USE_INPUT,
  };

  return make_frame (whole, check, &before_type, earlier);
}

gboolean
fl_buffer_frame_needs_making (const FlFrame *whole, guint buffer, const FlFrame *earlier)
{
  const FlBuffer *shown = fl_case_buffer (whole->work, buffer);

  return fl_buffer_is_made_on_demand (shown) && !continues (earlier, whole, shown, &before_type);
}

FlFrame *
fl_recorded_frame_new (const FlTest *test, FlDeviceInfo *device)
{
  const FlCase *work = test->work;
  g_autoptr (FlSimulation) simulation = NULL;
  guint first = 0;
  FlFrame *self;

  while (first < work->buffers->len && test->results[first].recorded == NULL)
    first++;
  simulation =
      make_simulation (work, first < work->buffers->len ? fl_case_buffer (work, first) : NULL);
  self = fl_frame_new (simulation, device);
  self->work = fl_case_ref (test->work);
  self->number = 1;
  self->details_type = &recorded_type;
  for (guint i = first; i < work->buffers->len; i++) {
    GBytes *values = test->results[i].recorded;
    FlCheck check = { .diff.buffer = fl_case_buffer (work, i), .buffer = i, .shown = i == first };

    if (values == NULL)
      continue;
    check.diff.actual = g_bytes_ref (values);
    check.diff.expected = g_bytes_ref (values);
    fl_frame_add_check (self, &check);
  }
  self->cells_checked = 0;
  return self;
}

FlFrame *
fl_frame_get_whole (const FlFrame *frame)
{
  gboolean is_part = frame->details_type == &after_type || frame->details_type == &before_type;

  return is_part ? frame->details : (FlFrame *) frame;
}

gboolean
fl_frame_is_compared (const FlFrame *frame)
{
  return !fl_frame_is_before_launch (frame) &&
         fl_frame_get_whole (frame)->details_type != &recorded_type;
}

gboolean
fl_frame_is_before_launch (const FlFrame *frame)
{
  return frame->details_type == &before_type;
}

const FlCheck *
fl_frame_find_worst_check (const FlFrame *frame)
{
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->diff.cells_wrong > 0 && check->guard == FL_GUARD_NONE)
      return check;
  }
  return fl_frame_get_main_check (frame);
}
