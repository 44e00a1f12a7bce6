#include "fl-diagnosis-actions.h"

#include "fl-diagnosis-request.h"
#include "fl-diagnosis-window.h"
#include "fl-diagnosis-words.h"
#include "fl-report-window.h"

struct _FlDiagnosisActions {
  FlActionScope *scope;
  GtkWindow *dialog;    /* Weak. */
  const FlDraft *draft; /* That the dialog is diagnosing, and keeps alive; or NULL. */
};

static void
on_finished (FlDiagnosisActions *self, const FlDiagnosis *diagnosis)
{
  g_autoptr (GArray) remarks = fl_diagnosis_list_remarks (diagnosis);

  fl_workspace_show_remarks (self->scope->workspace, self->draft, remarks);
}

static void
forget_dialog (FlDiagnosisActions *self)
{
  if (self->dialog != NULL)
    g_signal_handlers_disconnect_by_data (self->dialog, self);
  g_clear_weak_pointer (&self->dialog);
}

static void
on_diagnose (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlDiagnosisActions *self = data;
  FlActionScope *scope = self->scope;
  GtkWindow *earlier = self->dialog;
  FlRunRecord *record;

  if (!fl_action_scope_commit_fields (scope, action))
    return;
  record = fl_diagnosis_request_new (scope->workspace, scope->control);
  forget_dialog (self);
  if (earlier != NULL)
    gtk_window_destroy (earlier);

  self->draft = record->options.draft;
  g_set_weak_pointer (&self->dialog, GTK_WINDOW (fl_diagnosis_window_new (scope->window, record)));
  g_signal_connect_swapped (self->dialog, "finished", G_CALLBACK (on_finished), self);
  gtk_window_present (self->dialog);
}

static void
on_report (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlDiagnosisActions *self = data;
  FlActionScope *scope = self->scope;
  FlRunRecord *record;

  if (!fl_action_scope_commit_fields (scope, action))
    return;
  record = fl_diagnosis_request_new (scope->workspace, scope->control);
  fl_report_window_present (scope->window, record, NULL);
}

FlDiagnosisActions *
fl_diagnosis_actions_new (FlActionScope *scope)
{
  static const GActionEntry entries[] = { { "diagnose", on_diagnose }, { "report", on_report } };
  FlDiagnosisActions *self = g_new (FlDiagnosisActions, 1);

  *self = (FlDiagnosisActions){ .scope = scope };
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_action_scope_enable_if (scope, "diagnose", scope->workspace, "can-diagnose");
  fl_action_scope_enable_if (scope, "report", scope->workspace, "can-diagnose");
  return self;
}

void
fl_diagnosis_actions_free (FlDiagnosisActions *self)
{
  forget_dialog (self);
  g_free (self);
}
