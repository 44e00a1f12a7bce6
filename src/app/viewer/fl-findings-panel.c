#include "fl-findings-panel.h"

#include "fl-diagnosis-words.h"
#include "fl-evidence-row.h"
#include "fl-properties.h"
#include "fl-run-check.h"
#include "fl-run-summary.h"
#include "fl-text.h"
#include "fl-verdict-view.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlFindingsPanel {
  AdwBin parent_instance;

  FlWorkspace *workspace;
  const FlExperiment *running; /* Or NULL. */

  FlVerdictView *view;
  GtkWidget *buttons;
  GtkWidget *cancel_button;
  GtkSpinner *spinner;
  GtkWidget *report_button;
};

G_DEFINE_FINAL_TYPE (FlFindingsPanel, fl_findings_panel, ADW_TYPE_BIN)

static FlFindingList *
get_list (FlFindingsPanel *self)
{
  return fl_workspace_get_findings (self->workspace);
}

static const FlDiagnosisProgress *
get_progress (FlFindingsPanel *self)
{
  return fl_diagnosis_job_get_progress (fl_workspace_get_diagnosis (self->workspace));
}

static void
on_quote_clicked (FlFindingsPanel *self, GObject *button)
{
  fl_workspace_choose_line (self->workspace, GPOINTER_TO_UINT (g_object_get_data (button, "line")));
}

static void
on_cell_clicked (FlFindingsPanel *self, GObject *button)
{
  fl_workspace_choose_cell (self->workspace, g_object_get_data (button, "cell"));
}

static GtkWidget *
make_quote (FlFindingsPanel *self, const FlQuote *quote)
{
  g_autofree char *markup =
      g_markup_printf_escaped ("<span alpha='55%%'>%u</span> %s", quote->line, quote->code);
  g_autofree char *name = g_strdup_printf (_ ("Go to Line %u"), quote->line);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign",
                                   0.0f, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines",
                                   3, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  GtkWidget *button;
  gboolean shows_editor;

  g_object_get (self->workspace, "shows-editor", &shows_editor, NULL);
  if (!shows_editor) {
    gtk_widget_add_css_class (label, "quote");
    return label;
  }
  button = g_object_new (GTK_TYPE_BUTTON, "child", label, "tooltip-text", name, NULL);
  gtk_widget_add_css_class (button, "quote");
  fl_widget_set_accessible_label (button, name);
  g_object_set_data (G_OBJECT (button), "line", GUINT_TO_POINTER (quote->line));
  fl_connect (button, "clicked", on_quote_clicked, self);
  return button;
}

static GtkWidget *
make_cell_button (FlFindingsPanel *self, const FlNamedCell *cell)
{
  GtkWidget *button = gtk_button_new_with_label (_ ("Show a Cell It Reaches"));

  gtk_widget_set_halign (button, GTK_ALIGN_START);
  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                           PANGO_ELLIPSIZE_END);
  g_object_set_data_full (G_OBJECT (button), "cell", g_memdup2 (cell, sizeof *cell), g_free);
  fl_connect (button, "clicked", on_cell_clicked, self);
  return button;
}

static GtkWidget *
make_count (guint count)
{
  g_autofree char *number = fl_format_count (count);
  g_autofree char *text = g_strdup_printf (
      ngettext ("The check met this %s time.", "The check met this %s times.", fl_plural (count)),
      number);
  GtkWidget *label = fl_sentence_new (text);

  gtk_widget_add_css_class (label, "dim-label");
  return label;
}

static GtkWidget *
make_finding (guint index, gpointer data)
{
  FlFindingsPanel *self = data;
  const FlFindingNote *note =
      g_ptr_array_index (fl_finding_list_get_notes (get_list (self)), index);
  FlEvidenceRow *row = fl_evidence_row_new (note->look, note->text, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (note->quotes); i++)
    if (note->quotes[i].line > 0)
      fl_evidence_row_add (row, make_quote (self, &note->quotes[i]));
  if (note->advice != NULL)
    fl_evidence_row_add (row, fl_sentence_new (note->advice));
  if (note->count > 1)
    fl_evidence_row_add (row, make_count (note->count));
  if (note->cell.buffer != NULL)
    fl_evidence_row_add (row, make_cell_button (self, &note->cell));
  if (index == 0)
    fl_evidence_row_open (row);
  return GTK_WIDGET (row);
}

static void
on_listed (FlFindingsPanel *self)
{
  fl_verdict_view_show_findings (self->view, fl_finding_list_get_notes (get_list (self))->len,
                                 make_finding, self);
}

/* A finding gives its own advice. */
static void
drop_given_advice (FlFindingsPanel *self, GPtrArray *advice)
{
  GPtrArray *notes = fl_finding_list_get_notes (get_list (self));
  guint index;

  for (guint i = 0; i < notes->len; i++) {
    const FlFindingNote *note = g_ptr_array_index (notes, i);

    if (note->advice != NULL &&
        g_ptr_array_find_with_equal_func (advice, note->advice, g_str_equal, &index))
      g_ptr_array_remove_index (advice, index);
  }
}

static void
show_verdict (FlFindingsPanel *self, const FlDiagnosis *diagnosis)
{
  gboolean is_edited = fl_finding_list_get_edits (get_list (self)) != NULL;
  g_autofree char *headline = fl_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) advice = fl_diagnosis_list_advice (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_diagnosis_list_unchecked (diagnosis);
  FlVerdictCard card = {
    .title = is_edited ? _ ("Verdict Before Your Edits") : _ ("Verdict"),
    .look = fl_look_for_diagnosis (diagnosis),
    .kind = _ (fl_verdict_kinds[diagnosis->verdict.kind].label),
    .text = headline,
  };

  if (diagnosis->plant != FL_PLANT_NONE)
    card.kind = _ ("Planted fault");
  else if (!is_edited && fl_diagnosis_get_fault (diagnosis) != NULL)
    card.text = fl_diagnosis_get_fault (diagnosis); /* Its finding, right below, has the rest. */
  drop_given_advice (self, advice);
  fl_verdict_view_show_card (self->view, &card);
  fl_verdict_view_show_sentences (self->view, advice, unchecked);
}

static void
show_no_verdict (FlFindingsPanel *self, const FlDiagnosisProgress *progress)
{
  FlVerdictCard card = { .title = _ ("Verdict"), .kind = _ ("No verdict") };

  if (progress->stage == FL_DIAGNOSIS_RUNNING) {
    card.look = FL_LOOK_PENDING;
    card.kind = _ ("Diagnosing…");
    card.text = self->running != NULL ? _ (self->running->title)
                                      : _ ("Each experiment runs on a copy of the case.");
  } else if (progress->stage == FL_DIAGNOSIS_CANCELLED) {
    card.look = FL_LOOK_UNCHECKED;
    card.text = _ ("The diagnosis was cancelled.");
  } else {
    card.look = FL_LOOK_TROUBLE;
    card.text = progress->error->message;
  }
  fl_verdict_view_show_card (self->view, &card);
  fl_verdict_view_show_sentences (self->view, NULL, NULL);
}

/* @check is NULL while it is pending. A finding that counts says it all, and needs no card. */
static void
show_check (FlFindingsPanel *self, const char *title, const FlKernelCheck *check,
            FlKernelState state)
{
  const FlDiagnosis *diagnosis = check != NULL ? fl_kernel_check_get_diagnosis (check) : NULL;
  FlVerdictCard card = { .look = fl_look_for_kernel (state) };
  g_autoptr (GPtrArray) advice = NULL;
  g_autoptr (GPtrArray) unchecked = NULL;
  g_autofree char *text = NULL;

  if (state == FL_KERNEL_GUESSED && diagnosis != NULL)
    advice = fl_diagnosis_list_advice (diagnosis);
  else if (check != NULL)
    text = fl_kernel_check_describe (check);
  if ((state == FL_KERNEL_PARTIAL || state == FL_KERNEL_UNCHECKED) && diagnosis != NULL)
    unchecked = fl_diagnosis_list_unchecked (diagnosis);

  if (state != FL_KERNEL_NO_CHECK && state < FL_KERNEL_GUESSED) {
    card.title = title;
    card.kind = fl_kernel_state_get_label (state);
    card.text = text;
  }
  fl_verdict_view_show_card (self->view, &card);
  fl_verdict_view_show_sentences (self->view, advice, unchecked);
}

/* While the user types on, the last result stays, so that nothing flickers. */
static void
show_edits (FlFindingsPanel *self, const FlEditState *edits)
{
  gboolean has_notes = fl_finding_list_get_notes (get_list (self))->len > 0;
  FlVerdictCard card = { .look = FL_LOOK_TROUBLE };

  if (edits->check != NULL) {
    show_check (self, _ ("Check of Your Edits"), edits->check, edits->check->summary.state);
    return;
  }
  if (!has_notes) {
    card.title = _ ("Check of Your Edits");
    card.kind = fl_kernel_state_get_label (FL_KERNEL_UNCHECKED);
    card.text = edits->error->message;
  }
  fl_verdict_view_show_card (self->view, &card);
  fl_verdict_view_show_sentences (self->view, NULL, NULL);
}

static void
on_changed (FlFindingsPanel *self)
{
  const FlDiagnosisProgress *progress = get_progress (self);
  FlFindingList *list = get_list (self);
  const FlEditState *edits = fl_finding_list_get_edits (list);
  FlKernelState state = fl_finding_list_get_kernel_state (list);
  gboolean is_running = progress->stage == FL_DIAGNOSIS_RUNNING;
  gboolean offers_report = progress->stage == FL_DIAGNOSIS_DONE && edits == NULL;
  gboolean has_check = edits != NULL || state != FL_KERNEL_NO_CHECK;
  gboolean has_notes = fl_finding_list_get_notes (list)->len > 0;
  gboolean has_diagnosis = progress->stage != FL_DIAGNOSIS_NONE;

  if (progress->stage == FL_DIAGNOSIS_DONE)
    show_verdict (self, progress->diagnosis);
  else if (has_diagnosis)
    show_no_verdict (self, progress);
  else if (edits != NULL && (edits->check != NULL || edits->error != NULL))
    show_edits (self, edits);
  else
    show_check (self, _ ("Check of the Kernel"), fl_finding_list_get_check (list), state);

  if (!has_diagnosis)
    fl_verdict_view_clear_experiments (self->view);
  gtk_widget_set_visible (self->cancel_button, is_running);
  gtk_spinner_set_spinning (self->spinner, is_running);
  gtk_widget_set_visible (self->report_button, offers_report);
  gtk_widget_set_visible (self->buttons, is_running || offers_report);
  gtk_widget_set_visible (GTK_WIDGET (self), has_diagnosis || has_check || has_notes);
}

static void
on_started (FlFindingsPanel *self)
{
  self->running = NULL;
  fl_verdict_view_clear_experiments (self->view);
}

static void
on_progressed (FlFindingsPanel *self, const FlExperiment *experiment,
               const FlExperimentResult *result, GdkTexture *diff)
{
  self->running = experiment;
  if (result != NULL)
    fl_verdict_view_add_experiment (self->view, result, diff);
  on_changed (self);
}

static void
on_cancel (FlFindingsPanel *self)
{
  fl_diagnosis_job_cancel (fl_workspace_get_diagnosis (self->workspace));
}

GtkWidget *
fl_findings_panel_new (FlWorkspace *workspace)
{
  FlFindingsPanel *self = g_object_new (FL_TYPE_FINDINGS_PANEL, NULL);
  FlDiagnosisJob *job = fl_workspace_get_diagnosis (workspace);

  self->workspace = g_object_ref (workspace);
  fl_connect (get_list (self), "listed", on_listed, self);
  fl_connect (get_list (self), "changed", on_changed, self);
  fl_connect (job, "started", on_started, self);
  fl_connect (job, "progressed", on_progressed, self);
  on_changed (self);
  return GTK_WIDGET (self);
}

static void
fl_findings_panel_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_FINDINGS_PANEL);
  g_clear_object (&FL_FINDINGS_PANEL (object)->workspace);

  G_OBJECT_CLASS (fl_findings_panel_parent_class)->dispose (object);
}

static void
fl_findings_panel_class_init (FlFindingsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_findings_panel_dispose;

  g_type_ensure (FL_TYPE_VERDICT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-findings-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlFindingsPanel, view);
  gtk_widget_class_bind_template_child (widget_class, FlFindingsPanel, buttons);
  gtk_widget_class_bind_template_child (widget_class, FlFindingsPanel, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, FlFindingsPanel, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlFindingsPanel, report_button);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
}

static void
fl_findings_panel_init (FlFindingsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_verdict_view_set_buttons (self->view, self->buttons);
}
