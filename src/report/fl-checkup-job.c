#include "fl-checkup-job.h"

#include "fl-anonymise.h"
#include "fl-checkup-store.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* At most this much is lost when the computer freezes. */
#define SAVE_PERIOD_US ((guint64) 2 * G_USEC_PER_SEC)

struct _FlCheckupJob {
  FlCheckup *checkup;
  GPtrArray *devices;
  GThread *thread;
  GAsyncQueue *ending; /* Gets an item when the periodic saving is to end. */
  int is_over;         /* Atomic. */

  /* It is held while the disk is waited for, so the job's owner never takes it. */
  GMutex disk_lock;
  FlCheckupWriter *writer;
  FlCheckupRecord *record; /* As it was last saved. */

  GMutex problem_lock;
  char *problem;
};

/* A record is made to be passed on. */
static void
anonymise (FlCheckupJob *self, FlCheckupRecord *record)
{
  for (guint i = 0; i < record->n_devices; i++) {
    for (guint j = 0; j < record->devices[i].n_tests; j++) {
      FlCheckupTest *test = &record->devices[i].tests[j];

      if (!fl_checkup_test_passed (test) && *test->message != '\0')
        fl_text_take (&test->message,
                      fl_anonymise_message (test->message, g_ptr_array_index (self->devices, i)));
    }
  }
}

static void
save (gpointer data)
{
  FlCheckupJob *self = data;
  g_autoptr (GError) error = NULL;
  char *problem = NULL;

  g_mutex_lock (&self->disk_lock);
  g_clear_pointer (&self->record, fl_checkup_record_free);
  self->record = fl_checkup_copy_record (self->checkup);
  anonymise (self, self->record);
  if (!fl_checkup_writer_save (self->writer, self->record, &error))
    problem = g_strdup_printf (_ ("The check-up’s record cannot be kept. %s"), error->message);

  g_mutex_lock (&self->problem_lock);
  fl_text_take (&self->problem, problem);
  g_mutex_unlock (&self->problem_lock);
  g_mutex_unlock (&self->disk_lock);
}

static gpointer
save_periodically (gpointer data)
{
  FlCheckupJob *self = data;

  while (g_async_queue_timeout_pop (self->ending, SAVE_PERIOD_US) == NULL)
    save (self);
  return NULL;
}

static gpointer
work (gpointer data)
{
  FlCheckupJob *self = data;
  GThread *saver = g_thread_new ("checkup-save", save_periodically, self);

  fl_checkup_run (self->checkup);
  g_async_queue_push (self->ending, self);
  g_thread_join (saver);
  save (self);
  fl_checkup_writer_unlock (self->writer);
  g_atomic_int_set (&self->is_over, TRUE);
  return NULL;
}

FlCheckupJob *
fl_checkup_job_start (const FlCheckupOptions *options)
{
  FlCheckupJob *self = g_new0 (FlCheckupJob, 1);

  self->checkup = fl_checkup_new (options, save, self);
  self->devices = g_ptr_array_ref (options->devices);
  self->ending = g_async_queue_new ();
  self->writer = fl_checkup_writer_new ();
  g_mutex_init (&self->disk_lock);
  g_mutex_init (&self->problem_lock);
  self->thread = g_thread_new ("checkup", work, self);
  return self;
}

void
fl_checkup_job_free (FlCheckupJob *self)
{
  g_thread_join (self->thread);
  fl_checkup_free (self->checkup);
  g_ptr_array_unref (self->devices);
  g_async_queue_unref (self->ending);
  fl_checkup_writer_free (self->writer);
  fl_checkup_record_free (self->record);
  g_mutex_clear (&self->disk_lock);
  g_mutex_clear (&self->problem_lock);
  g_free (self->problem);
  g_free (self);
}

FlCheckup *
fl_checkup_job_get_checkup (FlCheckupJob *self)
{
  return self->checkup;
}

gboolean
fl_checkup_job_is_over (FlCheckupJob *self)
{
  return g_atomic_int_get (&self->is_over);
}

char *
fl_checkup_job_dup_save_problem (FlCheckupJob *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->problem_lock);

  return g_strdup (self->problem);
}

const FlCheckupRecord *
fl_checkup_job_get_record (FlCheckupJob *self)
{
  return self->record;
}

const char *
fl_checkup_job_get_id (FlCheckupJob *self)
{
  return fl_checkup_writer_get_id (self->writer);
}
