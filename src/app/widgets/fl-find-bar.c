#include "fl-find-bar.h"

#include "fl-properties.h"
#include "fl-replace-all.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A longer selection is not what the user means to look for. */
#define MAX_SELECTED_CHARACTERS 200

struct _FlFindBar {
  AdwBin parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkSourceSearchContext *search; /* NULL while it is closed, since it follows every edit. */
  guint count_source;

  GtkSourceSearchSettings *settings;
  GtkWidget *find_entry;
  GtkLabel *count_label;
  GtkToggleButton *replace_toggle;
  GtkWidget *replace_entry;
};

G_DEFINE_FINAL_TYPE (FlFindBar, fl_find_bar, ADW_TYPE_BIN)

static guint moved_signal;
static guint replacing_all_signal;

static char *
describe_count (FlFindBar *self, int count)
{
  GtkTextIter start, end;
  int position;

  if (count < 0 || gtk_source_search_settings_get_search_text (self->settings) == NULL)
    return g_strdup ("");
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  position = gtk_source_search_context_get_occurrence_position (self->search, &start, &end);
  if (position <= 0)
    return g_strdup_printf (ngettext ("%d match", "%d matches", count), count);
  /* Translators: which match of a search is selected, as in “2 of 5”. */
  return g_strdup_printf (_ ("%d of %d"), position, count);
}

static void
show_count (FlFindBar *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean has_text, can_replace;
  int count; /* -1 while it is being counted. */

  if (self->search == NULL)
    return;
  count = gtk_source_search_context_get_occurrences_count (self->search);
  has_text = gtk_source_search_settings_get_search_text (self->settings) != NULL;
  can_replace = has_text && gtk_text_view_get_editable (self->view);
  fl_label_take (self->count_label, describe_count (self, count));
  fl_widget_set_css_class (self->find_entry, "error", has_text && count == 0);
  gtk_widget_action_set_enabled (widget, "find.replace", can_replace);
  gtk_widget_action_set_enabled (widget, "find.replace-all", can_replace);
}

static gboolean
on_count_due (gpointer data)
{
  FlFindBar *self = data;

  self->count_source = 0;
  show_count (self);
  return G_SOURCE_REMOVE;
}

/* Undoing a Replace All moves the cursor for every match, and each count would walk the text. */
static void
show_count_soon (FlFindBar *self)
{
  if (self->count_source == 0)
    self->count_source = g_idle_add (on_count_due, self);
}

static void
select_match (FlFindBar *self, const GtkTextIter *from, gboolean forward)
{
  GtkTextIter start, end;
  gboolean is_found;

  if (forward)
    is_found = gtk_source_search_context_forward (self->search, from, &start, &end, NULL);
  else
    is_found = gtk_source_search_context_backward (self->search, from, &start, &end, NULL);
  if (!is_found)
    return;
  gtk_text_buffer_select_range (self->buffer, &start, &end);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0.25, FALSE,
                                0, 0);
  g_signal_emit (self, moved_signal, 0);
}

/* The selected match stays selected for as long as it matches. */
static void
on_search_changed (FlFindBar *self)
{
  GtkTextIter start;

  if (self->search == NULL)
    return;
  gtk_source_search_settings_set_search_text (
      self->settings, gtk_editable_get_text (GTK_EDITABLE (self->find_entry)));
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, NULL);
  gtk_text_buffer_place_cursor (self->buffer, &start);
  select_match (self, &start, TRUE);
  show_count (self);
}

static void
begin_search (FlFindBar *self)
{
  if (self->search != NULL)
    return;
  self->search = gtk_source_search_context_new (GTK_SOURCE_BUFFER (self->buffer), self->settings);
  fl_connect (self->search, "notify::occurrences-count", show_count_soon, self);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  show_count (self);
}

static void
take_selection (FlFindBar *self)
{
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  if (!gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end) ||
      gtk_text_iter_get_line (&start) != gtk_text_iter_get_line (&end) ||
      gtk_text_iter_get_offset (&end) - gtk_text_iter_get_offset (&start) >
          MAX_SELECTED_CHARACTERS ||
      gtk_source_search_context_get_occurrence_position (self->search, &start, &end) > 0)
    return;
  text = gtk_text_iter_get_text (&start, &end);
  gtk_editable_set_text (GTK_EDITABLE (self->find_entry), text);
}

void
fl_find_bar_open (FlFindBar *self, gboolean offers_replacing)
{
  begin_search (self);
  take_selection (self);
  gtk_toggle_button_set_active (self->replace_toggle,
                                offers_replacing && gtk_text_view_get_editable (self->view));
  gtk_widget_grab_focus (self->find_entry);
}

gboolean
fl_find_bar_close (FlFindBar *self)
{
  if (self->search == NULL)
    return FALSE;
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  g_clear_object (&self->search);
  return TRUE;
}

void
fl_find_bar_step (FlFindBar *self, gboolean forward)
{
  GtkTextIter start, end;

  if (gtk_source_search_settings_get_search_text (self->settings) == NULL) {
    fl_find_bar_open (self, gtk_toggle_button_get_active (self->replace_toggle));
    return;
  }
  begin_search (self);
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  select_match (self, forward ? &end : &start, forward);
}

static void
on_step (GtkWidget *widget, const char *name, GVariant *forward)
{
  fl_find_bar_step (FL_FIND_BAR (widget), g_variant_get_boolean (forward));
}

static void
on_close (GtkWidget *widget, const char *name, GVariant *parameter)
{
  fl_find_bar_close (FL_FIND_BAR (widget));
}

/* Only a match that the user can see selected is replaced. Otherwise this goes to the next one. */
static void
on_replace (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FlFindBar *self = FL_FIND_BAR (widget);
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->replace_entry));
  GtkTextIter start, end;

  if (self->search == NULL)
    return;
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  if (gtk_source_search_context_replace (self->search, &start, &end, text, -1, NULL))
    select_match (self, &end, TRUE);
  else
    select_match (self, &start, TRUE);
}

static void
on_replace_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FlFindBar *self = FL_FIND_BAR (widget);
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->replace_entry));
  g_autofree char *message = NULL;
  guint count;

  if (self->search == NULL)
    return;
  g_signal_emit (self, replacing_all_signal, 0);
  count = fl_replace_all (self->search, text);
  if (count == 0)
    return;
  message = g_strdup_printf (ngettext ("%u match was replaced", "%u matches were replaced", count),
                             count);
  fl_toast (widget, message);
  /* So that Ctrl+Z undoes it. */
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
on_find_activated (FlFindBar *self)
{
  fl_find_bar_step (self, TRUE);
}

static void
on_replace_activated (GtkWidget *self)
{
  gtk_widget_activate_action (self, "find.replace", NULL);
}

static void
on_editable_changed (FlFindBar *self)
{
  gboolean is_editable = gtk_text_view_get_editable (self->view);

  gtk_widget_set_visible (GTK_WIDGET (self->replace_toggle), is_editable);
  if (!is_editable)
    gtk_toggle_button_set_active (self->replace_toggle, FALSE);
  show_count (self);
}

FlFindBar *
fl_find_bar_new (GtkSourceView *view)
{
  FlFindBar *self = g_object_new (FL_TYPE_FIND_BAR, NULL);

  self->view = GTK_TEXT_VIEW (view);
  self->buffer = gtk_text_view_get_buffer (self->view);
  fl_connect (self->settings, "notify::case-sensitive", on_search_changed, self);
  fl_connect (self->buffer, "mark-set", show_count_soon, self);
  fl_connect (view, "notify::editable", on_editable_changed, self);
  on_editable_changed (self);
  return self;
}

/* A buffer drops its selection when it loses the primary clipboard, as it would to the entries. */
static void
fl_find_bar_map (GtkWidget *widget)
{
  FlFindBar *self = FL_FIND_BAR (widget);
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_selection_clipboard (self->buffer,
                                              gtk_widget_get_primary_clipboard (widget));
  gtk_text_buffer_select_range (self->buffer, &start, &end);
  GTK_WIDGET_CLASS (fl_find_bar_parent_class)->map (widget);
}

static void
fl_find_bar_unmap (GtkWidget *widget)
{
  gtk_text_buffer_add_selection_clipboard (FL_FIND_BAR (widget)->buffer,
                                           gtk_widget_get_primary_clipboard (widget));
  GTK_WIDGET_CLASS (fl_find_bar_parent_class)->unmap (widget);
}

static void
fl_find_bar_dispose (GObject *object)
{
  g_clear_object (&FL_FIND_BAR (object)->search);
  g_clear_handle_id (&FL_FIND_BAR (object)->count_source, g_source_remove);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_FIND_BAR);

  G_OBJECT_CLASS (fl_find_bar_parent_class)->dispose (object);
}

static void
fl_find_bar_class_init (FlFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_find_bar_dispose;
  widget_class->map = fl_find_bar_map;
  widget_class->unmap = fl_find_bar_unmap;
  moved_signal = fl_signal_new ("moved", FL_TYPE_FIND_BAR);
  replacing_all_signal = fl_signal_new ("replacing-all", FL_TYPE_FIND_BAR);

  gtk_widget_class_install_action (widget_class, "find.step", "b", on_step);
  gtk_widget_class_install_action (widget_class, "find.replace", NULL, on_replace);
  gtk_widget_class_install_action (widget_class, "find.replace-all", NULL, on_replace_all);
  gtk_widget_class_install_action (widget_class, "find.close", NULL, on_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "find.step",
                                       "b", FALSE);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-find-bar"));
  gtk_widget_class_bind_template_child (widget_class, FlFindBar, settings);
  gtk_widget_class_bind_template_child (widget_class, FlFindBar, find_entry);
  gtk_widget_class_bind_template_child (widget_class, FlFindBar, count_label);
  gtk_widget_class_bind_template_child (widget_class, FlFindBar, replace_toggle);
  gtk_widget_class_bind_template_child (widget_class, FlFindBar, replace_entry);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_find_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_replace_activated);
}

static void
fl_find_bar_init (FlFindBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
