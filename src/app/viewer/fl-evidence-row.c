#include "fl-evidence-row.h"

#include "fl-abridge.h"
#include "fl-widgets.h"

struct _FlEvidenceRow {
  GtkListBoxRow parent_instance;

  GtkToggleButton *header;
  GtkImage *mark;
  GtkLabel *title;
  GtkLabel *preview;
  GtkImage *arrow;
  GtkBox *evidence;
};

G_DEFINE_FINAL_TYPE (FlEvidenceRow, fl_evidence_row, GTK_TYPE_LIST_BOX_ROW)

static void
on_toggled (FlEvidenceRow *self)
{
  gboolean has_evidence = gtk_widget_get_first_child (GTK_WIDGET (self->evidence)) != NULL;
  gboolean is_open = has_evidence && gtk_toggle_button_get_active (self->header);
  gboolean has_preview = *gtk_label_get_label (self->preview) != '\0';

  gtk_widget_set_visible (GTK_WIDGET (self->evidence), is_open);
  gtk_widget_set_visible (GTK_WIDGET (self->preview), has_preview && !is_open);
  gtk_widget_set_visible (GTK_WIDGET (self->arrow), has_evidence);
  gtk_image_set_from_icon_name (self->arrow, is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->header), GTK_ACCESSIBLE_STATE_EXPANDED,
                               is_open, -1);
}

static void
show_title (FlEvidenceRow *self, const char *title)
{
  g_autofree char *shown = fl_abridge (title, FL_MOST_SENTENCE_CHARACTERS);
  g_autoptr (PangoAttrList) attributes = NULL;
  const char *colon = strstr (shown, ": ");

  fl_label_update (self->title, shown);
  attributes = pango_attr_list_copy (gtk_label_get_attributes (self->title));
  if (colon != NULL) {
    PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
    const char *bracket = g_strstr_len (shown, colon - shown, " (");

    bold->end_index = bracket != NULL ? bracket - shown : colon - shown + 1;
    pango_attr_list_insert (attributes, bold);
  }
  gtk_label_set_attributes (self->title, attributes);
  fl_widget_set_accessible_label (self->header, shown);
}

FlEvidenceRow *
fl_evidence_row_new (FlLook look, const char *title, const char *preview)
{
  FlEvidenceRow *self = g_object_new (FL_TYPE_EVIDENCE_ROW, NULL);

  fl_image_show_look (self->mark, look);
  show_title (self, title);
  if (preview != NULL)
    fl_label_take (self->preview, fl_abridge (preview, FL_MOST_NAME_CHARACTERS));
  on_toggled (self);
  return self;
}

void
fl_evidence_row_add (FlEvidenceRow *self, GtkWidget *evidence)
{
  gtk_box_append (self->evidence, evidence);
  on_toggled (self);
}

void
fl_evidence_row_open (FlEvidenceRow *self)
{
  gtk_toggle_button_set_active (self->header, TRUE);
}

static void
fl_evidence_row_dispose (GObject *object)
{
  /* The row must let go of its child itself, before the template does. */
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_EVIDENCE_ROW);

  G_OBJECT_CLASS (fl_evidence_row_parent_class)->dispose (object);
}

static void
fl_evidence_row_class_init (FlEvidenceRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_evidence_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-evidence-row"));
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, header);
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, mark);
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, title);
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, preview);
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, arrow);
  gtk_widget_class_bind_template_child (widget_class, FlEvidenceRow, evidence);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
}

static void
fl_evidence_row_init (FlEvidenceRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
