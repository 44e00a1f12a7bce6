#include "fl-story-state.h"

#include "fl-later.h"
#include "fl-properties.h"
#include "fl-worker-cache.h"

/* A story, as far as it has been unfolded. */
typedef struct {
  FlStory *story;
  FlFolds *folds;
} Page;

/* It owns all that it points to. It has either a frame and a cell, or a story and a load. */
typedef struct {
  FlFrame *frame;
  FlCell cell;
  FlStorySubject *subject; /* Of that frame, or NULL. */
  FlStory *story;
  const FlStoryStep *load;
  FlDeviceList *devices;
  FlWaitOptions wait;
  gint64 asked_us;
} Job;

struct _FlStoryState {
  GObject parent_instance;

  FlDevices *devices;
  double timeout_seconds;
  FlWorkerCache *workers; /* NULL, like the next, until there is work. */
  GCancellable *cancellable;

  GQueue pages; /* The one on show is the last. */
  GError *error;
  gboolean is_running;
  /* Cancelling would end the workers, with what they have built. So a job that is outdated by
   * another cell runs to its end, and this one waits. */
  Job *next;
};

G_DEFINE_FINAL_TYPE (FlStoryState, fl_story_state, G_TYPE_OBJECT)

static guint changed_signal;
static guint folded_signal;

static void start_next (FlStoryState *self);

static void
page_free (Page *page)
{
  fl_folds_free (page->folds);
  fl_story_unref (page->story);
  g_free (page);
}

static void
job_free (Job *job)
{
  g_clear_pointer (&job->frame, fl_frame_unref);
  g_clear_pointer (&job->subject, fl_story_subject_unref);
  g_clear_pointer (&job->story, fl_story_unref);
  g_clear_pointer (&job->devices, fl_device_list_unref);
  g_clear_pointer (&job->wait.cache, fl_worker_cache_unref);
  g_clear_object (&job->wait.cancellable);
  g_free (job);
}

static void
job_free_later (gpointer job)
{
  fl_release_later (job, (GDestroyNotify) job_free);
}

static void
story_unref_later (gpointer story)
{
  fl_release_later (story, (GDestroyNotify) fl_story_unref);
}

static void
drop_page (FlStoryState *self)
{
  fl_release_later (g_queue_pop_tail (&self->pages), (GDestroyNotify) page_free);
}

static void
drop_pages (FlStoryState *self)
{
  while (self->pages.length > 0)
    drop_page (self);
}

static FlStory *
run_job (Job *job, GError **error)
{
  FlExplainOptions options = { .devices = job->devices, .wait = job->wait };

  if (job->load != NULL)
    return fl_explain_load (job->story, job->load, &options, error);
  if (job->subject == NULL)
    job->subject = fl_explain_frame (job->frame, &options, error);
  return job->subject != NULL ? fl_explain_cell (job->subject, &job->cell, &options, error) : NULL;
}

static void
run_in_thread (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;
  FlStory *story = run_job (job, &error);

  if (story != NULL)
    g_task_return_pointer (task, story, story_unref_later);
  else
    g_task_return_error (task, error);
}

static void
show_result (FlStoryState *self, GTask *task)
{
  const Job *job = g_task_get_task_data (task);
  FlStory *story = g_task_propagate_pointer (task, &self->error);
  Page *page;

  if (job->load == NULL)
    drop_pages (self);
  if (story == NULL)
    return;
  page = g_new (Page, 1);
  *page = (Page){ .story = story, .folds = fl_folds_new (FALSE) };
  g_queue_push_tail (&self->pages, page);
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer state)
{
  g_autoptr (FlStoryState) self = state;
  const Job *job = g_task_get_task_data (G_TASK (result));

  if (g_cancellable_is_cancelled (job->wait.cancellable))
    return;
  self->is_running = FALSE;
  if (self->next == NULL) {
    show_result (self, G_TASK (result));
    g_signal_emit (self, changed_signal, 0);
    g_debug ("The story took %d ms", (int) ((g_get_monotonic_time () - job->asked_us) / 1000));
    return;
  }
  if (self->next->subject == NULL && job->subject != NULL && job->frame == self->next->frame)
    self->next->subject = fl_story_subject_ref (job->subject);
  start_next (self);
}

static void
start_next (FlStoryState *self)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_done, g_object_ref (self));

  self->is_running = TRUE;
  g_task_set_task_data (task, g_steal_pointer (&self->next), job_free_later);
  g_task_run_in_thread (task, run_in_thread);
}

/* Takes over @job. */
static void
submit (FlStoryState *self, Job *job)
{
  if (self->workers == NULL) {
    self->workers = fl_worker_cache_new ();
    self->cancellable = g_cancellable_new ();
  }
  job->devices = fl_device_list_ref (fl_devices_get_list (self->devices));
  job->wait = (FlWaitOptions){ .timeout_seconds = self->timeout_seconds,
                               .cancellable = g_object_ref (self->cancellable),
                               .cache = fl_worker_cache_ref (self->workers) };
  job->asked_us = g_get_monotonic_time ();
  job_free_later (self->next);
  self->next = job;
  g_clear_error (&self->error);
  if (!self->is_running)
    start_next (self);
  g_signal_emit (self, changed_signal, 0);
}

void
fl_story_state_explain (FlStoryState *self, FlFrame *frame, const FlCell *cell)
{
  const FlStory *shown = fl_story_state_get_story (self);
  Job *job = g_new0 (Job, 1);

  job->frame = fl_frame_ref (frame);
  job->cell = *cell;
  if (shown != NULL && shown->subject->frame == frame)
    job->subject = fl_story_subject_ref (shown->subject);
  submit (self, job);
}

void
fl_story_state_follow (FlStoryState *self, const FlStoryStep *load)
{
  const Page *page = g_queue_peek_tail (&self->pages);
  Job *job = g_new0 (Job, 1);

  job->story = fl_story_ref (page->story);
  job->load = load;
  submit (self, job);
}

static void
end_work (FlStoryState *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  fl_clear_later (&self->workers, fl_worker_cache_unref);
  fl_clear_later (&self->next, job_free);
  g_clear_error (&self->error);
  self->is_running = FALSE;
  drop_pages (self);
}

void
fl_story_state_clear (FlStoryState *self)
{
  if (self->workers == NULL)
    return;
  end_work (self);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
fl_story_state_can_go_back (FlStoryState *self)
{
  return self->pages.length > 1 && !self->is_running;
}

void
fl_story_state_go_back (FlStoryState *self)
{
  g_return_if_fail (fl_story_state_can_go_back (self));

  drop_page (self);
  g_clear_error (&self->error);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
fl_story_state_is_busy (FlStoryState *self)
{
  return self->is_running;
}

const FlStory *
fl_story_state_get_story (FlStoryState *self)
{
  const Page *page = g_queue_peek_tail (&self->pages);

  return page != NULL ? page->story : NULL;
}

const GError *
fl_story_state_get_error (FlStoryState *self)
{
  return self->error;
}

GArray *
fl_story_state_list_rows (FlStoryState *self)
{
  const Page *page = g_queue_peek_tail (&self->pages);

  return fl_story_list_rows (page->story, page->folds);
}

void
fl_story_state_toggle (FlStoryState *self, const FlStoryRow *row)
{
  const Page *page = g_queue_peek_tail (&self->pages);

  fl_folds_toggle (page->folds, row);
  g_signal_emit (self, folded_signal, 0);
}

FlStoryState *
fl_story_state_new (FlDevices *devices, double timeout_seconds)
{
  FlStoryState *self = g_object_new (FL_TYPE_STORY_STATE, NULL);

  self->devices = g_object_ref (devices);
  self->timeout_seconds = timeout_seconds;
  return self;
}

static void
fl_story_state_dispose (GObject *object)
{
  FlStoryState *self = FL_STORY_STATE (object);

  end_work (self);
  g_clear_object (&self->devices);

  G_OBJECT_CLASS (fl_story_state_parent_class)->dispose (object);
}

static void
fl_story_state_class_init (FlStoryStateClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fl_story_state_dispose;
  changed_signal = fl_signal_new ("changed", FL_TYPE_STORY_STATE);
  folded_signal = fl_signal_new ("folded", FL_TYPE_STORY_STATE);
}

static void
fl_story_state_init (FlStoryState *self)
{
}
