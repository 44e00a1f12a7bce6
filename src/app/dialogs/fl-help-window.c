#include "fl-help-window.h"

#include "fl-host.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define DATA_KEY "help-window"
#define PICTURE_FOLDER "/org/faultline/Faultline/help/"

struct _FlHelpWindow {
  AdwWindow parent_instance;

  GtkListBox *topics;
  GtkScrolledWindow *scroller;
  GtkLabel *title;
  GtkLabel *introduction;
  GtkBox *sections;
  GtkLabel *manual;
};

G_DEFINE_FINAL_TYPE (FlHelpWindow, fl_help_window, ADW_TYPE_WINDOW)

static GtkWidget *
make_label (const char *text, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "xalign", 0.0f, NULL);

  gtk_widget_add_css_class (label, style);
  return label;
}

static GtkWidget *
make_number (guint number)
{
  g_autofree char *digits = g_strdup_printf ("%u", number);
  GtkWidget *label = gtk_label_new (digits);

  gtk_widget_add_css_class (label, "number");
  gtk_widget_set_valign (label, GTK_ALIGN_START);
  return label;
}

static GtkWidget *
make_status (FlLook look)
{
  GtkWidget *image = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);

  fl_image_show_look (GTK_IMAGE (image), look);
  return image;
}

/* The files have two pixels for each cell, so an image of half their size shows every cell. */
static GtkWidget *
make_picture (const FlHelpItem *item)
{
  g_autofree char *path = g_strconcat (PICTURE_FOLDER, item->picture, NULL);
  GtkWidget *picture = gtk_picture_new_for_resource (path);
  GtkWidget *frame =
      g_object_new (GTK_TYPE_OVERLAY, "width-request", 128, "height-request", 96, "valign",
                    GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  gtk_picture_set_alternative_text (GTK_PICTURE (picture), _ (item->title));
  gtk_overlay_add_overlay (GTK_OVERLAY (frame), picture);
  return frame;
}

static GtkWidget *
make_mark (const FlHelpSection *section, guint index)
{
  switch (section->mark) {
  case FL_HELP_MARK_STATUS:
    return make_status (section->items[index].look);
  case FL_HELP_MARK_PICTURE:
    return make_picture (&section->items[index]);
  default:
    return make_number (index + 1);
  }
}

static GtkWidget *
make_row (const FlHelpSection *section, guint index)
{
  const FlHelpItem *item = &section->items[index];
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 14));
  GtkBox *words = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3,
                                "valign", GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);

  gtk_box_append (words, make_label (_ (item->title), "heading"));
  gtk_box_append (words, make_label (_ (item->text), "body"));
  gtk_box_append (row, make_mark (section, index));
  gtk_box_append (row, GTK_WIDGET (words));
  return GTK_WIDGET (row);
}

static void
add_section (FlHelpWindow *self, const FlHelpSection *section)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (card, "card");
  for (guint i = 0; section->items[i].title != NULL; i++)
    gtk_box_append (GTK_BOX (card), make_row (section, i));
  if (section->title != NULL)
    gtk_box_append (self->sections, make_label (_ (section->title), "title-4"));
  gtk_box_append (self->sections, card);
}

/* In an installation, or in the checkout that the program was built in; or NULL. */
static char *
find_manual_page (const char *name)
{
  static const char *const folders[] = { "../share/doc/faultline/docs", "../../docs" };

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *folder = fl_host_find_beside_program (folders[i]);
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

/* The path is written out, since the desktop may have no program that opens the link. */
static void
show_manual_page (FlHelpWindow *self, const char *name)
{
  g_autofree char *path = find_manual_page (name);
  g_autofree char *uri = NULL;
  g_autofree char *shown_path = NULL;
  g_autofree char *markup = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->manual), path != NULL);
  if (path == NULL)
    return;
  uri = g_filename_to_uri (path, NULL, NULL);
  shown_path = g_filename_display_name (path);
  markup = g_markup_printf_escaped ("%s\n<a href=\"%s\">%s</a>",
                                    _ ("The manual tells more, in English:"), uri, shown_path);
  gtk_label_set_markup (self->manual, markup);
}

static void
on_topic_selected (FlHelpWindow *self, GtkListBoxRow *row)
{
  const FlHelpPage *page;

  if (row == NULL)
    return;
  page = &fl_help_pages[gtk_list_box_row_get_index (row)];
  gtk_label_set_label (self->title, _ (page->title));
  gtk_label_set_label (self->introduction, _ (page->introduction));
  fl_box_empty (self->sections);
  for (const FlHelpSection *section = page->sections; section->items != NULL; section++)
    add_section (self, section);
  show_manual_page (self, page->manual_page);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static GtkWidget *
make_topic_row (const FlHelpPage *page)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "icon-name", page->icon, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, gtk_label_new (_ (page->name)));
  fl_widget_set_accessible_label (row, _ (page->name));
  return row;
}

static FlHelpWindow *
make_window (GtkWindow *main_window)
{
  FlHelpWindow *self = g_object_new (FL_TYPE_HELP_WINDOW, "transient-for", main_window, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* A modal dialog, such as the check-up's, blocks only the windows of its own group. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  return self;
}

void
fl_help_window_present (GtkWindow *main_window, FlHelpTopic topic)
{
  FlHelpWindow *self = g_object_get_data (G_OBJECT (main_window), DATA_KEY);
  GtkListBoxRow *row;

  if (self == NULL) {
    self = make_window (main_window);
    g_object_set_data (G_OBJECT (main_window), DATA_KEY, self);
  }
  row = gtk_list_box_get_row_at_index (self->topics, (int) topic);
  gtk_list_box_select_row (self->topics, row);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  gtk_window_present (GTK_WINDOW (self));
}

static void
fl_help_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_HELP_WINDOW);

  G_OBJECT_CLASS (fl_help_window_parent_class)->dispose (object);
}

static void
fl_help_window_class_init (FlHelpWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_help_window_dispose;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-help-window"));
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, topics);
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, scroller);
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, title);
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, introduction);
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, sections);
  gtk_widget_class_bind_template_child (widget_class, FlHelpWindow, manual);
  gtk_widget_class_bind_template_callback (widget_class, on_topic_selected);
}

static void
fl_help_window_init (FlHelpWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < FL_N_HELP_TOPICS; i++)
    gtk_list_box_append (self->topics, make_topic_row (&fl_help_pages[i]));
}
