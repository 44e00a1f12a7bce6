#include "fl-trace-job.h"

#include "fl-buffer-frame.h"
#include "fl-later.h"
#include "fl-launch-item.h"
#include "fl-launch-ranges.h"
#include "fl-texture.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

#define NEWS_PERIOD_MS 125

/* Of bad launches, and as many of the others. The rest get theirs from FlThumbnails. */
#define MOST_THUMBNAILS 256

struct _FlTraceJob {
  FlTraceJobOptions options;
  FlTraceCases *cases;
  GCancellable *cancellable;
  guint news_source;

  /* The threads' own, until they have ended. */
  guint n_thumbnails[2]; /* Indexed by whether the launch is bad. */
  FlTraceDiagnosis *diagnosis;
  FlLaunchDiagnosis *reportable;
  GError *error;

  GMutex lock; /* Of the rest. */
  GArray *launches;
  char *stage;
  const char *experiment; /* Its title, or NULL. */
  double fraction_done;
};

static void
launch_news_clear (gpointer data)
{
  FlLaunchNews *checked = data;

  fl_launch_result_clear (&checked->result);
  fl_frame_unref_later (checked->frame);
  g_clear_object (&checked->thumbnail);
}

static GArray *
launch_news_list_new (void)
{
  GArray *launches = g_array_new (FALSE, FALSE, sizeof (FlLaunchNews));

  g_array_set_clear_func (launches, launch_news_clear);
  return launches;
}

static void
job_free (FlTraceJob *self)
{
  g_clear_pointer (&self->reportable, fl_launch_diagnosis_free);
  g_clear_pointer (&self->diagnosis, fl_trace_diagnosis_unref);
  g_clear_error (&self->error);
  /* A diagnosis that is on show keeps the cases, and has no use for their workers. */
  fl_worker_cache_end_idle (fl_trace_cases_get_wait (self->cases)->cache);
  fl_trace_cases_unref (self->cases);
  g_object_unref (self->cancellable);
  g_array_unref (self->launches);
  g_free (self->stage);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static GdkTexture *
draw_thumbnail (FlFrame *compared)
{
  g_autoptr (FlFrame) frame =
      fl_buffer_frame_new_after (compared, fl_frame_find_worst_check (compared), NULL);

  return fl_thumbnail_draw (frame, FL_LAUNCH_THUMBNAIL_SIDE);
}

static void
on_launch (const FlTraceLaunch *launch, const FlLaunchResult *result, FlFrame *frame,
           double fraction_done, gpointer data)
{
  FlTraceJob *self = data;
  gboolean is_bad = fl_launch_result_is_bad (result);
  /* The marks of a comparison that is in doubt would accuse the launch. */
  gboolean has_picture = frame != NULL && result->status != FL_STATUS_UNVERIFIED;
  FlLaunchNews checked = { .index = launch->index, .result = *result };

  checked.result.message = g_strdup (result->message);
  if (has_picture && is_bad)
    checked.frame = fl_frame_ref (frame);
  if (has_picture && self->n_thumbnails[is_bad] < MOST_THUMBNAILS) {
    self->n_thumbnails[is_bad]++;
    checked.thumbnail = draw_thumbnail (frame);
  }
  g_mutex_lock (&self->lock);
  g_array_append_val (self->launches, checked);
  self->fraction_done = fraction_done;
  g_mutex_unlock (&self->lock);
}

static void
on_stage (const char *doing, double fraction_done, gpointer data)
{
  FlTraceJob *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  fl_text_take (&self->stage, g_strdup (doing));
  self->experiment = NULL;
  self->fraction_done = fraction_done;
}

static void
on_experiment (const FlExperiment *experiment, FlExperimentResult *result, FlFrame *frame,
               gpointer data)
{
  FlTraceJob *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->experiment = _ (experiment->title);
}

/* A launch that a host's mistake explains has no diagnosis of its own yet. */
static void
prepare_report (FlTraceJob *self, FlTraceCheck *check)
{
  const FlTraceLaunch *launch = fl_trace_launch (self->options.trace, self->options.launch);

  if (self->diagnosis->subject == NULL)
    self->reportable =
        fl_launch_diagnose (self->cases, launch, check->frame, on_experiment, self, &self->error);
}

static void
work_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FlTraceJob *self = data;
  FlLaunchRange chosen = { .first = self->options.launch, .last = self->options.launch };
  FlTraceDiagnosisProgress progress = { .on_stage = on_stage,
                                        .on_experiment = on_experiment,
                                        .data = self };
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof chosen);
  g_autoptr (FlTraceCheck) check = NULL;

  if (self->options.launch > 0)
    g_array_append_val (ranges, chosen);
  check = fl_trace_check (self->cases, ranges, on_launch, self);
  if (!g_cancellable_is_cancelled (self->cancellable))
    self->diagnosis = fl_trace_diagnose (check, &progress, &self->error);
  if (self->diagnosis != NULL && self->options.wants_report)
    prepare_report (self, check);
  g_task_return_boolean (task, TRUE);
}

static void
send_news (FlTraceJob *self, FlTraceJobNews *news)
{
  g_autoptr (GArray) launches = NULL;
  g_autofree char *doing = NULL;

  g_mutex_lock (&self->lock);
  launches = self->launches;
  self->launches = launch_news_list_new ();
  if (self->stage != NULL)
    doing = g_strjoin (" ", self->stage, self->experiment, NULL);
  news->fraction_done = self->fraction_done;
  g_mutex_unlock (&self->lock);

  news->launches = launches;
  news->doing = doing;
  self->options.func (news, self->options.data);
}

static gboolean
on_news_due (gpointer self)
{
  send_news (self, &(FlTraceJobNews){ 0 });
  return G_SOURCE_CONTINUE;
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  FlTraceJob *self = data;
  FlTraceJobNews news = { .diagnosis = self->diagnosis, .report_error = self->error };

  g_clear_handle_id (&self->news_source, g_source_remove);
  if (!g_cancellable_is_cancelled (self->cancellable)) {
    if (self->options.wants_report)
      news.reportable = self->reportable != NULL ? self->reportable : self->diagnosis->subject;
    send_news (self, &news);
  }
  fl_clear_later (&self, job_free);
}

FlTraceJob *
fl_trace_job_start (const FlTraceJobOptions *options)
{
  FlTraceJob *self = g_new0 (FlTraceJob, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_done, self);

  self->options = *options;
  self->cancellable = g_cancellable_new ();
  self->cases = fl_trace_cases_new (options->trace, options->devices, options->timeout_seconds,
                                    self->cancellable);
  self->launches = launch_news_list_new ();
  g_mutex_init (&self->lock);
  self->news_source =
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, NEWS_PERIOD_MS, on_news_due, self, NULL);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, work_in_thread);
  return self;
}

void
fl_trace_job_cancel (FlTraceJob *self)
{
  g_clear_handle_id (&self->news_source, g_source_remove);
  g_cancellable_cancel (self->cancellable);
}
