#include "fl-sender-panel.h"

#include "fl-abridge.h"
#include "fl-evidence-row.h"
#include "fl-properties.h"
#include "fl-text.h"
#include "fl-verdict-view.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlSenderPanel {
  AdwBin parent_instance;

  FlWorkspace *workspace;
  gboolean has_report; /* The document came from one. */
  int n_facts;

  FlVerdictView *view;
  GtkWidget *footer;
  GtkGrid *facts;
  GtkWidget *caution;
};

G_DEFINE_FINAL_TYPE (FlSenderPanel, fl_sender_panel, ADW_TYPE_BIN)

static void
show_card (FlSenderPanel *self, const FlOpenedReport *report)
{
  const FlRecordedVerdict *verdict = report->evidence;
  FlVerdictCard card = {
    .title = _ ("The Sender’s Verdict"),
    .look = fl_look_for_status (fl_verdict_get_look (verdict->kind)),
    .kind = verdict->is_planted ? _ ("Planted fault") : _ (fl_verdict_kinds[verdict->kind].label),
    .text = report->headline,
  };

  if (verdict->kind == FL_VERDICT_NONE && verdict->is_partly_checked)
    card.look = FL_LOOK_PARTIAL;
  fl_verdict_view_show_card (self->view, &card);
}

static void
add_fact (FlSenderPanel *self, const char *name, const char *value)
{
  g_autofree char *shown = fl_abridge (value, FL_MOST_NAME_CHARACTERS);
  GtkWidget *name_label;
  GtkWidget *value_label;

  if (*value == '\0')
    return;
  name_label = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0f, "yalign", 0.0f, NULL);
  gtk_widget_add_css_class (name_label, "dim-label");
  value_label = fl_sentence_new (shown);
  g_object_set (value_label, "hexpand", TRUE, "max-width-chars", 1, NULL);
  gtk_grid_attach (self->facts, name_label, 0, self->n_facts, 1, 1);
  gtk_grid_attach (self->facts, value_label, 1, self->n_facts, 1, 1);
  self->n_facts++;
}

static char *
describe_runs (const FlRecordedVerdict *verdict)
{
  g_autofree char *failed = fl_format_count (verdict->failed_runs);
  g_autofree char *all = fl_format_count (verdict->runs);

  if (verdict->failed_runs == 0)
    return g_strdup ("");
  /* Translators: how many runs failed, and how many there were. */
  return g_strdup_printf (
      ngettext ("%1$s of %2$s run", "%1$s of %2$s runs", fl_plural (verdict->runs)), failed, all);
}

static void
show_facts (FlSenderPanel *self, const FlOpenedReport *report)
{
  const FlRecordedVerdict *verdict = report->evidence;
  g_autofree char *driver = g_strjoin (" ", verdict->platform, verdict->driver, NULL);
  g_autofree char *runs = describe_runs (verdict);

  for (; self->n_facts > 0; self->n_facts--)
    gtk_grid_remove_row (self->facts, 0);
  add_fact (self, _ ("Case"), verdict->case_name);
  add_fact (self, _ ("Device"), report->device_name);
  add_fact (self, _ ("Driver"), g_strstrip (driver));
  add_fact (self, _ ("System"), verdict->system);
  /* Translators: a heading, beside "2 of 36 runs". */
  add_fact (self, C_ ("runs", "Failed"), runs);
  add_fact (self, _ ("Error"), verdict->failure);
}

static GtkWidget *
make_finding (guint index, gpointer findings)
{
  const FlRecordedFinding *finding = &g_array_index ((GArray *) findings, FlRecordedFinding, index);
  FlLook look = finding->is_cause ? FL_LOOK_WRONG : FL_LOOK_TROUBLE;

  return GTK_WIDGET (fl_evidence_row_new (look, finding->text, NULL));
}

static void
show_evidence (FlSenderPanel *self, const FlRecordedVerdict *verdict)
{
  GArray *experiments = verdict->experiments;

  fl_verdict_view_show_findings (self->view, verdict->findings->len, make_finding,
                                 verdict->findings);
  fl_verdict_view_show_sentences (self->view, verdict->advice, verdict->unchecked);
  for (guint i = 0; i < MIN (experiments->len, FL_MOST_LISTED); i++)
    fl_verdict_view_add_recorded_experiment (self->view,
                                             &g_array_index (experiments, FlRecordedExperiment, i));
}

static void
update_visibility (FlSenderPanel *self)
{
  FlScenarioList *scenarios = fl_workspace_get_scenarios (self->workspace);
  gboolean shows_document = fl_scenario_list_get_workload (scenarios)->takes_draft;

  gtk_widget_set_visible (GTK_WIDGET (self), self->has_report && shows_document);
}

static void
on_opened (FlSenderPanel *self)
{
  self->has_report = FALSE;
  update_visibility (self);
}

/* Beside the results of a run here, the sender's findings could be taken for this device's. */
static void
on_built (FlSenderPanel *self, FlDocument *document)
{
  const FlOpenedReport *report = fl_document_get_state (document)->report;
  gboolean is_report = report != NULL && report->evidence != NULL;

  fl_verdict_view_clear_evidence (self->view);
  gtk_widget_set_visible (self->caution, is_report);
  if (!is_report)
    return;
  show_card (self, report);
  show_facts (self, report);
  show_evidence (self, report->evidence);
  self->has_report = TRUE;
  update_visibility (self);
}

GtkWidget *
fl_sender_panel_new (FlWorkspace *workspace)
{
  FlSenderPanel *self = g_object_new (FL_TYPE_SENDER_PANEL, NULL);
  FlDocument *document = fl_workspace_get_document (workspace);

  self->workspace = g_object_ref (workspace);
  fl_connect (document, "opened", on_opened, self);
  fl_connect (document, "built", on_built, self);
  fl_connect (fl_workspace_get_scenarios (workspace), "notify::takes-draft", update_visibility,
              self);
  return GTK_WIDGET (self);
}

static void
fl_sender_panel_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SENDER_PANEL);
  g_clear_object (&FL_SENDER_PANEL (object)->workspace);

  G_OBJECT_CLASS (fl_sender_panel_parent_class)->dispose (object);
}

static void
fl_sender_panel_class_init (FlSenderPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_sender_panel_dispose;

  g_type_ensure (FL_TYPE_VERDICT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-sender-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlSenderPanel, view);
  gtk_widget_class_bind_template_child (widget_class, FlSenderPanel, footer);
  gtk_widget_class_bind_template_child (widget_class, FlSenderPanel, facts);
  gtk_widget_class_bind_template_child (widget_class, FlSenderPanel, caution);
}

static void
fl_sender_panel_init (FlSenderPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_verdict_view_set_buttons (self->view, self->footer);
}
