#include "fl-widgets.h"

#include "fl-abridge.h"

#include <glib/gi18n.h>

/* Attributes do this, since a no-break space would be copied and spoken with the text. */
static void
keep_coordinates_whole (GtkLabel *label)
{
  g_autoptr (GRegex) coordinates =
      g_regex_new ("\\(-?\\d{1,10}(, -?\\d{1,10}){1,2}\\)", 0, 0, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GMatchInfo) match = NULL;

  g_regex_match (coordinates, gtk_label_get_text (label), 0, &match);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL)) {
    PangoAttribute *unbroken = pango_attr_allow_breaks_new (FALSE);
    int start, end;

    g_match_info_fetch_pos (match, 0, &start, &end);
    unbroken->start_index = start;
    unbroken->end_index = end;
    pango_attr_list_insert (attributes, unbroken);
  }
  gtk_label_set_attributes (label, attributes);
}

void
fl_label_update (GtkLabel *label, const char *text)
{
  if (g_str_equal (gtk_label_get_label (label), text))
    return;
  gtk_label_set_label (label, text);
  if (gtk_label_get_wrap (label))
    keep_coordinates_whole (label);
}

void
fl_label_take (GtkLabel *label, char *text)
{
  fl_label_update (label, text);
  g_free (text);
}

void
fl_label_show (GtkLabel *label, const char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
  if (text != NULL)
    fl_label_update (label, text);
}

void
fl_widget_set_accessible_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

void
fl_widget_set_css_class (gpointer widget, const char *name, gboolean has_class)
{
  if (has_class)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

static gboolean
has_text (GBinding *binding, const GValue *from, GValue *to, gpointer unused)
{
  const char *text = g_value_get_string (from);

  g_value_set_boolean (to, text != NULL && *text != '\0');
  return TRUE;
}

void
fl_widget_show_while_text (gpointer widget, gpointer object, const char *property)
{
  g_object_bind_property_full (object, property, widget, "visible", G_BINDING_SYNC_CREATE, has_text,
                               NULL, NULL, NULL);
}

GListModel *
fl_choices_to_model (const FlChoice *choices)
{
  GtkStringList *labels = gtk_string_list_new (NULL);

  for (; choices->id != NULL; choices++)
    gtk_string_list_append (labels, _ (choices->label));
  return G_LIST_MODEL (labels);
}

void
fl_image_show_look (GtkImage *image, FlLook look)
{
  static const struct {
    const char *icon;
    const char *style;
    const char *label;
  } looks[] = {
    [FL_LOOK_CLEAN] = { "fl-match-symbolic", "match", N_ ("Identical") },
    [FL_LOOK_ROUNDING] = { "fl-rounding-symbolic", "rounding", N_ ("Within permitted rounding") },
    [FL_LOOK_DIFFERS] = { "fl-rounding-symbolic", "trouble", N_ ("Differs") },
    [FL_LOOK_WRONG] = { "fl-wrong-symbolic", "wrong", N_ ("Wrong") },
    [FL_LOOK_UNCHECKED] = { "fl-waiting-symbolic", "waiting", N_ ("Not checked") },
    [FL_LOOK_TROUBLE] = { "fl-trouble-symbolic", "trouble", N_ ("Warning") },
    [FL_LOOK_PENDING] = { "fl-pending-symbolic", "waiting", N_ ("Being checked") },
    [FL_LOOK_PARTIAL] = { "fl-partial-symbolic", "trouble", N_ ("Only partly checked") },
    [FL_LOOK_GUESSED] = { "fl-guess-symbolic", "trouble", N_ ("A finding rests on a guess") },
    [FL_LOOK_NOT_RUN] = { "fl-match-symbolic", "waiting", N_ ("Not run yet") },
  };

  if (gtk_widget_has_css_class (GTK_WIDGET (image), looks[look].style) &&
      g_strcmp0 (gtk_image_get_icon_name (image), looks[look].icon) == 0)
    return;
  gtk_image_set_from_icon_name (image, looks[look].icon);
  gtk_widget_set_css_classes (GTK_WIDGET (image),
                              (const char *[]){ "verdict", looks[look].style, NULL });
  fl_widget_set_accessible_label (image, _ (looks[look].label));
}

void
fl_image_show_status (GtkImage *image, FlStatus status)
{
  fl_image_show_look (image, fl_look_for_status (status));
  if (status >= FL_STATUS_TIMEOUT)
    fl_widget_set_accessible_label (image, _ ("Could not run"));
}

void
fl_strip_show_status (GtkWidget *strip, FlStatus status)
{
  fl_widget_set_css_class (strip, "wrong", status == FL_STATUS_MISMATCH);
  fl_widget_set_css_class (strip, "trouble", status == FL_STATUS_ERROR);
}

GtkWidget *
fl_sentence_new (const char *text)
{
  g_autofree char *shown = fl_abridge (text, FL_MOST_SENTENCE_CHARACTERS);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0f, "selectable", TRUE, "can-focus", FALSE, NULL);

  fl_label_update (GTK_LABEL (label), shown);
  return label;
}

void
fl_image_show_purpose (GtkImage *image, const char *label)
{
  gtk_image_set_from_icon_name (image, "fl-wrong-symbolic");
  gtk_widget_set_css_classes (GTK_WIDGET (image),
                              (const char *[]){ "verdict", "on-purpose", NULL });
  fl_widget_set_accessible_label (image, label);
}

void
fl_toast (GtkWidget *widget_in_window, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget_in_window, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text (text, -1);

  if (overlay != NULL)
    adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), adw_toast_new (markup));
}

void
fl_list_box_empty (GtkListBox *list)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

void
fl_box_empty (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

static GtkSizeRequestMode
height_for_width (GtkWidget *bin)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure_narrow (GtkWidget *bin, GtkOrientation orientation, int for_size, int *minimum,
                int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (gtk_widget_get_first_child (bin), orientation,
                      orientation == GTK_ORIENTATION_HORIZONTAL ? -1 : for_size, minimum, natural,
                      NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = *minimum;
}

static void
allocate_child (GtkWidget *bin, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (bin), width, height, baseline, NULL);
}

void
fl_bin_keep_narrow (gpointer bin)
{
  gtk_widget_set_layout_manager (
      bin, gtk_custom_layout_new (height_for_width, measure_narrow, allocate_child));
}

void
fl_alert (GtkWidget *widget_in_window, const char *heading, const char *text)
{
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget_in_window)), heading, text);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

char *
fl_escape_mnemonics (const char *text)
{
  GString *escaped = g_string_new (text);

  g_string_replace (escaped, "_", "__", 0);
  return g_string_free (escaped, FALSE);
}

void
fl_widget_set_usable (GtkWidget *widget, gboolean usable)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (!usable && focus != NULL && gtk_widget_is_ancestor (focus, widget))
    gtk_root_set_focus (root, NULL);
  gtk_widget_set_sensitive (widget, usable);
}

void
fl_widget_ignore_scrolling (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++) {
    g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

    if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
      gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
  }
}

GTask *
fl_widget_task_new (gpointer widget, GCancellable *cancellable, GAsyncReadyCallback callback)
{
  return g_task_new (NULL, cancellable, callback, g_object_ref (widget));
}
