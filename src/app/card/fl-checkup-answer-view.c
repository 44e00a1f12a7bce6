#include "fl-checkup-answer-view.h"

#include "fl-checkup-chart.h"
#include "fl-checkup-looks.h"
#include "fl-checkup-sections.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define THUMBNAIL_SIDE 80
#define ENLARGED_SIDE 256
#define MOST_TILES_IN_A_ROW 8

struct _FlCheckupAnswerView {
  AdwBin parent_instance;

  GtkBox *content;
};

G_DEFINE_FINAL_TYPE (FlCheckupAnswerView, fl_checkup_answer_view, ADW_TYPE_BIN)

static guint test_chosen_signal;

/* One device of the record on show. */
typedef struct {
  FlCheckupAnswerView *view;
  const FlCheckupRecord *record;
  guint index;
  const FlCheckupDevice *device;
  gboolean has_frames;
} Subject;

static GtkBox *
make_box (GtkOrientation orientation, int spacing)
{
  return GTK_BOX (gtk_box_new (orientation, spacing));
}

static GtkWidget *
with_style (gpointer widget, const char *style)
{
  gtk_widget_add_css_class (widget, style);
  return widget;
}

static GtkWidget *
make_headline (const Subject *subject)
{
  g_autofree char *summary = fl_checkup_summarise (subject->record, subject->index);
  const char *headline = fl_checkup_get_headline (subject->record, subject->index);
  GtkImage *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, NULL);
  GtkBox *words = make_box (GTK_ORIENTATION_VERTICAL, 4);
  GtkBox *box = make_box (GTK_ORIENTATION_HORIZONTAL, 16);

  fl_image_show_checkup_outcome (icon, subject->record, subject->index);
  gtk_widget_set_hexpand (GTK_WIDGET (words), TRUE);
  gtk_box_append (words, with_style (fl_sentence_new (headline), "title-2"));
  gtk_box_append (words, fl_sentence_new (summary));
  gtk_box_append (box, GTK_WIDGET (icon));
  gtk_box_append (box, GTK_WIDGET (words));
  return with_style (box, "headline");
}

static void
on_tile_clicked (GObject *button, FlCheckupAnswerView *self)
{
  guint device = GPOINTER_TO_UINT (g_object_get_data (button, "device"));
  guint test = GPOINTER_TO_UINT (g_object_get_data (button, "test"));

  g_signal_emit (self, test_chosen_signal, 0, device, test);
}

static GtkWidget *
make_tile_face (const Subject *subject, const FlCheckupTest *test)
{
  GtkImage *icon =
      g_object_new (GTK_TYPE_IMAGE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END, NULL);
  GtkOverlay *overlay = g_object_new (GTK_TYPE_OVERLAY, "halign", GTK_ALIGN_CENTER, "child",
                                      fl_checkup_picture_new (test, THUMBNAIL_SIDE), NULL);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", _ (test->title), "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "justify", GTK_JUSTIFY_CENTER,
                                   "max-width-chars", 1, NULL);
  GtkBox *box = make_box (GTK_ORIENTATION_VERTICAL, 5);

  fl_image_show_checkup_test (icon, subject->record, test);
  gtk_overlay_add_overlay (overlay, GTK_WIDGET (icon));
  gtk_box_append (box, GTK_WIDGET (overlay));
  gtk_box_append (box, title);
  return GTK_WIDGET (box);
}

static GtkWidget *
make_saved_picture (const FlCheckupTest *test)
{
  GtkBox *box = make_box (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *picture = fl_checkup_picture_new (test, ENLARGED_SIDE);
  GtkWidget *message = fl_sentence_new (test->message);

  /* GTK 4.8 warns when a popover opens that has nothing to focus. */
  gtk_widget_set_focusable (picture, TRUE);
  gtk_label_set_max_width_chars (GTK_LABEL (message), 32);
  gtk_box_append (box, picture);
  gtk_box_append (box, message);
  return g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
}

static GtkWidget *
make_tile (const Subject *subject, guint index)
{
  const FlCheckupTest *test = &subject->device->tests[index];
  g_autofree char *name =
      g_strdup_printf ("%s: %s", _ (test->title), fl_checkup_test_get_word (test));
  GtkWidget *face = make_tile_face (subject, test);
  gboolean has_run = *test->message != '\0';
  GtkWidget *tile;

  if (subject->has_frames && has_run) {
    tile = g_object_new (GTK_TYPE_BUTTON, "child", face, NULL);
    g_object_set_data (G_OBJECT (tile), "device", GUINT_TO_POINTER (subject->index));
    g_object_set_data (G_OBJECT (tile), "test", GUINT_TO_POINTER (index));
    g_signal_connect (tile, "clicked", G_CALLBACK (on_tile_clicked), subject->view);
  } else if (test->picture == NULL) {
    tile = face;
  } else {
    tile = g_object_new (GTK_TYPE_MENU_BUTTON, "child", face, "popover", make_saved_picture (test),
                         NULL);
    fl_widget_set_accessible_label (gtk_widget_get_first_child (tile), name);
  }
  fl_widget_set_accessible_label (tile, name);
  gtk_widget_set_tooltip_text (tile, has_run ? test->message : name);
  gtk_widget_add_css_class (tile, "flat");
  return with_style (tile, "tile");
}

/* In the order in which they ran. */
static GtkWidget *
make_tiles (const Subject *subject)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
  int position = 0;

  for (FlCheckupKind kind = FL_CHECKUP_SCENARIO; kind <= FL_CHECKUP_MEMORY; kind++) {
    for (guint i = 0; i < subject->device->n_tests; i++) {
      if (subject->device->tests[i].kind != kind)
        continue;
      gtk_grid_attach (grid, make_tile (subject, i), position % MOST_TILES_IN_A_ROW,
                       position / MOST_TILES_IN_A_ROW, 1, 1);
      position++;
    }
  }
  return with_style (grid, "tiles");
}

static void
append_section (GtkBox *column, const Subject *subject, FlCheckupSection section)
{
  g_autoptr (GPtrArray) paragraphs =
      fl_checkup_section_write (section, subject->record, subject->index);
  GtkBox *card;

  if (paragraphs->len == 0)
    return;
  card = make_box (GTK_ORIENTATION_VERTICAL, 8);
  gtk_box_append (card,
                  with_style (fl_sentence_new (fl_checkup_section_title (section)), "heading"));
  if (section == FL_SECTION_HEAT) {
    FlCheckupChart *chart = g_object_new (FL_TYPE_CHECKUP_CHART, NULL);

    fl_checkup_chart_show (chart, subject->device, subject->record->limit_celsius);
    gtk_box_append (card, GTK_WIDGET (chart));
  }
  for (guint i = 0; i < paragraphs->len; i++)
    gtk_box_append (card, fl_sentence_new (g_ptr_array_index (paragraphs, i)));
  fl_widget_set_css_class (card, "failed", section == FL_SECTION_FAILED);
  gtk_box_append (column, with_style (card, "card"));
}

/* What to do is on the left, and what was measured on the right. */
static GtkWidget *
make_sections (const Subject *subject)
{
  GtkBox *left = make_box (GTK_ORIENTATION_VERTICAL, 12);
  GtkBox *right = make_box (GTK_ORIENTATION_VERTICAL, 12);
  GtkBox *columns = make_box (GTK_ORIENTATION_HORIZONTAL, 12);
  gboolean has_advice;

  append_section (left, subject, FL_SECTION_FAILED);
  append_section (left, subject, FL_SECTION_NEXT_STEPS);
  has_advice = gtk_widget_get_first_child (GTK_WIDGET (left)) != NULL;
  append_section (has_advice ? right : left, subject, FL_SECTION_COVERED);
  append_section (right, subject, FL_SECTION_HEAT);
  gtk_box_set_homogeneous (columns, TRUE);
  gtk_box_append (columns, GTK_WIDGET (left));
  gtk_box_append (columns, GTK_WIDGET (right));
  return GTK_WIDGET (columns);
}

static void
append_device (FlCheckupAnswerView *self, const FlCheckupRecord *record, guint index,
               gboolean has_frames)
{
  Subject subject = { .view = self,
                      .record = record,
                      .index = index,
                      .device = &record->devices[index],
                      .has_frames = has_frames };

  gtk_box_append (self->content, make_headline (&subject));
  gtk_box_append (self->content, make_tiles (&subject));
  gtk_box_append (self->content, make_sections (&subject));
}

void
fl_checkup_answer_view_show (FlCheckupAnswerView *self, const FlCheckupRecord *record,
                             gboolean has_frames)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (adw_bin_get_child (ADW_BIN (self)));
  guint leading = fl_checkup_find_leading_device (record);

  fl_box_empty (self->content);
  append_device (self, record, leading, has_frames);
  for (guint i = 0; i < record->n_devices; i++) {
    if (i == leading)
      continue;
    gtk_box_append (self->content, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
    append_device (self, record, i, has_frames);
  }
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (scroller), 0);
}

static void
fl_checkup_answer_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_ANSWER_VIEW);

  G_OBJECT_CLASS (fl_checkup_answer_view_parent_class)->dispose (object);
}

static void
fl_checkup_answer_view_class_init (FlCheckupAnswerViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_answer_view_dispose;

  test_chosen_signal = g_signal_new ("test-chosen", FL_TYPE_CHECKUP_ANSWER_VIEW, G_SIGNAL_RUN_LAST,
                                     0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               FL_UI_RESOURCE ("fl-checkup-answer-view"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupAnswerView, content);
}

static void
fl_checkup_answer_view_init (FlCheckupAnswerView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
