#include "fl-diagnosis-job.h"

#include "fl-later.h"
#include "fl-properties.h"
#include "fl-texture.h"

#define DIFF_SIDE 256

struct _FlDiagnosisJob {
  GObject parent_instance;

  FlDiagnosisProgress progress;
  GCancellable *running;
};

G_DEFINE_FINAL_TYPE (FlDiagnosisJob, fl_diagnosis_job, G_TYPE_OBJECT)

static guint started_signal, changed_signal, progressed_signal;

/* What the thread works with. The task's callback holds the reference to the job. */
typedef struct {
  FlDiagnosisJob *job;
  FlRunRecord *record;
} Work;

/* An experiment's beginning or end, on its way to the main loop. It holds references. */
typedef struct {
  FlDiagnosisJob *job;
  GCancellable *cancellable;
  const FlExperiment *experiment;
  FlExperimentResult *result;
  GdkTexture *diff;
} News;

static void
work_free (gpointer data)
{
  Work *work = data;

  fl_clear_later (&work->record, fl_run_record_free);
  g_free (work);
}

static gboolean
deliver_news (gpointer data)
{
  g_autofree News *news = data;

  if (!g_cancellable_is_cancelled (news->cancellable))
    g_signal_emit (news->job, progressed_signal, 0, news->experiment, news->result, news->diff);
  g_clear_pointer (&news->result, fl_experiment_result_unref);
  g_clear_object (&news->diff);
  g_object_unref (news->cancellable);
  g_object_unref (news->job);
  return G_SOURCE_REMOVE;
}

/* On the diagnosing thread. */
static void
on_progress (const FlExperiment *experiment, FlExperimentResult *result, FlFrame *frame,
             gpointer task)
{
  const Work *work = g_task_get_task_data (task);
  News *news = g_new0 (News, 1);

  news->job = g_object_ref (work->job);
  news->cancellable = g_object_ref (g_task_get_cancellable (task));
  news->experiment = experiment;
  if (result != NULL)
    news->result = fl_experiment_result_ref (result);
  if (frame != NULL)
    news->diff = fl_thumbnail_draw (frame, DIFF_SIDE);
  g_idle_add_full (G_PRIORITY_DEFAULT, deliver_news, news, NULL);
}

static void
diagnose_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Work *work = data;
  GError *error = NULL;
  FlDiagnosis *diagnosis = fl_diagnose (work->record, cancellable, on_progress, task, &error);

  if (diagnosis != NULL)
    g_task_return_pointer (task, diagnosis, (GDestroyNotify) fl_diagnosis_unref);
  else
    g_task_return_error (task, error);
}

static void
set_stage (FlDiagnosisJob *self, FlDiagnosisStage stage)
{
  self->progress.stage = stage;
  g_signal_emit (self, changed_signal, 0);
}

static void
on_diagnosed (GObject *source, GAsyncResult *result, gpointer job)
{
  g_autoptr (FlDiagnosisJob) self = job;
  FlDiagnosisProgress *progress = &self->progress;

  if (g_task_get_cancellable (G_TASK (result)) != self->running)
    return;
  g_clear_object (&self->running);
  progress->diagnosis = g_task_propagate_pointer (G_TASK (result), &progress->error);
  set_stage (self, progress->diagnosis != NULL ? FL_DIAGNOSIS_DONE : FL_DIAGNOSIS_FAILED);
}

static void
stop (FlDiagnosisJob *self)
{
  g_cancellable_cancel (self->running);
  g_clear_object (&self->running);
}

static void
forget (FlDiagnosisJob *self)
{
  stop (self);
  fl_clear_later (&self->progress.record, fl_run_record_free);
  fl_clear_later (&self->progress.diagnosis, fl_diagnosis_unref);
  g_clear_error (&self->progress.error);
  self->progress.stage = FL_DIAGNOSIS_NONE;
}

const FlDiagnosisProgress *
fl_diagnosis_job_get_progress (FlDiagnosisJob *self)
{
  return &self->progress;
}

void
fl_diagnosis_job_start (FlDiagnosisJob *self, FlRunRecord *record)
{
  g_autoptr (GTask) task = NULL;
  Work *work = g_new (Work, 1);

  forget (self);
  self->progress.record = record;
  self->running = g_cancellable_new ();
  *work = (Work){ .job = self, .record = fl_run_record_copy (record) };
  /* As the task's source, the job could be finalised by the thread. */
  task = g_task_new (NULL, self->running, on_diagnosed, g_object_ref (self));
  g_task_set_task_data (task, work, work_free);
  g_task_run_in_thread (task, diagnose_in_thread);
  g_signal_emit (self, started_signal, 0);
  set_stage (self, FL_DIAGNOSIS_RUNNING);
}

void
fl_diagnosis_job_cancel (FlDiagnosisJob *self)
{
  if (self->progress.stage != FL_DIAGNOSIS_RUNNING)
    return;
  stop (self);
  set_stage (self, FL_DIAGNOSIS_CANCELLED);
}

void
fl_diagnosis_job_clear (FlDiagnosisJob *self)
{
  if (self->progress.stage == FL_DIAGNOSIS_NONE)
    return;
  forget (self);
  set_stage (self, FL_DIAGNOSIS_NONE);
}

static void
fl_diagnosis_job_dispose (GObject *object)
{
  forget (FL_DIAGNOSIS_JOB (object));

  G_OBJECT_CLASS (fl_diagnosis_job_parent_class)->dispose (object);
}

static void
fl_diagnosis_job_class_init (FlDiagnosisJobClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fl_diagnosis_job_dispose;

  started_signal = fl_signal_new ("started", FL_TYPE_DIAGNOSIS_JOB);
  changed_signal = fl_signal_new ("changed", FL_TYPE_DIAGNOSIS_JOB);
  progressed_signal =
      g_signal_new ("progressed", FL_TYPE_DIAGNOSIS_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_POINTER, GDK_TYPE_TEXTURE);
}

static void
fl_diagnosis_job_init (FlDiagnosisJob *self)
{
}
