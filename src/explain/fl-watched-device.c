#include "fl-watched-device.h"

#include "fl-component.h"
#include "fl-rewrite-kernel.h"

#include <glib/gi18n.h>

/* How often the plain kernel must repeat its answer before a change is put down to watching. */
#define PLAIN_RUNS 3

/* The checker does not count planted launches. */
static guint
find_launch (const FlCase *work, guint checked_index)
{
  guint index = 0;

  for (guint seen = 0;; index++)
    if (!fl_case_launch (work, index)->planted && seen++ == checked_index)
      return index;
}

static gboolean
is_program_shared (const FlCase *work, const FlLaunch *launch)
{
  for (guint i = 0; i < work->launches->len; i++)
    if (fl_case_launch (work, i) != launch && fl_case_launch (work, i)->program == launch->program)
      return TRUE;
  return FALSE;
}

/* Takes over @program. One that no launch uses any more would be built for nothing. */
static void
give_program (FlCase *work, FlLaunch *launch, FlProgram *program)
{
  if (is_program_shared (work, launch))
    launch->program = work->programs->len;
  else
    g_ptr_array_remove_index (work->programs, launch->program);
  g_ptr_array_insert (work->programs, (int) launch->program, program);
}

/* Its last buffer is the log. */
static FlCase *
make_watched_case (const FlStorySubject *subject, const FlTurn *turn, const FlWaitOptions *wait,
                   GError **error)
{
  FlClcOptions parsing = { .timeout_seconds = wait->timeout_seconds,
                           .cancellable = wait->cancellable };
  guint index = find_launch (subject->work, turn->watched_launch);
  const FlLaunch *original = fl_case_launch (subject->translated, index);
  g_autoptr (FlRewrittenKernel) kernel =
      fl_rewrite_kernel (subject->translated, original, 0, FL_WATCHING_PLAIN, &parsing, error);
  FlWatchSettings settings = turn->watch;
  FlLaunch *launch;
  FlBuffer *log;
  FlCase *work;

  if (kernel == NULL)
    return NULL;
  work = fl_case_copy (subject->work);
  launch = fl_case_launch (work, index);
  give_program (work, launch, fl_watched_program_write (subject->work, original, kernel));
  for (guint i = 0; i < work->buffers->len; i++)
    fl_case_buffer (work, i)->is_unread = fl_case_buffer (work, i)->use == FL_USE_INPUT;

  log = fl_case_add_buffer (work, "faultline-watch", FL_ELEMENT_UINT, 1, FL_WATCH_LOG_WORDS, 1);
  log->use = FL_USE_SCRATCH;
  fl_buffer_define (log);
  settings.flags = FL_WATCH_IS_ON;
  fl_launch_add_output (launch, work->buffers->len - 1);
  fl_launch_add_value (launch, &settings, sizeof settings);
  return work;
}

static guint64
read_cell (const FlStory *story, const FlReadback *readback)
{
  const FlBuffer *buffer = fl_case_buffer (story->subject->work, story->target.buffer);
  gsize index = story->target.cell * fl_buffer_count_components (buffer) + story->component;

  return fl_buffer_load_value (buffer, fl_block_data (readback->values[story->target.buffer]),
                               index);
}

static gboolean
repeats_answer (const FlStory *story, const FlDeviceInfo *device, const FlWaitOptions *wait)
{
  const FlCase *work = story->subject->work;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlExecutor) executor =
      fl_executor_new (device, work, FL_EXECUTOR_SUSPECT, wait, &error);

  for (guint i = 0; i < PLAIN_RUNS; i++) {
    g_autoptr (FlReadback) readback =
        executor != NULL ? fl_executor_run (executor, work, &error) : NULL;

    if (readback == NULL) {
      g_debug ("The plain kernel could not be repeated: %s", error->message);
      return FALSE;
    }
    if (read_cell (story, readback) != story->cell_values[FL_SIDE_DEVICE])
      return FALSE;
  }
  return TRUE;
}

/* A run's own check has weighed the findings, and some blame nobody. */
static gboolean
has_fault (const FlStorySubject *subject)
{
  if (subject->frame->kernel_check != NULL)
    return subject->frame->kernel_check->summary.state >= FL_KERNEL_GUESSED;
  return subject->report->findings->len > 0;
}

static FlReadback *
run (const FlCase *work, const FlDeviceInfo *device, const FlWaitOptions *wait, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FlExecutor) executor =
      fl_executor_new (device, work, FL_EXECUTOR_SUSPECT, wait, &cause);

  if (executor != NULL)
    return fl_executor_run (executor, work, error);
  if (!g_error_matches (cause, FL_ERROR, FL_ERROR_INPUT)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return NULL;
  }
  /* The log is of text that the user has never seen. */
  g_debug ("The watched kernel does not build: %s", cause->message);
  fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The device cannot build the kernel for watching."));
  return NULL;
}

void
fl_story_watch_device (FlStory *story, const FlTurn *turn, const FlDeviceInfo *device,
                       const FlWaitOptions *wait)
{
  g_autoptr (FlCase) work = make_watched_case (story->subject, turn, wait, &story->device_error);
  g_autoptr (FlReadback) readback =
      work != NULL ? run (work, device, wait, &story->device_error) : NULL;

  if (readback == NULL)
    return;
  story->logs[FL_SIDE_DEVICE] = g_bytes_ref (readback->values[work->buffers->len - 1]);
  if (!story->is_of_cell || readback->values[story->target.buffer] == NULL)
    return;
  story->watched_value = read_cell (story, readback);
  if (story->watched_value == story->cell_values[FL_SIDE_DEVICE])
    return;
  if (has_fault (story->subject))
    story->watch_effect = FL_WATCH_EFFECT_UNDEFINED;
  else if (repeats_answer (story, device, wait))
    story->watch_effect = FL_WATCH_EFFECT_CHANGES;
  else
    story->watch_effect = FL_WATCH_EFFECT_UNSTEADY;
}
