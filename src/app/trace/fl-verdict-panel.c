#include "fl-verdict-panel.h"

#include "fl-run-summary.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-trace-summary.h"
#include "fl-verdict-view.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlVerdictPanel {
  AdwBin parent_instance;

  FlVerdictView *view;
  GtkWidget *buttons;
  GtkButton *launch_button;
  GtkButton *report_button;
};

G_DEFINE_FINAL_TYPE (FlVerdictPanel, fl_verdict_panel, ADW_TYPE_BIN)

static void
aim_at_launch (gpointer widget, const char *action, const FlTraceLaunch *launch)
{
  gtk_actionable_set_action_target (widget, "u", launch->index);
  gtk_actionable_set_action_name (widget, action);
}

static GtkWidget *
make_finding (guint index, gpointer findings)
{
  const FlTraceFinding *finding = &g_array_index ((GArray *) findings, FlTraceFinding, index);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                 finding->launch != NULL, NULL);
  GtkImage *mark = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, NULL);
  GtkWidget *text = fl_sentence_new (finding->text);

  fl_image_show_status (mark, finding->is_cause ? FL_STATUS_MISMATCH : FL_STATUS_ERROR);
  fl_widget_set_accessible_label (mark, finding->is_cause ? _ ("A cause") : _ ("Not a cause"));
  g_object_set (text, "selectable", finding->launch == NULL, "hexpand", TRUE, NULL);
  gtk_box_append (box, GTK_WIDGET (mark));
  gtk_box_append (box, text);
  fl_widget_set_accessible_label (row, finding->text);
  if (finding->launch != NULL) {
    aim_at_launch (row, "win.show-launch", finding->launch);
    gtk_widget_set_tooltip_text (row, _ ("Go to Its Launch"));
  }
  return row;
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const FlTraceFinding *one = a;
  const FlTraceFinding *other = b;

  return other->is_cause - one->is_cause;
}

/* A finding that is the cause is listed right below the card, which then need not repeat it. The
 * result may be NULL. */
static char *
write_card_text (const FlTraceDiagnosis *diagnosis)
{
  const char *fault = NULL;

  if (diagnosis->verdict == FL_VERDICT_HOST)
    return NULL;
  if (fl_trace_diagnosis_is_of_subject (diagnosis))
    fault = fl_diagnosis_get_fault (diagnosis->subject->diagnosis);
  return fault != NULL ? g_strdup (fault) : fl_trace_diagnosis_write_headline (diagnosis);
}

static void
fill_experiments (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis)
{
  GPtrArray *results;

  fl_verdict_view_clear_experiments (self->view);
  if (!fl_trace_diagnosis_is_of_subject (diagnosis))
    return;
  results = diagnosis->subject->diagnosis->results;
  for (guint i = 0; i < results->len; i++)
    if (fl_experiment_result_is_shown (g_ptr_array_index (results, i)))
      fl_verdict_view_add_experiment (self->view, g_ptr_array_index (results, i), NULL);
}

static void
show_buttons (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis)
{
  const FlTraceLaunch *culprit = fl_trace_diagnosis_find_culprit (diagnosis);
  gboolean offers_launch = culprit != NULL && diagnosis->check->is_whole;
  gboolean has_own_verdict =
      fl_trace_diagnosis_is_of_subject (diagnosis) || diagnosis->verdict == FL_VERDICT_HOST;
  gboolean offers_report =
      culprit != NULL && has_own_verdict && fl_trace_diagnosis_found_fault (diagnosis);
  g_autofree char *label = NULL;

  gtk_widget_set_visible (self->buttons, offers_launch || offers_report);
  gtk_flow_box_set_max_children_per_line (GTK_FLOW_BOX (self->buttons),
                                          offers_launch && offers_report ? 2 : 1);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->launch_button)), offers_launch);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->report_button)), offers_report);
  if (offers_launch) {
    label = g_strdup_printf (_ ("Go to Launch %u"), culprit->index);
    gtk_button_set_label (self->launch_button, label);
    aim_at_launch (self->launch_button, "win.show-launch", culprit);
  }
  if (offers_report)
    aim_at_launch (self->report_button, "win.report-launch", culprit);
}

void
fl_verdict_panel_show (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis)
{
  g_autofree char *headline = write_card_text (diagnosis);
  g_autoptr (GArray) findings = fl_trace_diagnosis_list_findings (diagnosis);
  g_autoptr (GPtrArray) advice = fl_trace_diagnosis_list_advice (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_trace_diagnosis_list_unchecked (diagnosis);
  FlVerdictCard card = {
    .title = diagnosis->check->is_whole ? _ ("Verdict") : _ ("Verdict on This Launch"),
    .look = fl_look_for_status (fl_verdict_get_look (diagnosis->verdict)),
    .kind = _ (fl_verdict_kinds[diagnosis->verdict].label),
    .text = headline,
  };

  fl_verdict_view_show_card (self->view, &card);
  show_buttons (self, diagnosis);
  g_array_sort (findings, compare_findings);
  fl_verdict_view_show_findings (self->view, findings->len, make_finding, findings);
  fill_experiments (self, diagnosis);
  fl_verdict_view_show_sentences (self->view, advice, unchecked);
}

void
fl_verdict_panel_show_wait (FlVerdictPanel *self, const char *text)
{
  fl_verdict_view_show_card (self->view, &(FlVerdictCard){ .title = _ ("Verdict"), .text = text });
  gtk_widget_set_visible (self->buttons, FALSE);
  fl_verdict_view_clear_evidence (self->view);
}

static void
fl_verdict_panel_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_VERDICT_PANEL);

  G_OBJECT_CLASS (fl_verdict_panel_parent_class)->dispose (object);
}

static void
fl_verdict_panel_class_init (FlVerdictPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_verdict_panel_dispose;

  g_type_ensure (FL_TYPE_VERDICT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-verdict-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, view);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, buttons);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, launch_button);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, report_button);
}

static void
fl_verdict_panel_init (FlVerdictPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_verdict_view_set_buttons (self->view, self->buttons);
}
