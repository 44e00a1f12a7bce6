#include "fl-explain.h"

#include "fl-dialect.h"
#include "fl-freeze.h"
#include "fl-story-marks.h"
#include "fl-watch-log.h"
#include "fl-watched-device.h"

#include <glib/gi18n.h>

/* Without the optimiser, PoCL builds a watched kernel five times as fast, and runs it six times as
 * slowly. That pays up to so many operations. */
#define FEW_OPERATIONS 1e7

gboolean
fl_cell_can_be_explained (const FlCell *cell, const FlFrame *frame, GError **error)
{
  if (!fl_frame_has_values (frame) || !frame->simulation->config.workload->freezes_whole ||
      frame->work == NULL || frame->work->launches->len == 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("These cells are not the results of a kernel."));
  if (frame->work->refusal != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", frame->work->refusal);
  if (cell->check->guard != FL_GUARD_NONE)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("This cell lies outside the buffer, where no work-item should write."));
  if (cell->check->step != frame->shown_step)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("This cell is of an earlier step than the one that the picture shows."));
  return TRUE;
}

/* A scenario fills its outputs with poison, and its kernels may count on that. */
static void
define_poison (FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (work, i);
    void *contents = buffer->contents == NULL ? fl_buffer_define (buffer) : NULL;

    for (gsize j = 0; contents != NULL && j < fl_buffer_elements (buffer); j++)
      fl_element_store (buffer->element, contents, j, fl_element_poison (buffer->element));
  }
}

FlStorySubject *
fl_explain_frame (FlFrame *frame, const FlExplainOptions *options, GError **error)
{
  FlCheckerOptions checking = fl_checker_options_for (options->devices, &options->wait);
  g_autoptr (FlStorySubject) self = fl_story_subject_new ();
  g_autoptr (FlTest) frozen = fl_frame_freeze (frame);
  g_autoptr (FlDialect) dialect = fl_dialect_new (frozen->work, frame->device, &options->wait);

  if (frame->simulation->config.workload->has_own_reference)
    define_poison (frozen->work);
  self->frame = fl_frame_ref (frame);
  self->work = fl_case_ref (frozen->work);
  self->translated = fl_dialect_apply (dialect, self->work);
  if (frame->report != NULL)
    self->report = fl_check_report_ref (frame->report);
  else
    self->report = fl_check_report_make (self->translated, &checking, error);
  return self->report != NULL ? g_steal_pointer (&self) : NULL;
}

/* Whether no other work-group of the launch can change what the work-item reads. */
static gboolean
groups_are_apart (const FlCheckedLaunch *launch)
{
  gboolean is_read[FL_MAX_BUFFERS] = { FALSE };
  gboolean is_written[FL_MAX_BUFFERS] = { FALSE };

  for (guint i = 0; i < MIN (launch->launch->arguments->len, launch->kernel->objects->len); i++) {
    const FlArgument *argument = fl_launch_argument (launch->launch, i);
    const FlKernelObject *object = fl_rewritten_kernel_object (launch->kernel, i);

    if (!fl_argument_is_buffer (argument) || argument->as_image)
      continue;
    is_read[argument->buffer] |= object->is_read;
    is_written[argument->buffer] |= object->granule_bytes > 0;
    if (is_read[argument->buffer] && is_written[argument->buffer])
      return FALSE;
  }
  return TRUE;
}

static gboolean
has_race_of_groups (const FlCheckReport *report)
{
  for (guint i = 0; i < report->findings->len; i++)
    if (g_array_index (report->findings, FlFinding, i).fault == FL_FAULT_RACE_OF_GROUPS)
      return TRUE;
  return FALSE;
}

static gboolean
can_run_alone (const FlStory *story, const FlCheckedLaunch *launch)
{
  return groups_are_apart (launch) && !has_race_of_groups (story->subject->report);
}

/* Stories that follow from this one are of the same launch or an earlier one. */
static void
choose_build (FlStory *story)
{
  const FlCheckedLaunch *watched = story->target.writer.launch;
  double operations = can_run_alone (story, watched) ? 0 : watched->kernel->facts.operations;

  for (const FlCheckedLaunch *launch = fl_checked_case_launch (story->checked, 0); launch < watched;
       launch++)
    operations += launch->kernel->facts.operations;
  if (operations <= FEW_OPERATIONS)
    fl_case_add_option (story->checked->work, "-DFAULTLINE_BUILDS_QUICKLY -cl-opt-disable");
}

static FlTurn
plan_turn (const FlStory *story)
{
  const FlWorkItem *item = &story->target.writer;
  FlTurn turn = { .watched_launch = item->launch - fl_checked_case_launch (story->checked, 0),
                  .watch = { .flags = FL_WATCH_IS_ON, .item = story->target.writer_number } };

  for (guint axis = 0; axis < 3; axis++) {
    turn.watch.id[axis] = item->id[axis];
    turn.watch.group[axis] = item->group[axis];
  }
  if (can_run_alone (story, item->launch))
    turn.watch.flags |= FL_WATCH_IS_ALONE;
  return turn;
}

typedef struct {
  FlStory *story;
  const FlTurn *turn;
  const FlExplainOptions *options;
} DeviceJob;

/* A recording may be of a device that is somewhere else. */
static const FlDeviceInfo *
find_device (const FlDeviceList *devices, const FlDeviceInfo *wanted)
{
  for (guint i = 0; i < devices->devices->len; i++) {
    const FlDeviceInfo *device = g_ptr_array_index (devices->devices, i);

    if (g_str_equal (device->id, wanted->id) && g_str_equal (device->name, wanted->name))
      return device;
  }
  return NULL;
}

static gpointer
watch_device (gpointer data)
{
  const DeviceJob *job = data;
  const FlDeviceInfo *wanted = job->story->subject->frame->device;
  const FlDeviceInfo *device = find_device (job->options->devices, wanted);

  if (device != NULL)
    fl_story_watch_device (job->story, job->turn, device, &job->options->wait);
  else
    fl_fail (&job->story->device_error, FL_ERROR_NO_DEVICE, _ ("“%s” is not on this machine."),
             wanted->name);
  return NULL;
}

/* Both sides run at once, and each writes to fields of its own. */
static gboolean
watch_both (FlStory *story, const FlExplainOptions *options, GError **error)
{
  FlCheckerOptions checking = fl_checker_options_for (options->devices, &options->wait);
  FlTurn turn = plan_turn (story);
  DeviceJob job = { .story = story, .turn = &turn, .options = options };
  GThread *thread = g_thread_new ("watch", watch_device, &job);
  g_autoptr (FlChecker) checker =
      fl_checker_new_for_turn (story->checked, story->subject->translated, &turn, &checking, error);

  g_thread_join (thread);
  if (checker == NULL || g_cancellable_set_error_if_cancelled (options->wait.cancellable, error))
    return FALSE;
  story->logs[FL_SIDE_CPU] = g_bytes_ref (checker->plain->values[story->checked->watch_log]);
  return TRUE;
}

/* The story has its rewritten case, and its target has a writer. */
static gboolean
tell (FlStory *story, const FlExplainOptions *options, GError **error)
{
  if (!watch_both (story, options, error))
    return FALSE;
  story->root = fl_story_step_new (NULL, NULL, TRUE);
  fl_story_read_log (story, FL_SIDE_CPU);
  if (story->logs[FL_SIDE_DEVICE] != NULL)
    fl_story_read_log (story, FL_SIDE_DEVICE);
  fl_story_mark (story);
  return TRUE;
}

static void
aim_at_cell (FlStory *story, const FlCell *cell)
{
  FlStepPlace *target = &story->target;

  story->is_of_cell = TRUE;
  story->component = cell->channel;
  story->element = fl_cell_get_type (cell);
  story->cell_values[FL_SIDE_CPU] = fl_cell_get_expected (cell);
  story->cell_values[FL_SIDE_DEVICE] = fl_cell_get_actual (cell);
  story->grade = fl_cell_get_grade (cell);
  /* A frozen case may have fewer buffers than its frame. */
  target->buffer = fl_case_find_buffer (story->subject->work, cell->check->diff.buffer->name);
  target->cell = cell->index;
  target->buffer_offset_bytes = fl_cell_get_offset_bytes (cell);
  target->writer_number = fl_check_report_find_writer (
      story->subject->report, target->buffer, target->buffer_offset_bytes, &target->writer_site);
}

FlStory *
fl_explain_cell (FlStorySubject *subject, const FlCell *cell, const FlExplainOptions *options,
                 GError **error)
{
  FlCheckerOptions checking = fl_checker_options_for (options->devices, &options->wait);
  FlClcOptions parsing = fl_checker_options_for_parser (&checking);
  g_autoptr (FlStory) story = fl_story_new (subject);

  aim_at_cell (story, cell);
  if (story->target.writer_site == NULL)
    return g_steal_pointer (&story);
  story->checked = fl_checked_case_new_watched (subject->translated, &parsing, error);
  if (story->checked == NULL)
    return NULL;
  story->target.writer = fl_checked_case_find_item (story->checked, story->target.writer_number);
  choose_build (story);
  return tell (story, options, error) ? g_steal_pointer (&story) : NULL;
}

FlStory *
fl_explain_load (const FlStory *story, const FlStoryStep *load, const FlExplainOptions *options,
                 GError **error)
{
  g_autoptr (FlStory) writers = fl_story_new (story->subject);

  writers->checked = fl_checked_case_ref (story->checked);
  writers->target = load->place;
  return tell (writers, options, error) ? g_steal_pointer (&writers) : NULL;
}
