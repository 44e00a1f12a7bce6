#include "fl-line-notes.h"

#include "fl-abridge.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-widgets.h"

/* More than this would hold up the main loop while it is laid out. */
#define MAX_NOTES 200
#define MAX_NOTE_CHARACTERS 400

/* In pixels. */
#define GAP 18
#define RIGHT_MARGIN 4

typedef struct {
  FlNoteKind kind;
  GtkWidget *label;  /* The view owns it. */
  GtkTextMark *mark; /* On its line; the buffer owns it. */

  gboolean is_beside;
  int below; /* How far under the line's text it begins. */
} Note;

struct _FlLineNotes {
  GObject parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  /* A view cannot let go of an overlay in GTK 4.8, so notes are hidden and used again. */
  GPtrArray *notes;
  GHashTable *rooms; /* A height → the tag that leaves so much room under a line. */

  int width; /* That the notes were fitted to, or 0 if they must be fitted again. */
  guint update_source;
  guint scroll_source;
};

G_DEFINE_FINAL_TYPE (FlLineNotes, fl_line_notes, G_TYPE_OBJECT)

static int
get_line (const Note *note)
{
  GtkTextIter place;

  gtk_text_buffer_get_iter_at_mark (gtk_text_mark_get_buffer (note->mark), &place, note->mark);
  return gtk_text_iter_get_line (&place);
}

static int
compare_notes (gconstpointer a, gconstpointer b)
{
  const Note *first = *(Note *const *) a, *second = *(Note *const *) b;
  int distance = get_line (first) - get_line (second);

  return distance != 0 ? distance : (int) first->kind - (int) second->kind;
}

static GdkRectangle
locate_line_end (FlLineNotes *self, int line)
{
  GdkRectangle place;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_line (self->buffer, &end, line);
  if (!gtk_text_iter_ends_line (&end))
    gtk_text_iter_forward_to_line_end (&end);
  gtk_text_view_get_iter_location (self->view, &end, &place);
  return place;
}

static void
free_rooms (FlLineNotes *self)
{
  GtkTextIter start, end;
  GHashTableIter iter;
  gpointer tag;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  g_hash_table_iter_init (&iter, self->rooms);
  while (g_hash_table_iter_next (&iter, NULL, &tag))
    gtk_text_buffer_remove_tag (self->buffer, tag, &start, &end);
}

static void
leave_room (FlLineNotes *self, int line, int height)
{
  GtkTextTag *tag = g_hash_table_lookup (self->rooms, GINT_TO_POINTER (height));
  GtkTextIter start, end;

  if (tag == NULL) {
    tag = gtk_text_buffer_create_tag (self->buffer, NULL, "pixels-below-lines", height, NULL);
    g_hash_table_insert (self->rooms, GINT_TO_POINTER (height), tag);
  }
  gtk_text_buffer_get_iter_at_line (self->buffer, &start, line);
  end = start;
  gtk_text_iter_forward_line (&end);
  gtk_text_buffer_apply_tag (self->buffer, tag, &start, &end);
}

/* Returns the height that it takes under its line. */
static int
fit_note (FlLineNotes *self, Note *note, gboolean is_first)
{
  int full_width = MAX (self->width - GAP - RIGHT_MARGIN, 1);
  int least_width, width, height;

  gtk_widget_set_size_request (note->label, -1, -1);
  gtk_widget_measure (note->label, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, &width, NULL,
                      NULL);
  note->is_beside = is_first &&
                    strchr (gtk_label_get_label (GTK_LABEL (note->label)), '\n') == NULL &&
                    locate_line_end (self, get_line (note)).x + width <= full_width;
  width = MAX (MIN (width, full_width), least_width);
  gtk_widget_measure (note->label, GTK_ORIENTATION_VERTICAL, width, &height, NULL, NULL, NULL);
  /* An overlay gets its least size. */
  gtk_widget_set_size_request (note->label, width, height);
  return note->is_beside ? 0 : height;
}

static void
fit_notes (FlLineNotes *self)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();

  for (guint i = 0; i < self->notes->len; i++) {
    Note *note = g_ptr_array_index (self->notes, i);

    if (gtk_widget_get_visible (note->label))
      g_ptr_array_add (shown, note);
  }
  g_ptr_array_sort (shown, compare_notes);
  free_rooms (self);
  for (guint i = 0; i < shown->len;) {
    int line = get_line (g_ptr_array_index (shown, i));
    guint first = i;
    int height = 0;

    for (; i < shown->len && get_line (g_ptr_array_index (shown, i)) == line; i++) {
      Note *note = g_ptr_array_index (shown, i);

      note->below = height;
      height += fit_note (self, note, i == first);
    }
    if (height > 0)
      leave_room (self, line, height);
  }
}

static void
place_note (FlLineNotes *self, const Note *note)
{
  GdkRectangle end = locate_line_end (self, get_line (note));
  int height;

  gtk_widget_get_size_request (note->label, NULL, &height);
  if (note->is_beside)
    gtk_text_view_move_overlay (self->view, note->label, end.x + GAP,
                                end.y + (end.height - height) / 2);
  else
    gtk_text_view_move_overlay (self->view, note->label, GAP, end.y + end.height + note->below);
  gtk_widget_set_opacity (note->label, 1);
}

/* The view needs a turn of the main loop to make the room, so fitting and placing take one each. */
static gboolean
update (gpointer data)
{
  FlLineNotes *self = data;
  GdkRectangle visible;

  gtk_text_view_get_visible_rect (self->view, &visible);
  if (visible.width > 0 && visible.width != self->width) {
    self->width = visible.width;
    fit_notes (self);
    return G_SOURCE_CONTINUE;
  }
  for (guint i = 0; i < self->notes->len && self->width > 0; i++) {
    const Note *note = g_ptr_array_index (self->notes, i);

    if (gtk_widget_get_visible (note->label))
      place_note (self, note);
  }
  self->update_source = 0;
  return G_SOURCE_REMOVE;
}

static void
update_soon (FlLineNotes *self)
{
  if (self->update_source == 0 && self->notes->len > 0)
    self->update_source = g_idle_add (update, self);
}

static void
fit_soon (FlLineNotes *self)
{
  self->width = 0;
  update_soon (self);
}

static gboolean
follow_scrolling (gpointer data)
{
  FlLineNotes *self = data;
  const Note *note = g_ptr_array_index (self->notes, 0);

  /* Not just an allocation: the view may ask for a new size during it, and GTK loses that request
   * unless the view's ancestors are being allocated too. */
  gtk_widget_queue_resize (gtk_widget_get_parent (note->label));
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

/* In GTK 4.8 overlays scroll only when they are next allocated. That cannot be asked for at once,
 * since a view may scroll while it is being drawn. */
static void
on_scrolled (FlLineNotes *self)
{
  if (self->scroll_source == 0 && self->notes->len > 0)
    self->scroll_source = g_idle_add_full (G_PRIORITY_HIGH, follow_scrolling, self, NULL);
  update_soon (self);
}

static Note *
take_spare_note (FlLineNotes *self)
{
  GtkTextIter start;
  Note *note;

  for (guint i = 0; i < self->notes->len; i++) {
    note = g_ptr_array_index (self->notes, i);
    if (!gtk_widget_get_visible (note->label))
      return note;
  }
  note = g_new0 (Note, 1);
  note->label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "xalign", 0.0f, "can-target", FALSE, NULL);
  gtk_widget_add_css_class (note->label, "line-note");
  gtk_text_view_add_overlay (self->view, note->label, 0, 0);
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  note->mark = gtk_text_buffer_create_mark (self->buffer, NULL, &start, FALSE);
  g_ptr_array_add (self->notes, note);
  return note;
}

static void
add_note (FlLineNotes *self, FlNoteKind kind, const FlRemark *remark)
{
  g_autofree char *text = fl_abridge (remark->text, MAX_NOTE_CHARACTERS);
  Note *note = take_spare_note (self);
  GtkTextIter start;

  note->kind = kind;
  gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) MAX (remark->line, 1) - 1);
  gtk_text_buffer_move_mark (self->buffer, note->mark, &start);
  fl_label_update (GTK_LABEL (note->label), text);
  fl_widget_set_css_class (note->label, "value", kind == FL_NOTE_VALUE);
  fl_widget_set_css_class (note->label, "wrong", remark->is_error);
  gtk_widget_set_opacity (note->label, 0); /* Until it is in its place. */
  gtk_widget_set_visible (note->label, TRUE);
}

static void
hide_notes (FlLineNotes *self, FlNoteKind kind)
{
  for (guint i = 0; i < self->notes->len; i++) {
    Note *note = g_ptr_array_index (self->notes, i);

    if (note->kind == kind)
      gtk_widget_set_visible (note->label, FALSE);
  }
}

/* Values belong to the text that ran. A message stays, since it says what is still to be mended. */
static void
on_text_changed (FlLineNotes *self)
{
  hide_notes (self, FL_NOTE_VALUE);
  fit_soon (self);
}

void
fl_line_notes_set (FlLineNotes *self, FlNoteKind kind, GArray *remarks)
{
  hide_notes (self, kind);
  for (guint i = 0; i < MIN (remarks->len, MAX_NOTES); i++)
    add_note (self, kind, &g_array_index (remarks, FlRemark, i));
  fit_soon (self);
}

FlLineNotes *
fl_line_notes_new (GtkTextView *view)
{
  FlLineNotes *self = g_object_new (FL_TYPE_LINE_NOTES, NULL);
  GtkScrollable *scrollable = GTK_SCROLLABLE (view);

  self->view = view;
  self->buffer = gtk_text_view_get_buffer (view);
  fl_connect (self->buffer, "changed", on_text_changed, self);
  fl_connect (view, "map", fit_soon, self);
  /* These tell of a new size, and of lines whose height has become known. */
  fl_connect (gtk_scrollable_get_hadjustment (scrollable), "changed", update_soon, self);
  fl_connect (gtk_scrollable_get_vadjustment (scrollable), "notify", on_scrolled, self);
  return self;
}

static void
fl_line_notes_finalize (GObject *object)
{
  FlLineNotes *self = FL_LINE_NOTES (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_handle_id (&self->scroll_source, g_source_remove);
  g_ptr_array_unref (self->notes);
  g_hash_table_unref (self->rooms);

  G_OBJECT_CLASS (fl_line_notes_parent_class)->finalize (object);
}

static void
fl_line_notes_class_init (FlLineNotesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_line_notes_finalize;
}

static void
fl_line_notes_init (FlLineNotes *self)
{
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->rooms = g_hash_table_new (NULL, NULL);
}
