#include "fl-editor.h"

#include "fl-remark.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

/* More than this would hold up the main loop while it is laid out. */
#define MAX_CONSOLE_BYTES 4000
#define MAX_EDITED_BYTES (1 << 20)
#define MAX_MARKS 100

struct _FlEditor {
  AdwBin parent_instance;

  FlDocument *document;
  gboolean shows_whole_file;
  gboolean shows_stand_in; /* In place of text that is not read yet, is too long, or is SPIR-V. */
  gboolean filling;
  guint scroll_source;

  GtkLabel *name_label;
  GtkLabel *file_label;
  GtkWidget *unsaved_mark;
  GtkWidget *placeholder;
  GtkSourceView *view;
  GtkWidget *scroll_bar;
  GtkAdjustment *scrolled; /* The bar's. */
  GtkSourceBuffer *buffer;
  GtkWidget *console;
  GtkLabel *console_title;
  GtkLabel *console_text;
};

G_DEFINE_FINAL_TYPE (FlEditor, fl_editor, ADW_TYPE_BIN)

static const char *const categories[] = { "warning", "error" };

static char *
dup_text (FlEditor *self)
{
  char *text;

  g_object_get (self->buffer, "text", &text, NULL);
  return text;
}

static guint
count_other_sources (const FlDraft *draft)
{
  guint count = 0;

  if (draft == NULL)
    return 0;
  for (guint i = 0; i < draft->work->programs->len; i++)
    count += fl_case_program (draft->work, i)->sources->len;
  return count - 1;
}

/* Where Save puts the text and how, if that is not obvious. */
static char *
describe_file (const FlDocumentState *state)
{
  g_autofree char *name = NULL;

  if (state->file == NULL)
    return NULL;
  if (g_str_equal (state->file->path, state->path))
    return g_strdup (state->file->form.charset);
  name = g_filename_display_basename (state->file->path);
  return g_strjoin (" · ", name, state->file->form.charset, NULL);
}

static void
show_title (FlEditor *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  g_autofree char *file = describe_file (state);
  guint n_others = state->file_text == NULL ? count_other_sources (state->draft) : 0;
  gboolean is_empty = gtk_text_buffer_get_char_count (GTK_TEXT_BUFFER (self->buffer)) == 0;

  if (n_others > 0) {
    g_autofree char *others = g_strdup_printf (
        ngettext ("%u other source is not shown", "%u other sources are not shown", n_others),
        n_others);

    fl_text_take (&file, file != NULL ? g_strjoin (" · ", file, others, NULL) : g_strdup (others));
  }
  gtk_widget_set_visible (GTK_WIDGET (self->file_label), file != NULL);
  fl_label_update (self->file_label, file != NULL ? file : "");
  fl_label_take (self->name_label, state->path != NULL ? g_filename_display_basename (state->path)
                                                       : g_strdup (_ ("New kernel")));
  gtk_widget_set_visible (self->unsaved_mark, state->source_edited || state->form_edited);
  gtk_widget_set_visible (self->placeholder, is_empty && !state->is_opening);
}

static void
show_console (FlEditor *self, const char *title, const char *text)
{
  gtk_widget_set_visible (self->console, text != NULL && *text != '\0');
  fl_label_update (self->console_title, title);
  if (text != NULL)
    fl_label_take (self->console_text, g_strchomp (g_utf8_make_valid (
                                           text, (gssize) strnlen (text, MAX_CONSOLE_BYTES))));
}

void
fl_editor_show_output (FlEditor *self, const char *printed)
{
  if (fl_document_get_state (self->document)->error == NULL)
    show_console (self, _ ("The kernel printed"), printed);
}

void
fl_editor_mark (FlEditor *self, GArray *remarks)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_source_buffer_remove_source_marks (self->buffer, &start, &end, NULL);
  for (guint i = MIN (remarks->len, MAX_MARKS); i-- > 0;) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);
    GtkSourceMark *mark;

    gtk_text_buffer_get_iter_at_line (buffer, &start, (int) MAX (remark->line, 1) - 1);
    mark = gtk_source_buffer_create_source_mark (self->buffer, NULL, categories[remark->is_error],
                                                 &start);
    g_object_set_data_full (G_OBJECT (mark), "remark", g_strdup (remark->text), g_free);
    if (i == 0)
      gtk_text_view_scroll_to_mark (GTK_TEXT_VIEW (self->view), GTK_TEXT_MARK (mark), 0.2, FALSE, 0,
                                    0);
  }
}

static void
replace_text (FlEditor *self, const char *text, gboolean undoable)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  g_autofree char *before = dup_text (self);
  GtkTextIter start, end;

  if (undoable && g_str_equal (before, text))
    return;
  self->filling = TRUE;
  if (undoable)
    gtk_text_buffer_begin_user_action (buffer);
  else
    gtk_text_buffer_begin_irreversible_action (buffer);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, text, -1);
  if (undoable)
    gtk_text_buffer_end_user_action (buffer);
  else
    gtk_text_buffer_end_irreversible_action (buffer);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
  self->filling = FALSE;
}

/* Undo must never bring back text of another kind, since Save would put that in the file. */
static void
fill (FlEditor *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  const char *text = fl_document_get_text (self->document);
  gboolean fits = strlen (text) <= MAX_EDITED_BYTES;
  gboolean is_whole_file = state->file_text != NULL;
  gboolean is_spirv = fl_document_is_spirv (self->document);
  gboolean is_stand_in = state->is_opening || !fits || is_spirv;
  gboolean undoable =
      !is_stand_in && !self->shows_stand_in && is_whole_file == self->shows_whole_file;

  if (is_spirv)
    text = _ ("/* This program is SPIR-V, so it has no source to show. It runs again whenever its "
              "file changes. */");
  else if (!fits)
    text =
        _ ("/* The source is too long to edit here. It runs again whenever its file changes. */");
  self->shows_whole_file = is_whole_file;
  self->shows_stand_in = is_stand_in;
  gtk_text_view_set_editable (GTK_TEXT_VIEW (self->view), !is_stand_in);
  replace_text (self, text, undoable);
}

static void
on_built (FlEditor *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  const char *log = state->error != NULL ? state->error->message : "";
  g_autoptr (GArray) remarks = fl_remarks_from_log (
      log, state->draft != NULL ? fl_case_main_source (state->draft->work)->name : "");

  if (!state->source_edited)
    fill (self);
  show_title (self);
  /* The first line says only that the build failed. The rest may be about another source. */
  if (strchr (log, '\n') != NULL && (remarks->len > 0 || count_other_sources (state->draft) > 0))
    show_console (self, _ ("Build log"), strchr (log, '\n') + 1);
  else
    show_console (self, _ ("Build log"), NULL);
  if (state->file_text != NULL && state->draft != NULL && state->draft->source_path != NULL &&
      !g_str_equal (state->draft->source_path, state->path))
    g_array_set_size (remarks, 0); /* They are about the lines of another file. */
  if (state->error_line > 0 && !self->shows_stand_in) {
    FlRemark remark = { .line = state->error_line, .is_error = TRUE, .text = g_strdup (log) };

    g_array_append_val (remarks, remark);
  }
  fl_editor_mark (self, remarks);
}

static void
on_text_changed (FlEditor *self)
{
  g_autofree char *text = NULL;

  if (self->filling || self->shows_stand_in)
    return;
  text = dup_text (self);
  fl_document_set_source (self->document, text);
  show_title (self);
}

void
fl_editor_set_document (FlEditor *self, FlDocument *document)
{
  self->document = document;
  g_signal_connect_object (document, "opened", G_CALLBACK (on_built), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "working", G_CALLBACK (show_title), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "built", G_CALLBACK (on_built), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "edited", G_CALLBACK (show_title), self, G_CONNECT_SWAPPED);
  show_title (self);
}

static char *
on_query_tooltip (GtkSourceMarkAttributes *attributes, GObject *mark)
{
  return g_strdup (g_object_get_data (mark, "remark"));
}

static void
add_category (FlEditor *self, gboolean is_error)
{
  g_autoptr (GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new ();

  gtk_source_mark_attributes_set_background (attributes,
                                             is_error ? &(GdkRGBA){ 0.84f, 0.09f, 0.71f, 0.2f }
                                                      : &(GdkRGBA){ 0.9f, 0.65f, 0.04f, 0.2f });
  gtk_source_mark_attributes_set_icon_name (attributes,
                                            is_error ? "fl-wrong-symbolic" : "fl-trouble-symbolic");
  g_signal_connect (attributes, "query-tooltip-text", G_CALLBACK (on_query_tooltip), NULL);
  gtk_source_view_set_mark_attributes (self->view, categories[is_error], attributes, is_error);
}

static void
follow_theme (FlEditor *self)
{
  gtk_source_buffer_set_style_scheme (
      self->buffer,
      gtk_source_style_scheme_manager_get_scheme (
          gtk_source_style_scheme_manager_get_default (),
          adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark"
                                                                        : "Adwaita"));
}

static gboolean
move_scroll_bar (gpointer data)
{
  FlEditor *self = data;
  GtkAdjustment *view = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  double upper = gtk_adjustment_get_upper (view), page = gtk_adjustment_get_page_size (view);

  gtk_adjustment_configure (self->scrolled, gtk_adjustment_get_value (view), 0, upper, page / 10,
                            page, page);
  gtk_widget_set_opacity (self->scroll_bar, upper > page);
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

/* A text view changes its adjustment in the middle of a frame, which a bar that shared it would
 * warn about. */
static void
on_view_scrolled (FlEditor *self)
{
  if (self->scroll_source == 0)
    self->scroll_source = g_idle_add (move_scroll_bar, self);
}

static void
on_bar_scrolled (FlEditor *self)
{
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)),
                            gtk_adjustment_get_value (self->scrolled));
}

/* Reading the language's definition is slow, and many people never open the editor. */
static void
fl_editor_map (GtkWidget *widget)
{
  FlEditor *self = FL_EDITOR (widget);

  if (gtk_source_buffer_get_language (self->buffer) == NULL) {
    gtk_source_buffer_set_language (self->buffer,
                                    gtk_source_language_manager_get_language (
                                        gtk_source_language_manager_get_default (), "opencl"));
    follow_theme (self);
  }
  GTK_WIDGET_CLASS (fl_editor_parent_class)->map (widget);
}

static void
fl_editor_dispose (GObject *object)
{
  FL_EDITOR (object)->filling = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_EDITOR);
  g_clear_handle_id (&FL_EDITOR (object)->scroll_source, g_source_remove);

  G_OBJECT_CLASS (fl_editor_parent_class)->dispose (object);
}

static void
fl_editor_class_init (FlEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_editor_dispose;
  widget_class->map = fl_editor_map;

  gtk_source_init ();
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-editor"));
  gtk_widget_class_bind_template_child (widget_class, FlEditor, name_label);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, file_label);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, unsaved_mark);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, placeholder);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, view);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, scroll_bar);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, scrolled);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, buffer);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console_title);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console_text);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
}

static void
fl_editor_init (FlEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "notify",
                           G_CALLBACK (on_view_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->scrolled, "value-changed", G_CALLBACK (on_bar_scrolled), self,
                           G_CONNECT_SWAPPED);
  add_category (self, FALSE);
  add_category (self, TRUE);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_theme), self, G_CONNECT_SWAPPED);
}
