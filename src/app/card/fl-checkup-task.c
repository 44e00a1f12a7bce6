#include "fl-checkup-task.h"

#include "fl-checkup-answer.h"
#include "fl-checkup-job.h"
#include "fl-later.h"
#include "fl-notify.h"
#include "fl-properties.h"
#include "fl-text.h"
#include "fl-texture.h"

#include <glib/gi18n.h>

/* Lively, and leaves the processor to the checking. */
#define POLL_MS 66
#define PICTURE_SIDE 448

struct _FlCheckupTask {
  GObject parent_instance;

  GtkApplication *application;
  guint inhibit_cookie;
  int picture_side;

  FlCheckupJob *job;
  gboolean is_over;
  FlCheckupRecord *record;
  char *save_problem;
  gboolean told_of_fault;

  GdkTexture *picture;
  const FlWorkload *picture_workload;
  const FlWorkload *painting_workload; /* NULL unless a frame is being painted. */
  guint64 painted_cells;               /* Tells the frame on show from the next. */
};

G_DEFINE_FINAL_TYPE (FlCheckupTask, fl_checkup_task, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct {
  FlFrame *frame;
  int side;
} Painting;

static void
paint (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Painting *painting = data;
  GdkTexture *picture = fl_thumbnail_draw (painting->frame, painting->side);

  fl_frame_unref (painting->frame);
  g_task_return_pointer (task, picture, g_object_unref);
}

static void
on_painted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlCheckupTask) self = data;

  self->picture_workload = g_steal_pointer (&self->painting_workload);
  g_clear_object (&self->picture);
  self->picture = g_task_propagate_pointer (G_TASK (result), NULL);
}

static void
paint_latest_frame (FlCheckupTask *self)
{
  FlFrame *frame = fl_checkup_ref_frame (fl_checkup_job_get_checkup (self->job));
  g_autoptr (GTask) task = NULL;
  Painting *painting;

  if (frame == NULL || frame->totals.cells_checked == self->painted_cells) {
    fl_frame_unref_later (frame);
    return;
  }
  self->painting_workload = frame->simulation->config.workload;
  self->painted_cells = frame->totals.cells_checked;
  painting = g_new (Painting, 1);
  *painting = (Painting){ .frame = frame, .side = self->picture_side };
  task = g_task_new (NULL, NULL, on_painted, g_object_ref (self));
  g_task_set_task_data (task, painting, g_free);
  g_task_run_in_thread (task, paint);
}

static void
send_notification (FlCheckupTask *self)
{
  guint device = fl_checkup_find_leading_device (self->record);

  fl_notify (self->application, "checkup", fl_checkup_get_headline (self->record, device),
             self->record->devices[device].name);
}

/* Nobody watches a long check-up, and whoever stopped one knows that it is over. */
static void
notify_of_news (FlCheckupTask *self)
{
  guint device = fl_checkup_find_leading_device (self->record);
  gboolean has_fault = fl_checkup_get_outcome (self->record, device) == FL_OUTCOME_WRONG;
  gboolean has_finished = self->is_over && self->record->state == FL_CHECKUP_FINISHED;

  if (has_finished || (has_fault && !self->told_of_fault))
    send_notification (self);
  self->told_of_fault = has_fault;
}

static void
release_desktop (FlCheckupTask *self)
{
  g_debug ("Letting the machine sleep");
  if (self->inhibit_cookie != 0)
    gtk_application_uninhibit (self->application, self->inhibit_cookie);
  g_application_release (G_APPLICATION (self->application));
}

static gboolean
poll_job (gpointer data)
{
  FlCheckupTask *self = data;

  self->is_over = fl_checkup_job_is_over (self->job);
  fl_checkup_record_free (self->record);
  if (self->is_over)
    self->record = fl_checkup_record_copy (fl_checkup_job_get_record (self->job));
  else
    self->record = fl_checkup_copy_record (fl_checkup_job_get_checkup (self->job));
  fl_text_take (&self->save_problem, fl_checkup_job_dup_save_problem (self->job));
  if (!self->is_over && self->painting_workload == NULL)
    paint_latest_frame (self);
  notify_of_news (self);
  g_signal_emit (self, changed_signal, 0);

  if (!self->is_over)
    return G_SOURCE_CONTINUE;
  release_desktop (self);
  return G_SOURCE_REMOVE;
}

FlCheckupTask *
fl_checkup_task_start (GtkWindow *window, const FlCheckupOptions *options)
{
  FlCheckupTask *self = g_object_new (FL_TYPE_CHECKUP_TASK, NULL);

  self->application = g_object_ref (gtk_window_get_application (window));
  self->picture_side = PICTURE_SIDE * gtk_widget_get_scale_factor (GTK_WIDGET (window));
  g_application_hold (G_APPLICATION (self->application));
  g_debug ("Keeping the machine awake");
  self->inhibit_cookie = gtk_application_inhibit (
      self->application, window, GTK_APPLICATION_INHIBIT_SUSPEND, _ ("A device is being tested"));

  self->job = fl_checkup_job_start (options);
  self->record = fl_checkup_copy_record (fl_checkup_job_get_checkup (self->job));
  g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, POLL_MS, poll_job, g_object_ref (self),
                      g_object_unref);
  return self;
}

void
fl_checkup_task_stop (FlCheckupTask *self)
{
  fl_checkup_stop (fl_checkup_job_get_checkup (self->job));
}

gboolean
fl_checkup_task_is_over (FlCheckupTask *self)
{
  return self->is_over;
}

const FlCheckupRecord *
fl_checkup_task_get_record (FlCheckupTask *self)
{
  return self->record;
}

GdkTexture *
fl_checkup_task_get_picture (FlCheckupTask *self)
{
  return self->picture;
}

const FlWorkload *
fl_checkup_task_get_picture_workload (FlCheckupTask *self)
{
  return self->picture_workload;
}

const char *
fl_checkup_task_get_save_problem (FlCheckupTask *self)
{
  return self->save_problem;
}

const FlCheckupResult *
fl_checkup_task_get_result (FlCheckupTask *self, guint device, guint test)
{
  return fl_checkup_get_result (fl_checkup_job_get_checkup (self->job), device, test);
}

static void
fl_checkup_task_finalize (GObject *object)
{
  FlCheckupTask *self = FL_CHECKUP_TASK (object);

  fl_clear_later (&self->job, fl_checkup_job_free);
  fl_checkup_record_free (self->record);
  g_free (self->save_problem);
  g_clear_object (&self->picture);
  g_object_unref (self->application);

  G_OBJECT_CLASS (fl_checkup_task_parent_class)->finalize (object);
}

static void
fl_checkup_task_class_init (FlCheckupTaskClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_checkup_task_finalize;

  changed_signal = fl_signal_new ("changed", FL_TYPE_CHECKUP_TASK);
}

static void
fl_checkup_task_init (FlCheckupTask *self)
{
}
