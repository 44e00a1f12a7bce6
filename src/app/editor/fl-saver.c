#include "fl-saver.h"

#include "fl-choose.h"
#include "fl-document-save.h"
#include "fl-preferences.h"
#include "fl-question.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlSaver {
  FlActionScope *scope;
  FlDocument *document;

  /* Whether these dialogs are open. */
  gboolean asks_about_edits;
  gboolean asks_about_reload;
};

typedef enum {
  THEN_STAY,
  THEN_LOAD,
  THEN_CLOSE,
} Then;

/* A save, and what to do once the edits are safe. Each step passes it on or frees it. */
typedef struct {
  FlSaver *saver; /* The intent holds a reference to the window that owns it. */
  Then then;
  char *path; /* To load; with a text, only a name for that. */
  char *text;
  FlDraft *launch; /* To load under that path instead, or NULL. */
  gboolean may_run;
  gboolean asks_for_name;
  char *destination;
  gboolean as_utf8;
} Intent;

static void guard_edits (Intent *intent);
static void save (Intent *self);

static Intent *
intent_new (FlSaver *saver, Then then)
{
  Intent *self = g_new (Intent, 1);

  g_object_ref (saver->scope->window);
  *self = (Intent){ .saver = saver, .then = then };
  return self;
}

static void
intent_free (Intent *self)
{
  g_object_unref (self->saver->scope->window);
  g_free (self->path);
  g_free (self->text);
  g_clear_pointer (&self->launch, fl_draft_unref);
  g_free (self->destination);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Intent, intent_free)

static const FlDocumentState *
state_of (FlSaver *saver)
{
  return fl_document_get_state (saver->document);
}

static gboolean
is_closed (FlSaver *self)
{
  return fl_workspace_is_closed (self->scope->workspace);
}

static void
carry_out (const Intent *self)
{
  FlActionScope *scope = self->saver->scope;

  if (is_closed (self->saver))
    return;
  if (self->then == THEN_CLOSE) {
    gtk_window_destroy (scope->window);
    return;
  }
  fl_run_control_set_waits_for_user (scope->control, FALSE);
  if (self->launch != NULL) {
    fl_run_control_open_launch (scope->control, self->path, self->launch, self->may_run);
    return;
  }
  fl_run_control_open (scope->control, self->path, self->text, NULL);
  if (self->text == NULL && scope->settings != NULL)
    fl_preferences_add_recent_file (scope->settings, self->path);
}

static void
on_encoding_answer (AdwMessageDialog *dialog, const char *response, gpointer data)
{
  g_autoptr (Intent) self = data;

  self->as_utf8 = TRUE;
  if (g_str_equal (response, "save"))
    save (g_steal_pointer (&self));
}

static void
ask_about_encoding (Intent *self, const GError *cause)
{
  AdwMessageDialog *dialog = fl_question_new (
      self->saver->scope->window, _ ("Change the Encoding?"), cause->message, _ ("_Cancel"));

  fl_question_offer_to_save (dialog, _ ("_Save as UTF-8"));
  g_signal_connect (dialog, "response", G_CALLBACK (on_encoding_answer), self);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
has_only_edits_that_need_a_case (const FlDocumentState *state)
{
  return state->on_disk && state->kind != FL_FILE_CASE && state->form_edited &&
         !state->source_edited;
}

static void
tell_of_form_edits (FlSaver *saver)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (saver->scope->anchor, ADW_TYPE_TOAST_OVERLAY);
  AdwToast *toast = adw_toast_new (_ ("Saved the kernel. Only a case can hold the form’s values."));

  adw_toast_set_button_label (toast, _ ("Save _As…"));
  adw_toast_set_action_name (toast, "win.save-as");
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

static void
on_saved (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (Intent) self = data;
  g_autoptr (GError) error = NULL;
  gboolean saved = fl_document_save_finish (result, &error);
  FlSaver *saver = self->saver;
  gboolean wrote_case;

  g_application_release (g_application_get_default ());
  if (is_closed (saver))
    return;
  wrote_case = self->destination != NULL && g_str_has_suffix (self->destination, ".case");
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    ask_about_encoding (g_steal_pointer (&self), error);
  else if (!saved)
    fl_alert (saver->scope->anchor, _ ("Could Not Save"), error->message);
  else if (self->then != THEN_STAY)
    guard_edits (g_steal_pointer (&self)); /* Some may have had no place in that file. */
  else if (has_only_edits_that_need_a_case (state_of (saver)) && !wrote_case)
    tell_of_form_edits (saver);
}

static void
on_destination_chosen (const char *path, gpointer data)
{
  g_autoptr (Intent) self = data;

  self->destination = g_strdup (path);
  if (path != NULL)
    save (g_steal_pointer (&self));
}

static void
on_settled_for_save (FlDocument *document, Intent *self)
{
  g_signal_handlers_disconnect_by_func (document, on_settled_for_save, self);
  save (self);
}

static void
save (Intent *self)
{
  FlDocument *document = self->saver->document;
  g_autofree char *name = NULL;

  if (is_closed (self->saver) || !fl_document_has_contents (document)) {
    intent_free (self);
  } else if (!fl_document_is_settled (document)) {
    g_signal_connect (document, "settled", G_CALLBACK (on_settled_for_save), self);
  } else if (self->destination == NULL &&
             (self->asks_for_name || fl_document_needs_new_file (document))) {
    name = fl_document_suggest_name (document);
    fl_choose (self->saver->scope->anchor, _ ("Save as a Case or as OpenCL C"),
               GTK_FILE_CHOOSER_ACTION_SAVE, name, on_destination_chosen, self);
  } else {
    g_application_hold (g_application_get_default ());
    fl_document_save (document, self->destination, self->as_utf8, on_saved, self);
  }
}

/* Returns FALSE if a value was refused. */
static gboolean
commit_form (FlSaver *self)
{
  return fl_workspace_commit_form (self->scope->workspace);
}

static gboolean
has_edits (FlSaver *self)
{
  return !commit_form (self) || state_of (self)->source_edited || state_of (self)->form_edited;
}

static void
on_unsaved_answer (AdwMessageDialog *dialog, const char *response, gpointer data)
{
  g_autoptr (Intent) self = data;

  self->saver->asks_about_edits = FALSE;
  if (g_str_equal (response, "discard"))
    carry_out (self);
  else if (g_str_equal (response, "save") && commit_form (self->saver))
    save (g_steal_pointer (&self));
}

static void
ask_about_edits (Intent *self)
{
  const FlDocumentState *state = state_of (self->saver);
  g_autofree char *name = g_filename_display_basename (state->path);
  g_autofree char *body = NULL;
  AdwMessageDialog *dialog;

  if (has_only_edits_that_need_a_case (state))
    body = g_strdup_printf (
        _ ("“%s” cannot hold the form’s values. They will be lost unless you save them as a case."),
        name);
  else
    body = g_strdup_printf (_ ("“%s” has changes that will be lost."), name);
  dialog = fl_question_new (self->saver->scope->window, _ ("Save Changes?"), body, _ ("_Cancel"));
  fl_question_offer_to_discard (dialog, _ ("_Discard"));
  fl_question_offer_to_save (dialog, _ ("_Save"));

  g_clear_pointer (&self->destination, g_free);
  self->as_utf8 = FALSE;
  self->saver->asks_about_edits = TRUE;
  g_signal_connect (dialog, "response", G_CALLBACK (on_unsaved_answer), self);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
guard_edits (Intent *intent)
{
  g_autoptr (Intent) self = intent;

  if (self->saver->asks_about_edits)
    return;
  if (!has_edits (self->saver)) {
    carry_out (self);
    return;
  }
  fl_document_show_edited_test (self->saver->document);
  ask_about_edits (g_steal_pointer (&self));
}

void
fl_saver_open (FlSaver *self, const char *path, const char *text)
{
  Intent *intent = intent_new (self, THEN_LOAD);

  intent->path = g_strdup (path);
  intent->text = g_strdup (text);
  guard_edits (intent);
}

void
fl_saver_open_launch (FlSaver *self, const char *name, FlDraft *draft, gboolean may_run)
{
  Intent *intent = intent_new (self, THEN_LOAD);

  intent->path = g_strdup (name);
  intent->launch = fl_draft_ref (draft);
  intent->may_run = may_run;
  guard_edits (intent);
}

static gboolean
on_close_request (FlSaver *self)
{
  if (!has_edits (self))
    return GDK_EVENT_PROPAGATE;
  guard_edits (intent_new (self, THEN_CLOSE));
  return GDK_EVENT_STOP;
}

static void
on_outdated_answer (FlSaver *self, const char *response)
{
  self->asks_about_reload = FALSE;
  if (g_str_equal (response, "discard"))
    fl_document_reload (self->document);
  else
    fl_document_keep_edits (self->document);
}

/* The one answer settles every change that comes while the question is open. */
static void
on_outdated (FlSaver *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *body = g_strdup_printf (
      _ ("Another program has changed “%s”, and you have unsaved changes here."), name);
  AdwMessageDialog *dialog;

  if (self->asks_about_reload)
    return;
  self->asks_about_reload = TRUE;
  dialog =
      fl_question_new (self->scope->window, _ ("The File Has Changed"), body, _ ("_Keep Mine"));
  fl_question_offer_to_discard (dialog, _ ("_Reload"));
  fl_action_scope_connect (self->scope, dialog, "response", G_CALLBACK (on_outdated_answer), self);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_save (GSimpleAction *action, GVariant *parameter, gpointer saver)
{
  Intent *intent;

  if (!commit_form (saver))
    return;
  intent = intent_new (saver, THEN_STAY);
  intent->asks_for_name = g_str_equal (g_action_get_name (G_ACTION (action)), "save-as");
  save (intent);
}

FlSaver *
fl_saver_new (FlActionScope *scope)
{
  static const GActionEntry entries[] = { { "save", on_save }, { "save-as", on_save } };
  FlSaver *self = g_new (FlSaver, 1);

  *self = (FlSaver){ .scope = scope, .document = fl_workspace_get_document (scope->workspace) };
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_action_scope_enable_if (scope, "save-as", scope->workspace, "can-save");
  fl_action_scope_connect (scope, self->document, "outdated", G_CALLBACK (on_outdated), self);
  fl_action_scope_connect (scope, scope->window, "close-request", G_CALLBACK (on_close_request),
                           self);
  return self;
}

void
fl_saver_free (FlSaver *self)
{
  g_free (self);
}
