#include "fl-program-run.h"

#include "fl-capture.h"
#include "fl-later.h"
#include "fl-output-text.h"

#define NEWS_PERIOD_MS 125

/* More than this at once would hold up the main loop. */
#define MOST_PRINTED_BYTES 32768

struct _FlProgramRun {
  GStrv command;
  char *folder;
  FlProgramRunFunc func; /* NULL once it is abandoned. */
  gpointer data;
  guint news_source;
  gint64 started_us;
  GCancellable *stop;

  /* The thread's own, until it has ended. */
  FlCapture *capture;
  FlOutputDecoder decoder;
  guint n_notes;

  GMutex lock; /* Of the rest. */
  GString *printed;
  GString *notes;
  guint n_launches;
};

static void
run_free (FlProgramRun *self)
{
  g_clear_pointer (&self->capture, fl_capture_free);
  g_object_unref (self->stop);
  g_strfreev (self->command);
  g_free (self->folder);
  g_string_free (self->printed, TRUE);
  g_string_free (self->notes, TRUE);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
keep_printed (FlProgramRun *self, const GString *text)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GString *printed = self->printed;
  const char *first_kept;

  g_string_append (printed, text->str);
  if (printed->len <= MOST_PRINTED_BYTES)
    return;
  first_kept = g_utf8_find_next_char (printed->str + printed->len - MOST_PRINTED_BYTES, NULL);
  g_string_erase (printed, 0, first_kept - printed->str);
  g_string_prepend (printed, "\n[…]\n");
}

static void
on_output (GBytes *printed, gpointer data)
{
  FlProgramRun *self = data;
  g_autoptr (GString) text = g_string_new (NULL);

  fl_output_decoder_append (&self->decoder, printed, text);
  keep_printed (self, text);
}

static void
on_progress (FlCapture *capture, gpointer data)
{
  FlProgramRun *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GPtrArray *notes = fl_capture_get_notes (capture);

  self->n_launches = fl_capture_get_trace (capture)->launches->len;
  for (; self->n_notes < notes->len; self->n_notes++) {
    const FlCaptureNote *note = g_ptr_array_index (notes, self->n_notes);

    g_string_append_printf (self->notes, "%s\n", note->text);
  }
}

static void
follow_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FlProgramRun *self = data;
  FlCaptureListener listener = { .on_progress = on_progress, .on_output = on_output, .data = self };

  fl_capture_wait (self->capture, &listener, self->stop);
  /* A failure to run the program again is noted last. */
  on_progress (self->capture, self);
  g_task_return_boolean (task, TRUE);
}

static void
send_news (FlProgramRun *self, FlProgramRunNews *news)
{
  g_autofree char *printed = NULL;
  g_autofree char *notes = NULL;

  g_mutex_lock (&self->lock);
  printed = g_strdup (self->printed->str);
  g_string_truncate (self->printed, 0);
  notes = g_strdup (self->notes->str);
  news->n_launches = self->n_launches;
  g_mutex_unlock (&self->lock);

  news->printed = printed;
  news->notes = notes;
  news->seconds = (double) (g_get_monotonic_time () - self->started_us) / G_TIME_SPAN_SECOND;
  if (self->func != NULL)
    self->func (news, self->data);
}

static gboolean
on_news_due (gpointer self)
{
  send_news (self, &(FlProgramRunNews){ 0 });
  return G_SOURCE_CONTINUE;
}

static void
on_ended (GObject *source, GAsyncResult *result, gpointer data)
{
  FlProgramRun *self = data;
  FlProgramRunNews news = { .trace = fl_capture_get_trace (self->capture),
                            .exit_status = fl_capture_get_exit_status (self->capture) };

  g_source_remove (self->news_source);
  send_news (self, &news);
  fl_clear_later (&self, run_free);
  g_application_release (g_application_get_default ());
}

FlProgramRun *
fl_program_run_start (GStrv command, const char *folder, FlProgramRunFunc func, gpointer data,
                      GError **error)
{
  FlProgramRun *self = g_new (FlProgramRun, 1);
  g_autoptr (GTask) task = NULL;

  *self = (FlProgramRun){ .command = g_strdupv (command),
                          .folder = g_strdup (folder),
                          .func = func,
                          .data = data,
                          .started_us = g_get_monotonic_time (),
                          .stop = g_cancellable_new (),
                          .printed = g_string_new (NULL),
                          .notes = g_string_new (NULL) };
  g_mutex_init (&self->lock);
  self->capture = fl_capture_start (&(FlCaptureOptions){ .command = self->command,
                                                         .working_folder = self->folder,
                                                         .output = FL_OUTPUT_COLLECTED },
                                    error);
  if (self->capture == NULL) {
    run_free (self);
    return NULL;
  }
  g_application_hold (g_application_get_default ());
  self->news_source =
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, NEWS_PERIOD_MS, on_news_due, self, NULL);
  task = g_task_new (NULL, NULL, on_ended, self);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, follow_in_thread);
  return self;
}

void
fl_program_run_stop (FlProgramRun *self)
{
  g_cancellable_cancel (self->stop);
}

void
fl_program_run_abandon (FlProgramRun *self)
{
  self->func = NULL;
  fl_program_run_stop (self);
}
