/* A memory test may have run all night, and cannot go on once it has given its memory back. So the
 * result of each device's last test is kept, and nothing discards one that matters unasked. */
#include "fl-device-name.h"
#include "fl-duration.h"
#include "fl-widgets.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

/* A shorter test that has found nothing is quicker to repeat than to be asked about. */
#define SECONDS_WORTH_ASKING 60

typedef struct {
  FlFrame *frame;
  FlTimeline timeline;
  GError *error; /* What ended the test, or NULL. */
} Result;

static void
result_free (gpointer data)
{
  Result *result = data;

  fl_frame_unref_later (result->frame);
  g_clear_error (&result->error);
  g_free (result);
}

/* Ids outlast a new search for devices, but are the same on all remote machines. */
static char *
make_key (const FlDeviceInfo *device)
{
  return g_strconcat (device->id, " ", device->remote, NULL);
}

static const Result *
find_result (FlWindow *self)
{
  g_autofree char *key = self->device != NULL ? make_key (self->device) : NULL;

  return key != NULL ? g_hash_table_lookup (self->memory_results, key) : NULL;
}

gboolean
fl_window_is_testing_memory (FlWindow *self)
{
  const FlFrame *frame = self->report.frame;

  return frame != NULL && frame->soak != NULL && self->report.state != FL_SESSION_IDLE;
}

void
fl_window_keep_memory_result (FlWindow *self)
{
  Result *result;

  if (!fl_window_is_testing_memory (self))
    return;
  result = g_new0 (Result, 1);
  result->frame = fl_frame_ref (self->report.frame);
  result->error = self->report.error != NULL ? g_error_copy (self->report.error) : NULL;
  result->timeline = self->report.timeline;
  /* Earlier frames go with the run. The last one's map holds all their errors. */
  result->timeline.n_kept = 0;
  g_hash_table_insert (self->memory_results, make_key (result->frame->device), result);
  self->vram_allowed = FALSE;
}

void
fl_window_forget_memory_result (FlWindow *self)
{
  g_autofree char *key = make_key (self->device);

  g_hash_table_remove (self->memory_results, key);
}

gboolean
fl_window_has_memory_result (FlWindow *self)
{
  return find_result (self) != NULL;
}

void
fl_window_report_memory_result (FlWindow *self, FlSessionReport *report)
{
  const Result *result = find_result (self);

  if (result == NULL || report->frame != NULL)
    return;
  report->frame = fl_frame_ref (result->frame);
  report->timeline = result->timeline;
  if (result->error != NULL)
    report->error = g_error_copy (result->error);
}

static gboolean
is_worth_asking (const FlFrame *frame, const GError *error)
{
  return frame->tally.cells_wrong > 0 || error != NULL ||
         frame->tally.seconds >= SECONDS_WORTH_ASKING;
}

/* The last frame of a test on this device, or on any, that must not be discarded unasked. */
static const FlFrame *
find_frame_at_stake (FlWindow *self, gboolean on_any_device)
{
  const Result *own = find_result (self);
  GHashTableIter iter;
  gpointer value;

  if (fl_window_is_testing_memory (self) &&
      is_worth_asking (self->report.frame, self->report.error))
    return self->report.frame;
  g_hash_table_iter_init (&iter, self->memory_results);
  while (g_hash_table_iter_next (&iter, NULL, &value)) {
    const Result *result = value;

    if ((on_any_device || result == own) && is_worth_asking (result->frame, result->error))
      return result->frame;
  }
  return NULL;
}

void
fl_window_withdraw_memory_question (FlWindow *self)
{
  GtkWindow *question = self->memory_question;

  g_clear_weak_pointer (&self->memory_question);
  if (question != NULL)
    gtk_window_destroy (question);
}

/* The sidebar shows a change that the running test has not had. */
static void
undo_change (FlWindow *self)
{
  const FlFrame *frame = self->report.frame;

  if (fl_window_is_testing_memory (self))
    fl_sidebar_select (self->sidebar, &frame->simulation->config, frame->tally.plant);
  else
    self->vram_allowed = FALSE;
}

static void
on_answer (FlWindow *self, const char *response)
{
  g_clear_weak_pointer (&self->memory_question);
  if (!g_str_equal (response, "discard")) {
    undo_change (self);
    return;
  }
  /* Closing would otherwise free the window under these lines. */
  g_object_ref (self);
  self->discard_agreed = TRUE;
  self->after_discarding (self);
  self->discard_agreed = FALSE;
  g_object_unref (self);
}

static void
ask (FlWindow *self, const FlFrame *frame, FlWindowFunc after_discarding)
{
  g_autofree char *device = fl_device_get_short_name (frame->device);
  g_autofree char *duration = fl_format_duration (frame->tally.seconds);
  g_autofree char *result = fl_tally_headline (&frame->tally);
  g_autofree char *body = g_strdup_printf (
      /* Translators: a device, a duration, and a result such as “12 memory errors”. */
      _ ("%s was tested for %s.\n%s.\n\nTo keep this result, export a picture or a bug report "
         "first."),
      device, duration, result);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Discard the Memory Test’s Result?"), body));

  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "discard",
                                    C_ ("a result", "_Discard"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answer), self, G_CONNECT_SWAPPED);

  fl_window_withdraw_memory_question (self);
  g_set_weak_pointer (&self->memory_question, GTK_WINDOW (dialog));
  self->after_discarding = after_discarding;
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
fl_window_may_discard_memory_result (FlWindow *self, FlWindowFunc try_again)
{
  const FlFrame *frame = find_frame_at_stake (self, FALSE);

  if (frame == NULL || self->discard_agreed)
    return TRUE;
  ask (self, frame, try_again);
  return FALSE;
}

static void
close_window (FlWindow *self)
{
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
on_close_request (FlWindow *self)
{
  const FlFrame *frame = find_frame_at_stake (self, TRUE);

  if (frame == NULL || self->discard_agreed)
    return GDK_EVENT_PROPAGATE;
  ask (self, frame, close_window);
  return GDK_EVENT_STOP;
}

void
fl_window_set_up_memory_test (FlWindow *self)
{
  self->memory_results = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, result_free);
  g_signal_connect (self, "close-request", G_CALLBACK (on_close_request), NULL);
}
