#include "fl-explanation.h"

#include "fl-widgets.h"

static GtkWidget *
make_label (const char *text, const char *style)
{
  GtkWidget *label = fl_sentence_new (text);

  gtk_label_set_max_width_chars (GTK_LABEL (label), 1);
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

static GtkWidget *
make_section (const FlParagraph *paragraph)
{
  GtkBox *section = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  gtk_widget_add_css_class (card, "card");
  gtk_widget_add_css_class (card, "details");
  gtk_box_append (GTK_BOX (card), make_label (paragraph->text, NULL));
  if (paragraph->code != NULL)
    gtk_box_append (GTK_BOX (card), make_label (paragraph->code, "formula"));
  gtk_box_append (section, make_label (paragraph->title, "section-title"));
  gtk_box_append (section, card);
  return GTK_WIDGET (section);
}

void
fl_explanation_fill (GtkBox *box, GArray *paragraphs)
{
  guint count = paragraphs != NULL ? paragraphs->len : 0;

  fl_box_empty (box);
  for (guint i = 1; i < count; i++)
    gtk_box_append (box, make_section (&g_array_index (paragraphs, FlParagraph, i)));
  gtk_widget_set_visible (GTK_WIDGET (box), count > 1);
}
