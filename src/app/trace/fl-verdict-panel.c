#include "fl-verdict-panel.h"

#include "fl-abridge.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-trace-summary.h"
#include "fl-verdict-look.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Of each section. More would be slow to lay out, and nobody would read them here. */
#define MOST_LISTED 40

struct _FlVerdictPanel {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkWidget *kind_box;
  GtkImage *icon;
  GtkLabel *kind;
  GtkLabel *headline;
  GtkWidget *buttons;
  GtkButton *launch_button;
  GtkButton *report_button;
  GtkListBox *findings;
  GtkBox *advice;
  GtkBox *unchecked;
};

G_DEFINE_FINAL_TYPE (FlVerdictPanel, fl_verdict_panel, ADW_TYPE_BIN)

/* With its title. */
static void
show_section (gpointer contents, gboolean is_shown)
{
  gtk_widget_set_visible (gtk_widget_get_parent (contents), is_shown);
}

static GtkWidget *
make_overflow (guint count)
{
  guint more = count - MOST_LISTED;
  g_autofree char *text =
      g_strdup_printf (ngettext ("%u more is not shown.", "%u more are not shown.", more), more);

  return fl_sentence_new (text);
}

static void
fill_section (GtkBox *box, GPtrArray *sentences)
{
  fl_box_empty (box);
  show_section (box, sentences->len > 0);
  for (guint i = 0; i < MIN (sentences->len, MOST_LISTED); i++)
    gtk_box_append (box, fl_sentence_new (g_ptr_array_index (sentences, i)));
  if (sentences->len > MOST_LISTED)
    gtk_box_append (box, make_overflow (sentences->len));
}

static void
aim_at_launch (gpointer widget, const char *action, const FlTraceLaunch *launch)
{
  gtk_actionable_set_action_target (widget, "u", launch->index);
  gtk_actionable_set_action_name (widget, action);
}

static GtkWidget *
make_finding (const FlTraceFinding *finding)
{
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

static void
fill_findings (FlVerdictPanel *self, GArray *findings)
{
  gboolean is_headline = findings->len == 1 && g_array_index (findings, FlTraceFinding, 0).is_cause;

  fl_list_box_empty (self->findings);
  show_section (self->findings, findings->len > 0 && !is_headline);
  for (guint i = 0; i < MIN (findings->len, MOST_LISTED); i++)
    gtk_list_box_append (self->findings,
                         make_finding (&g_array_index (findings, FlTraceFinding, i)));
  if (findings->len > MOST_LISTED)
    gtk_list_box_append (self->findings, make_overflow (findings->len));
}

static void
show_buttons (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis)
{
  const FlTraceLaunch *culprit = fl_trace_diagnosis_find_culprit (diagnosis);
  gboolean offers_launch = culprit != NULL && diagnosis->check->is_whole;
  gboolean offers_report =
      fl_trace_diagnosis_is_of_subject (diagnosis) && fl_trace_diagnosis_found_fault (diagnosis);
  g_autofree char *label = NULL;

  gtk_widget_set_visible (self->buttons, offers_launch || offers_report);
  gtk_flow_box_set_max_children_per_line (GTK_FLOW_BOX (self->buttons),
                                          offers_launch && offers_report ? 2 : 1);
  show_section (self->launch_button, offers_launch);
  show_section (self->report_button, offers_report);
  if (offers_launch) {
    label = g_strdup_printf (_ ("Go to Launch %u"), culprit->index);
    gtk_button_set_label (self->launch_button, label);
    aim_at_launch (self->launch_button, "win.show-launch", culprit);
  }
  if (offers_report)
    aim_at_launch (self->report_button, "win.report-launch", diagnosis->subject->launch);
}

void
fl_verdict_panel_show (FlVerdictPanel *self, const FlTraceDiagnosis *diagnosis)
{
  g_autofree char *headline = fl_trace_diagnosis_write_headline (diagnosis);
  g_autoptr (GArray) findings = fl_trace_diagnosis_list_findings (diagnosis);
  g_autoptr (GPtrArray) advice = fl_trace_diagnosis_list_advice (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_trace_diagnosis_list_unchecked (diagnosis);

  fl_label_update (self->title,
                   diagnosis->check->is_whole ? _ ("Verdict") : _ ("Verdict on This Launch"));
  gtk_widget_set_visible (self->kind_box, TRUE);
  fl_image_show_status (self->icon, fl_verdict_get_look (diagnosis->verdict));
  fl_label_update (self->kind, _ (fl_verdict_kinds[diagnosis->verdict].label));
  fl_label_take (self->headline, fl_abridge (headline, FL_MOST_SENTENCE_CHARACTERS));
  show_buttons (self, diagnosis);
  fill_findings (self, findings);
  fill_section (self->advice, advice);
  fill_section (self->unchecked, unchecked);
}

void
fl_verdict_panel_show_wait (FlVerdictPanel *self, const char *text)
{
  fl_label_update (self->title, _ ("Verdict"));
  fl_label_take (self->headline, fl_abridge (text, FL_MOST_SENTENCE_CHARACTERS));
  gtk_widget_set_visible (self->kind_box, FALSE);
  gtk_widget_set_visible (self->buttons, FALSE);
  show_section (self->findings, FALSE);
  show_section (self->advice, FALSE);
  show_section (self->unchecked, FALSE);
}

static void
fl_verdict_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_VERDICT_PANEL);

  G_OBJECT_CLASS (fl_verdict_panel_parent_class)->dispose (object);
}

static void
fl_verdict_panel_class_init (FlVerdictPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_verdict_panel_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-verdict-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, title);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, kind_box);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, icon);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, kind);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, headline);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, buttons);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, launch_button);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, report_button);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, findings);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, advice);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictPanel, unchecked);
}

static void
fl_verdict_panel_init (FlVerdictPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
