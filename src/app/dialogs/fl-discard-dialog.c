#include "fl-discard-dialog.h"

#include "fl-result-guard.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _FlDiscardDialog {
  FlActionScope *scope;
  FlDiscardQuestion *question;
  GtkWindow *dialog; /* Weak. */
};

/* Returns it, or NULL if none is open. */
static GtkWindow *
forget_dialog (FlDiscardDialog *self)
{
  GtkWindow *dialog = self->dialog;

  if (dialog != NULL)
    g_signal_handlers_disconnect_by_data (dialog, self);
  g_clear_weak_pointer (&self->dialog);
  return dialog;
}

static void
close_dialog (FlDiscardDialog *self)
{
  GtkWindow *dialog = forget_dialog (self);

  if (dialog != NULL)
    gtk_window_destroy (dialog);
}

static void
on_response (FlDiscardDialog *self, const char *response)
{
  /* The answer may close the window, which owns @self. */
  G_GNUC_UNUSED g_autoptr (GtkWindow) window = g_object_ref (self->scope->window);

  forget_dialog (self);
  fl_discard_question_answer (self->question, g_str_equal (response, "discard"));
}

static void
on_question_changed (FlDiscardDialog *self)
{
  const char *text = fl_discard_question_get_text (self->question);
  AdwMessageDialog *dialog;

  close_dialog (self);
  if (text == NULL)
    return;
  dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (self->scope->window, _ ("Discard the Test’s Result?"), text));
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "discard",
                                    C_ ("a result", "_Discard"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_response), self);

  g_set_weak_pointer (&self->dialog, GTK_WINDOW (dialog));
  gtk_window_present (self->dialog);
}

static void
close_window (gpointer window)
{
  gtk_window_close (window);
}

static gboolean
on_close_request (FlDiscardDialog *self)
{
  FlActionScope *scope = self->scope;

  if (fl_result_guard_may_discard_all (scope->workspace, close_window, scope->window))
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

FlDiscardDialog *
fl_discard_dialog_new (FlActionScope *scope)
{
  FlDiscardDialog *self = g_new (FlDiscardDialog, 1);

  *self = (FlDiscardDialog){ .scope = scope,
                             .question = fl_workspace_get_discard_question (scope->workspace) };
  g_signal_connect_swapped (self->question, "notify::text", G_CALLBACK (on_question_changed), self);
  g_signal_connect_swapped (scope->window, "close-request", G_CALLBACK (on_close_request), self);
  return self;
}

void
fl_discard_dialog_free (FlDiscardDialog *self)
{
  close_dialog (self);
  g_signal_handlers_disconnect_by_data (self->question, self);
  g_signal_handlers_disconnect_by_data (self->scope->window, self);
  g_free (self);
}
