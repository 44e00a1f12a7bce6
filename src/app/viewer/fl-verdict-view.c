#include "fl-verdict-view.h"

#include "fl-abridge.h"
#include "fl-evidence-row.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define DIFF_SIDE 208

struct _FlVerdictView {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkBox *card;
  GtkWidget *kind_box;
  GtkImage *icon;
  GtkLabel *kind;
  GtkLabel *text;
  GtkListBox *findings;
  GtkBox *advice;
  GtkListBox *experiments;
  GtkBox *unchecked;
};

G_DEFINE_FINAL_TYPE (FlVerdictView, fl_verdict_view, ADW_TYPE_BIN)

/* With its title. */
static void
show_section (gpointer contents, gboolean is_shown)
{
  gtk_widget_set_visible (gtk_widget_get_parent (contents), is_shown);
}

void
fl_verdict_view_show_card (FlVerdictView *self, const FlVerdictCard *card)
{
  g_autofree char *text = NULL;

  show_section (self->card, card->title != NULL);
  if (card->text != NULL)
    text = fl_abridge (card->text, FL_MOST_SENTENCE_CHARACTERS);
  fl_label_update (self->title, card->title != NULL ? card->title : "");
  fl_label_update (self->kind, card->kind != NULL ? card->kind : "");
  fl_label_update (self->text, text != NULL ? text : "");
  gtk_widget_set_visible (self->kind_box, card->kind != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->text), text != NULL);
  fl_image_show_look (self->icon, card->look);
}

void
fl_verdict_view_set_buttons (FlVerdictView *self, GtkWidget *buttons)
{
  gtk_box_append (self->card, buttons);
}

static GtkWidget *
make_overflow (guint count)
{
  guint more = count - FL_MOST_LISTED;
  g_autofree char *text = g_strdup_printf (
      ngettext ("%u more entry is not shown.", "%u more entries are not shown.", more), more);

  return fl_sentence_new (text);
}

void
fl_verdict_view_show_findings (FlVerdictView *self, guint count, FlMakeFindingFunc *make,
                               gpointer data)
{
  fl_list_box_empty (self->findings);
  show_section (self->findings, count > 0);
  for (guint i = 0; i < MIN (count, FL_MOST_LISTED); i++)
    gtk_list_box_append (self->findings, make (i, data));
  if (count > FL_MOST_LISTED)
    gtk_list_box_append (self->findings, make_overflow (count));
}

static void
fill_section (GtkBox *box, GPtrArray *sentences)
{
  guint count = sentences != NULL ? sentences->len : 0;

  fl_box_empty (box);
  show_section (box, count > 0);
  for (guint i = 0; i < MIN (count, FL_MOST_LISTED); i++)
    gtk_box_append (box, fl_sentence_new (g_ptr_array_index (sentences, i)));
  if (count > FL_MOST_LISTED)
    gtk_box_append (box, make_overflow (count));
}

void
fl_verdict_view_show_sentences (FlVerdictView *self, GPtrArray *advice, GPtrArray *unchecked)
{
  fill_section (self->advice, advice);
  fill_section (self->unchecked, unchecked);
}

static GtkWidget *
make_diff (GdkTexture *diff)
{
  GtkWidget *image =
      g_object_new (GTK_TYPE_IMAGE, "paintable", diff, "pixel-size", DIFF_SIDE, "overflow",
                    GTK_OVERFLOW_HIDDEN, "halign", GTK_ALIGN_START, NULL);

  gtk_widget_add_css_class (image, "diff");
  fl_widget_set_accessible_label (image, _ ("The Experiment’s Diff"));
  return image;
}

/* The list owns the result. */
static FlEvidenceRow *
add_experiment_row (FlVerdictView *self, FlAnswer answer, const char *title, const char *detail)
{
  static const FlLook looks[] = { [FL_ANSWER_YES] = FL_LOOK_CLEAN,
                                  [FL_ANSWER_NO] = FL_LOOK_WRONG,
                                  [FL_ANSWER_UNKNOWN] = FL_LOOK_UNCHECKED };
  FlEvidenceRow *row = fl_evidence_row_new (looks[answer], title, detail);

  fl_evidence_row_add (row, fl_sentence_new (detail));
  gtk_list_box_append (self->experiments, GTK_WIDGET (row));
  show_section (self->experiments, TRUE);
  return row;
}

void
fl_verdict_view_add_experiment (FlVerdictView *self, const FlExperimentResult *result,
                                GdkTexture *diff)
{
  g_autofree char *detail = fl_experiment_result_describe (result);
  FlEvidenceRow *row =
      add_experiment_row (self, result->answer, _ (result->experiment->title), detail);

  if (diff != NULL)
    fl_evidence_row_add (row, make_diff (diff));
}

void
fl_verdict_view_add_recorded_experiment (FlVerdictView *self,
                                         const FlRecordedExperiment *experiment)
{
  add_experiment_row (self, experiment->answer, experiment->title, experiment->detail);
}

void
fl_verdict_view_clear_experiments (FlVerdictView *self)
{
  fl_list_box_empty (self->experiments);
  show_section (self->experiments, FALSE);
}

void
fl_verdict_view_clear_evidence (FlVerdictView *self)
{
  fl_verdict_view_show_findings (self, 0, NULL, NULL);
  fl_verdict_view_clear_experiments (self);
  fl_verdict_view_show_sentences (self, NULL, NULL);
}

static void
fl_verdict_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_VERDICT_VIEW);

  G_OBJECT_CLASS (fl_verdict_view_parent_class)->dispose (object);
}

static void
fl_verdict_view_class_init (FlVerdictViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_verdict_view_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-verdict-view"));
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, title);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, card);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, kind_box);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, icon);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, kind);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, text);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, findings);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, advice);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, experiments);
  gtk_widget_class_bind_template_child (widget_class, FlVerdictView, unchecked);
}

static void
fl_verdict_view_init (FlVerdictView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
