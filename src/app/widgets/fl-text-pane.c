#include "fl-text-pane.h"

#include "fl-find-bar.h"
#include "fl-line-notes.h"
#include "fl-mark-icons.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-widgets.h"

#include <gtksourceview/gtksource.h>
#include <math.h>

#define MAX_MARKS 100

/* From the top, as a share of the view's height. */
#define WANTED_LINE_PLACE 0.15

struct _FlTextPane {
  AdwBin parent_instance;

  FlTextKind kind;
  guint scroll_source;
  gboolean is_moving_bar; /* A change of the bar is not the user's. */

  /* A view lays its text out bit by bit, so these are kept to until the user scrolls. */
  guint wanted_line;   /* Or 0. */
  guint revealed_line; /* Or 0. It takes the place of that one if the view becomes too short. */
  gboolean is_at_end;

  FlLineNotes *notes;
  FlFindBar *find_bar; /* NULL until it is first wanted. */

  GtkBox *column;
  GtkSourceView *view;
  GtkWidget *scroll_bar;
  GtkAdjustment *scrolled; /* The bar's. */
  GtkSourceBuffer *buffer;
};

G_DEFINE_FINAL_TYPE (FlTextPane, fl_text_pane, ADW_TYPE_BIN)

static const char *const categories[] = { FL_WARNING_CATEGORY, FL_ERROR_CATEGORY };

void
fl_text_pane_set_up (FlTextPane *self, FlTextKind kind, const char *label)
{
  gboolean is_source = kind != FL_TEXT_OUTPUT;
  gboolean is_edited = kind == FL_TEXT_EDITED_SOURCE;

  self->kind = kind;
  g_object_set (self->view, "show-line-numbers", is_source, "editable", is_edited, "cursor-visible",
                is_edited, "left-margin", is_source ? 4 : 14, NULL);
  g_object_set (self->buffer, "enable-undo", is_edited, "highlight-matching-brackets", is_edited,
                NULL);
  if (is_source)
    fl_mark_icons_add (self->view);
  fl_widget_set_accessible_label (self->view, label);
}

GtkTextView *
fl_text_pane_get_view (FlTextPane *self)
{
  return GTK_TEXT_VIEW (self->view);
}

GtkTextBuffer *
fl_text_pane_get_buffer (FlTextPane *self)
{
  return GTK_TEXT_BUFFER (self->buffer);
}

void
fl_text_pane_mark (FlTextPane *self, GArray *remarks)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_source_buffer_remove_source_marks (self->buffer, &start, &end, NULL);
  for (guint i = MIN (remarks->len, MAX_MARKS); i-- > 0;) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);

    gtk_text_buffer_get_iter_at_line (buffer, &start, (int) MAX (remark->line, 1) - 1);
    gtk_source_buffer_create_source_mark (self->buffer, NULL, categories[remark->is_error], &start);
  }
  fl_line_notes_set (self->notes, FL_NOTE_MESSAGE, remarks);
}

void
fl_text_pane_show_values (FlTextPane *self, GArray *remarks)
{
  fl_line_notes_set (self->notes, FL_NOTE_VALUE, remarks);
}

static void
add_category (FlTextPane *self, gboolean is_error)
{
  static const GdkRGBA magenta = { 0.84f, 0.09f, 0.71f, 0.2f },
                       amber = { 0.9f, 0.65f, 0.04f, 0.2f };
  g_autoptr (GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new ();

  gtk_source_mark_attributes_set_background (attributes, is_error ? &magenta : &amber);
  gtk_source_view_set_mark_attributes (self->view, categories[is_error], attributes, is_error);
}

static void
follow_theme (FlTextPane *self)
{
  gtk_source_buffer_set_style_scheme (
      self->buffer,
      gtk_source_style_scheme_manager_get_scheme (
          gtk_source_style_scheme_manager_get_default (),
          adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark"
                                                                        : "Adwaita"));
}

void
fl_text_pane_follow_end (FlTextPane *self)
{
  self->is_at_end = TRUE;
}

static gboolean
is_in_sight (FlTextPane *self, guint line)
{
  GtkTextView *view = GTK_TEXT_VIEW (self->view);
  GdkRectangle visible;
  GtkTextIter start;
  int top, height;

  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), &start,
                                    (int) MAX (line, 1) - 1);
  gtk_text_view_get_line_yrange (view, &start, &top, &height);
  gtk_text_view_get_visible_rect (view, &visible);
  /* A line that is not laid out yet has no height. A message may come to stand under it. */
  return height > 0 && top >= visible.y && top + 2 * height <= visible.y + visible.height;
}

static void
keep_place (FlTextPane *self, GtkAdjustment *view)
{
  double page = gtk_adjustment_get_page_size (view);
  double end = gtk_adjustment_get_upper (view) - page;
  GtkTextIter start;
  int top;

  if (self->kind == FL_TEXT_OUTPUT && gtk_adjustment_get_value (view) >= end - 1)
    self->is_at_end = TRUE;
  if (self->is_at_end)
    gtk_adjustment_set_value (view, end);
  if (self->wanted_line == 0)
    return;
  if (self->revealed_line != 0 && !is_in_sight (self, self->revealed_line))
    self->wanted_line = self->revealed_line;
  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), &start,
                                    (int) self->wanted_line - 1);
  gtk_text_view_get_line_yrange (GTK_TEXT_VIEW (self->view), &start, &top, NULL);
  gtk_adjustment_set_value (view, floor (top - WANTED_LINE_PLACE * page));
}

static void
leave_place (FlTextPane *self)
{
  self->wanted_line = 0;
  self->is_at_end = FALSE;
}

/* A view loses its place when the lines in sight are deleted and inserted again. */
static void
hold_place (FlTextPane *self)
{
  GtkTextView *view = GTK_TEXT_VIEW (self->view);
  GdkRectangle visible;
  GtkTextIter start;

  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_line_at_y (view, &start,
                               visible.y + (int) ceil (WANTED_LINE_PLACE * visible.height), NULL);
  fl_text_pane_scroll_to_line (self, gtk_text_iter_get_line (&start) + 1);
}

/* The view's own scrolling misses the cursor after a long edit, whose lines have no height yet. */
static void
reveal_cursor (FlTextPane *self)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  fl_text_pane_reveal_line (self, gtk_text_iter_get_line (&cursor) + 1);
}

static FlFindBar *
get_find_bar (FlTextPane *self)
{
  if (self->find_bar == NULL) {
    self->find_bar = fl_find_bar_new (self->view);
    gtk_box_prepend (self->column, GTK_WIDGET (self->find_bar));
    fl_connect (self->find_bar, "moved", leave_place, self);
    fl_connect (self->find_bar, "replacing-all", hold_place, self);
  }
  return self->find_bar;
}

void
fl_text_pane_find (FlTextPane *self, gboolean offers_replacing)
{
  fl_find_bar_open (get_find_bar (self), offers_replacing);
}

void
fl_text_pane_find_again (FlTextPane *self, gboolean forward)
{
  fl_find_bar_step (get_find_bar (self), forward);
}

static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  FlTextPane *self = FL_TEXT_PANE (widget);

  return self->find_bar != NULL && fl_find_bar_close (self->find_bar);
}

static gboolean
move_scroll_bar (gpointer data)
{
  FlTextPane *self = data;
  GtkAdjustment *view = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  double upper = gtk_adjustment_get_upper (view), page = gtk_adjustment_get_page_size (view);

  keep_place (self, view);
  self->is_moving_bar = TRUE;
  gtk_adjustment_configure (self->scrolled, gtk_adjustment_get_value (view), 0, upper, page / 10,
                            page, page);
  self->is_moving_bar = FALSE;
  gtk_widget_set_opacity (self->scroll_bar, upper > page);
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

/* A text view changes its adjustment in the middle of a frame, which a bar that shared it would
 * warn about. */
static void
on_view_scrolled (FlTextPane *self)
{
  if (self->scroll_source == 0)
    self->scroll_source = g_idle_add (move_scroll_bar, self);
}

void
fl_text_pane_scroll_to_line (FlTextPane *self, guint line)
{
  self->wanted_line = MAX (line, 1);
  self->revealed_line = 0;
  on_view_scrolled (self);
}

void
fl_text_pane_reveal_line (FlTextPane *self, guint line)
{
  if (is_in_sight (self, line))
    self->revealed_line = line;
  else
    fl_text_pane_scroll_to_line (self, line);
}

void
fl_text_pane_go_to_line (FlTextPane *self, guint line)
{
  GtkTextIter start;

  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), &start,
                                    (int) MAX (line, 1) - 1);
  gtk_text_buffer_place_cursor (GTK_TEXT_BUFFER (self->buffer), &start);
  fl_text_pane_reveal_line (self, line);
}

gboolean
fl_text_pane_keeps_line (FlTextPane *self)
{
  return self->wanted_line != 0;
}

static void
on_bar_scrolled (FlTextPane *self)
{
  if (self->is_moving_bar)
    return;
  leave_place (self);
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)),
                            gtk_adjustment_get_value (self->scrolled));
}

static gboolean
on_event (FlTextPane *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_SCROLL || type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS ||
      type == GDK_TOUCH_BEGIN)
    leave_place (self);
  /* Scrolling on at the end changes nothing, and should not leave it. */
  if (type == GDK_SCROLL)
    on_view_scrolled (self);
  return GDK_EVENT_PROPAGATE;
}

/* Reading the language's definition is slow, and many people never look at a source. */
static void
fl_text_pane_map (GtkWidget *widget)
{
  FlTextPane *self = FL_TEXT_PANE (widget);

  if (self->kind != FL_TEXT_OUTPUT && gtk_source_buffer_get_language (self->buffer) == NULL)
    gtk_source_buffer_set_language (self->buffer,
                                    gtk_source_language_manager_get_language (
                                        gtk_source_language_manager_get_default (), "opencl"));
  follow_theme (self);
  on_view_scrolled (self);
  GTK_WIDGET_CLASS (fl_text_pane_parent_class)->map (widget);
}

static void
fl_text_pane_dispose (GObject *object)
{
  g_clear_object (&FL_TEXT_PANE (object)->notes);
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_TEXT_PANE);
  G_OBJECT_CLASS (fl_text_pane_parent_class)->dispose (object);

  g_clear_handle_id (&FL_TEXT_PANE (object)->scroll_source, g_source_remove);
}

static void
fl_text_pane_class_init (FlTextPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_text_pane_dispose;
  widget_class->map = fl_text_pane_map;

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);

  gtk_source_init ();
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-text-pane"));
  gtk_widget_class_bind_template_child (widget_class, FlTextPane, column);
  gtk_widget_class_bind_template_child (widget_class, FlTextPane, view);
  gtk_widget_class_bind_template_child (widget_class, FlTextPane, scroll_bar);
  gtk_widget_class_bind_template_child (widget_class, FlTextPane, scrolled);
  gtk_widget_class_bind_template_child (widget_class, FlTextPane, buffer);
  gtk_widget_class_bind_template_callback (widget_class, on_event);
}

static void
fl_text_pane_init (FlTextPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "notify",
                           G_CALLBACK (on_view_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->scrolled, "value-changed", G_CALLBACK (on_bar_scrolled), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "undo", G_CALLBACK (reveal_cursor), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (self->buffer, "redo", G_CALLBACK (reveal_cursor), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  self->notes = fl_line_notes_new (GTK_TEXT_VIEW (self->view));
  add_category (self, FALSE);
  add_category (self, TRUE);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_theme), self, G_CONNECT_SWAPPED);
}
