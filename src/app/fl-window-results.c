/* A test may have run all night, and cannot go on once it has been stopped. So its result is kept,
 * for each scenario and device, and nothing discards one that matters unasked. */
#include "fl-device-name.h"
#include "fl-own-kernel.h"
#include "fl-widgets.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

/* A shorter run is quicker to repeat than to be asked about. */
#define LONG_RUN_SECONDS 60

typedef struct {
  FlFrame *frame;     /* The last. */
  FlFrame *first_bad; /* May be NULL. */
  FlTimeline timeline;
  GError *error; /* What ended the run, or NULL. */
  gboolean matters;
} Result;

static void
result_free (gpointer data)
{
  Result *result = data;

  fl_frame_unref_later (result->frame);
  fl_frame_unref_later (result->first_bad);
  g_clear_error (&result->error);
  g_free (result);
}

/* A device's id outlasts a new search for devices, but is the same on all remote machines. */
static char *
make_key (const FlScenario *scenario, const FlDeviceInfo *device)
{
  return g_strjoin (" ", scenario->id, device->id, device->remote, NULL);
}

static char *
make_key_of_frame (const FlFrame *frame)
{
  return make_key (frame->simulation->config.scenario, frame->device);
}

/* For what the user has chosen. It matches nothing while there is no device. */
static char *
make_chosen_key (FlWindow *self)
{
  if (self->device == NULL)
    return g_strdup ("");
  return make_key (fl_sidebar_get_config (self->sidebar)->scenario, self->device);
}

static const Result *
find_result (FlWindow *self)
{
  g_autofree char *key = make_chosen_key (self);

  return g_hash_table_lookup (self->results, key);
}

/* The latest frame of the session's run, as opposed to a kept one. May be NULL. */
static FlFrame *
get_live_frame (FlWindow *self)
{
  return self->report.state != FL_SESSION_IDLE ? self->report.frame : NULL;
}

gboolean
fl_window_is_testing_memory (FlWindow *self)
{
  const FlFrame *frame = get_live_frame (self);

  return frame != NULL && frame->memtest != NULL;
}

/* A scenario that merely plays on the screen is no test, and a user's kernel restarts with every
 * edit. */
static gboolean
live_run_matters (FlWindow *self)
{
  g_autoptr (GVariant) full_speed =
      g_action_group_get_action_state (G_ACTION_GROUP (self), "full-speed");
  const FlFrame *frame = get_live_frame (self);
  gboolean is_long, has_fault, is_on_purpose;

  if (frame == NULL || frame->simulation->config.scenario == &fl_own_scenario)
    return FALSE;
  is_long = frame->totals.seconds >= LONG_RUN_SECONDS;
  has_fault = frame->totals.cells_wrong > 0 || self->report.error != NULL;
  is_on_purpose = frame->totals.plant != FL_PLANT_NONE || frame->totals.mistake != NULL;

  if (frame->memtest != NULL)
    return is_long || has_fault;
  return is_long && !is_on_purpose && (has_fault || g_variant_get_boolean (full_speed));
}

gboolean
fl_window_keep_result (FlWindow *self)
{
  gboolean matters = live_run_matters (self);
  FlFrame *frame = self->report.frame;
  Result *result;

  if (!matters && !fl_window_is_testing_memory (self))
    return FALSE;
  result = g_new (Result, 1);
  *result = (Result){
    .frame = fl_frame_ref (frame),
    .timeline = self->report.timeline,
    .error = self->report.error != NULL ? g_error_copy (self->report.error) : NULL,
    .matters = matters,
  };
  /* The memory test's last map holds all its errors. */
  if (frame->memtest == NULL)
    result->first_bad = fl_session_ref_kept_frame (self->session, frame->totals.first_bad_frame);
  /* The other bad frames go with the run. */
  result->timeline.kept[0] = frame->totals.first_bad_frame;
  result->timeline.n_kept = result->first_bad != NULL ? 1 : 0;
  g_hash_table_insert (self->results, make_key_of_frame (frame), result);
  return TRUE;
}

void
fl_window_forget_result (FlWindow *self)
{
  g_autofree char *key = make_chosen_key (self);

  g_hash_table_remove (self->results, key);
}

gboolean
fl_window_has_result (FlWindow *self)
{
  return find_result (self) != NULL;
}

void
fl_window_report_result (FlWindow *self, FlSessionReport *report)
{
  const Result *result = find_result (self);

  if (result == NULL || report->frame != NULL)
    return;
  report->frame = fl_frame_ref (result->frame);
  report->timeline = result->timeline;
  if (result->error != NULL)
    report->error = g_error_copy (result->error);
}

FlFrame *
fl_window_ref_kept_frame (FlWindow *self, guint64 number)
{
  const Result *result = self->shows_result ? find_result (self) : NULL;

  if (result == NULL)
    return fl_session_ref_kept_frame (self->session, number);
  if (result->first_bad == NULL || result->first_bad->number != number)
    return NULL;
  return fl_frame_ref (result->first_bad);
}

void
fl_window_withdraw_question (FlWindow *self)
{
  GtkWindow *question = self->discard_question;

  g_clear_weak_pointer (&self->discard_question);
  if (question != NULL)
    gtk_window_destroy (question);
}

/* The sidebar may show a change that the run has not had. */
static void
undo_change (FlWindow *self)
{
  const FlFrame *frame = get_live_frame (self);

  self->start_requested = FALSE;
  self->vram_allowed = fl_window_is_testing_memory (self);
  if (frame != NULL && frame->simulation->config.scenario != &fl_own_scenario)
    fl_sidebar_select (self->sidebar, &frame->simulation->config, frame->totals.plant);
}

static void
on_answer (FlWindow *self, const char *response)
{
  g_clear_weak_pointer (&self->discard_question);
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
ask (FlWindow *self, const FlFrame *frame, const GError *error, FlWindowFunc after_discarding)
{
  g_autofree char *device = fl_device_get_short_name (frame->device);
  g_autofree char *run =
      g_strdup_printf (_ ("%s on %s"), _ (frame->simulation->config.scenario->title), device);
  g_autofree char *result = fl_totals_describe (&frame->totals, error);
  g_autofree char *body =
      g_strconcat (run, "\n", result, "\n\n",
                   _ ("To keep this result, export a picture or a bug report first."), NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Discard the Test’s Result?"), body));

  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "discard",
                                    C_ ("a result", "_Discard"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answer), self, G_CONNECT_SWAPPED);

  fl_window_withdraw_question (self);
  g_set_weak_pointer (&self->discard_question, GTK_WINDOW (dialog));
  self->after_discarding = after_discarding;
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
fl_window_runs_choice (FlWindow *self)
{
  const FlFrame *frame = get_live_frame (self);
  g_autofree char *running = frame != NULL ? make_key_of_frame (frame) : NULL;
  g_autofree char *chosen = make_chosen_key (self);

  return g_strcmp0 (running, chosen) == 0;
}

gboolean
fl_window_may_discard_result (FlWindow *self, FlWindowFunc try_again)
{
  const Result *kept = find_result (self);

  if (self->discard_agreed)
    return TRUE;
  if (fl_window_runs_choice (self) && live_run_matters (self))
    ask (self, self->report.frame, self->report.error, try_again);
  else if (kept != NULL && kept->matters)
    ask (self, kept->frame, kept->error, try_again);
  else
    return TRUE;
  return FALSE;
}

static void
close_window (FlWindow *self)
{
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
result_matters (gpointer key, gpointer result, gpointer unused)
{
  return ((const Result *) result)->matters;
}

static gboolean
on_close_request (FlWindow *self)
{
  const Result *kept = g_hash_table_find (self->results, result_matters, NULL);

  if (self->discard_agreed)
    return GDK_EVENT_PROPAGATE;
  if (live_run_matters (self))
    ask (self, self->report.frame, self->report.error, close_window);
  else if (kept != NULL)
    ask (self, kept->frame, kept->error, close_window);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
fl_window_set_up_results (FlWindow *self)
{
  self->results = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, result_free);
  g_signal_connect (self, "close-request", G_CALLBACK (on_close_request), NULL);
}
