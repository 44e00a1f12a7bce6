#include "fl-trace-saver.h"

#include "fl-choose.h"
#include "fl-later.h"
#include "fl-preferences.h"
#include "fl-question.h"
#include "fl-trace-file-tasks.h"
#include "fl-trace-summary.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlTraceSaver {
  FlActionScope *scope;
  FlTraceState *state;
  gboolean is_asking;

  /* The user has agreed to lose things as they are now. Other questions may follow before the
   * window closes, and each answer asks it to close anew. */
  gboolean may_close;
};

/* What to do once the trace is safe. Each step passes it on or frees it. */
typedef struct {
  FlTraceSaver *saver; /* The intent holds a reference to the window that owns it. */
  FlRetryFunc proceed; /* May be NULL. */
  gpointer data;
  FlTrace *trace; /* To be saved, like the next. */
  char *path;
} Intent;

static Intent *
intent_new (FlTraceSaver *saver, FlRetryFunc proceed, gpointer data)
{
  Intent *self = g_new (Intent, 1);

  g_object_ref (saver->scope->window);
  *self = (Intent){ .saver = saver, .proceed = proceed, .data = data };
  return self;
}

static void
intent_free (Intent *self)
{
  g_object_unref (self->saver->scope->window);
  fl_clear_later (&self->trace, fl_trace_unref);
  g_free (self->path);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Intent, intent_free)

static gboolean
is_closed (FlTraceSaver *self)
{
  return fl_workspace_is_closed (self->scope->workspace);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Intent) self = data;
  FlActionScope *scope = self->saver->scope;
  g_autofree char *name = g_filename_display_basename (self->path);
  g_autofree char *message = g_strdup_printf (_ ("Saved “%s”"), name);
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (is_closed (self->saver))
    return;
  if (!fl_trace_copy_finish (result, &error)) {
    fl_alert (scope->anchor, _ ("Could Not Save"), error->message);
    return;
  }
  fl_trace_state_note_saved (self->saver->state, self->trace);
  if (scope->settings != NULL)
    fl_preferences_add_recent_file (scope->settings, self->path);
  fl_toast (scope->anchor, message);
  /* A long copy leaves time to record something else. */
  if (self->proceed != NULL)
    fl_trace_saver_guard (self->saver, self->proceed, self->data);
}

static void
on_path_chosen (const char *path, gpointer data)
{
  g_autoptr (Intent) self = data;

  if (path == NULL)
    return;
  self->path = g_strdup (path);
  /* Closing the window must not cut the file short. */
  g_application_hold (g_application_get_default ());
  fl_trace_copy_async (self->trace, path, on_saved, data);
  self = NULL;
}

static void
save (Intent *self)
{
  const FlTraceProgress *progress = fl_trace_state_get_progress (self->saver->state);
  const char *ending = g_str_has_suffix (progress->name, ".trace") ? "" : ".trace";
  g_autofree char *name = g_strconcat (progress->name, ending, NULL);

  self->trace = fl_trace_ref (progress->trace);
  fl_choose (self->saver->scope->anchor, _ ("Save the Trace"), GTK_FILE_CHOOSER_ACTION_SAVE, name,
             on_path_chosen, self);
}

void
fl_trace_saver_save (FlTraceSaver *self)
{
  save (intent_new (self, NULL, NULL));
}

static void
on_answer (AdwMessageDialog *dialog, const char *response, gpointer data)
{
  g_autoptr (Intent) self = data;

  self->saver->is_asking = FALSE;
  if (is_closed (self->saver))
    return;
  if (g_str_equal (response, "discard"))
    self->proceed (self->data);
  else if (g_str_equal (response, "save"))
    save (g_steal_pointer (&self));
}

static AdwMessageDialog *
make_question (FlTraceSaver *self)
{
  const FlTraceProgress *progress = fl_trace_state_get_progress (self->state);
  GtkWindow *window = self->scope->window;
  g_autofree char *body = NULL;
  AdwMessageDialog *dialog;

  if (progress->stage == FL_STAGE_RECORDING) {
    body = g_strdup_printf (
        _ ("“%s” is still running. It will be ended, and what has been recorded will be lost."),
        progress->name);
    dialog = fl_question_new (window, _ ("End the Program?"), body, _ ("_Cancel"));
    fl_question_offer_to_discard (dialog, _ ("_End It"));
    return dialog;
  }
  body = g_strdup_printf (_ ("The trace of “%s” is in no file, and will be lost."), progress->name);
  dialog = fl_question_new (window, _ ("Save the Trace?"), body, _ ("_Cancel"));
  fl_question_offer_to_discard (dialog, _ ("_Discard"));
  fl_question_offer_to_save (dialog, _ ("Save _As…"));
  return dialog;
}

static gboolean
has_something_to_lose (FlTraceSaver *self)
{
  const FlTraceProgress *progress = fl_trace_state_get_progress (self->state);
  const FlLaunchTally *tally = fl_launch_list_get_tally (fl_trace_state_get_launches (self->state));

  return progress->stage == FL_STAGE_RECORDING ||
         fl_trace_progress_is_worth_saving (progress, tally);
}

void
fl_trace_saver_guard (FlTraceSaver *self, FlRetryFunc proceed, gpointer data)
{
  AdwMessageDialog *dialog;

  if (self->is_asking)
    return;
  if (!has_something_to_lose (self)) {
    proceed (data);
    return;
  }
  self->is_asking = TRUE;
  dialog = make_question (self);
  g_signal_connect (dialog, "response", G_CALLBACK (on_answer), intent_new (self, proceed, data));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
close_window (gpointer data)
{
  FlTraceSaver *self = data;

  self->may_close = TRUE;
  gtk_window_close (self->scope->window);
}

static gboolean
on_close_request (FlTraceSaver *self)
{
  if (self->may_close || !has_something_to_lose (self))
    return GDK_EVENT_PROPAGATE;
  fl_trace_saver_guard (self, close_window, self);
  return GDK_EVENT_STOP;
}

static void
forget_agreement (FlTraceSaver *self)
{
  self->may_close = FALSE;
}

FlTraceSaver *
fl_trace_saver_new (FlActionScope *scope)
{
  FlTraceSaver *self = g_new (FlTraceSaver, 1);

  *self = (FlTraceSaver){ .scope = scope, .state = fl_workspace_get_trace (scope->workspace) };
  fl_action_scope_connect (scope, scope->window, "close-request", G_CALLBACK (on_close_request),
                           self);
  fl_action_scope_connect (scope, self->state, "changed", G_CALLBACK (forget_agreement), self);
  return self;
}

void
fl_trace_saver_free (FlTraceSaver *self)
{
  g_free (self);
}
