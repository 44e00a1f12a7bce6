#include "fl-editor.h"

#include "fl-file-drop.h"
#include "fl-launch-source.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* More than this would hold up the main loop while it is laid out. */
#define MAX_CONSOLE_BYTES 4000

struct _FlEditor {
  AdwBin parent_instance;

  FlDocument *document;
  gboolean shows_whole_file;
  gboolean shows_stand_in; /* In place of text that is not read yet, is too long, or is SPIR-V. */
  gboolean filling;
  guint open_actions; /* Such as replacing every match, or undoing that. */
  gboolean changed_in_action;
  gboolean awaits_findings; /* The first of a newly opened file, which is not edited yet. */

  GtkLabel *name_label;
  GtkLabel *file_label;
  GtkWidget *unsaved_mark;
  GtkWidget *placeholder;
  FlTextPane *pane;
  GtkTextBuffer *buffer; /* The pane's. */
  GtkWidget *console;
  GtkLabel *console_title;
  GtkLabel *console_text;
};

G_DEFINE_FINAL_TYPE (FlEditor, fl_editor, ADW_TYPE_BIN)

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
  gboolean is_empty = gtk_text_buffer_get_char_count (self->buffer) == 0;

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

/* It @starts_open unless it was there already, since the user may have opened or closed it. */
static void
show_console (FlEditor *self, const char *title, const char *text, gboolean starts_open)
{
  if (!gtk_widget_get_visible (self->console) ||
      !g_str_equal (gtk_label_get_label (self->console_title), title))
    gtk_expander_set_expanded (GTK_EXPANDER (self->console), starts_open);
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
    show_console (self, _ ("The kernel printed"), printed, TRUE);
}

static guint
find_weightiest_line (GArray *remarks)
{
  for (guint i = 0; i < remarks->len; i++)
    if (g_array_index (remarks, FlRemark, i).is_error)
      return g_array_index (remarks, FlRemark, i).line;
  return g_array_index (remarks, FlRemark, 0).line;
}

void
fl_editor_show_findings (FlEditor *self, GArray *remarks)
{
  fl_text_pane_mark (self->pane, remarks);
  if (remarks->len == 0 || !self->awaits_findings)
    return;
  self->awaits_findings = FALSE;
  if (fl_text_pane_keeps_line (self->pane))
    fl_text_pane_reveal_line (self->pane, find_weightiest_line (remarks));
}

void
fl_editor_go_to_line (FlEditor *self, guint line)
{
  fl_text_pane_go_to_line (self->pane, line);
  gtk_widget_grab_focus (GTK_WIDGET (fl_text_pane_get_view (self->pane)));
}

FlTextPane *
fl_editor_get_pane (FlEditor *self)
{
  return self->pane;
}

static void
replace_text (FlEditor *self, const char *text, gboolean undoable)
{
  GtkTextBuffer *buffer = self->buffer;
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
  gboolean fits = strlen (text) <= FL_MAX_SHOWN_TEXT_BYTES;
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
  gtk_text_view_set_editable (fl_text_pane_get_view (self->pane), !is_stand_in);
  replace_text (self, text, undoable);
}

/* The source of a report or of a recorded launch is often long, and has many kernels. */
static void
reveal_kernel (FlEditor *self, const FlCase *work)
{
  const char *text = fl_document_get_text (self->document);

  if (work->launches->len > 0 && !self->shows_stand_in)
    fl_text_pane_scroll_to_line (
        self->pane, fl_source_find_kernel_line (text, fl_case_launch (work, 0)->kernel));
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
  if (state->report != NULL && state->draft != NULL) {
    reveal_kernel (self, state->draft->work);
    self->awaits_findings = TRUE;
  }
  /* The first line says only that the build failed. The rest may be about another source. */
  if (strchr (log, '\n') != NULL && (remarks->len > 0 || count_other_sources (state->draft) > 0))
    show_console (self, _ ("Build log"), strchr (log, '\n') + 1, remarks->len == 0);
  else
    show_console (self, _ ("Build log"), NULL, FALSE);
  if (state->file_text != NULL && state->draft != NULL && state->draft->source_path != NULL &&
      !g_str_equal (state->draft->source_path, state->path))
    g_array_set_size (remarks, 0); /* They are about the lines of another file. */
  if (state->error_line > 0 && !self->shows_stand_in) {
    FlRemark remark = { .line = state->error_line, .is_error = TRUE, .text = g_strdup (log) };

    g_array_append_val (remarks, remark);
  }
  fl_text_pane_mark (self->pane, remarks);
  if (remarks->len > 0)
    fl_text_pane_reveal_line (self->pane, g_array_index (remarks, FlRemark, 0).line);
}

static void
on_opened (FlEditor *self)
{
  self->awaits_findings = TRUE;
  fl_text_pane_scroll_to_line (self->pane, 1);
  on_built (self);
}

static void
on_text_changed (FlEditor *self)
{
  g_autofree char *text = NULL;

  if (self->filling || self->shows_stand_in)
    return;
  self->awaits_findings = FALSE;
  /* One action can be thousands of changes, too many to copy the text for each. */
  self->changed_in_action = self->open_actions > 0;
  if (self->changed_in_action)
    return;
  text = dup_text (self);
  fl_document_set_source (self->document, text);
  show_title (self);
}

static void
on_action_begun (FlEditor *self)
{
  self->open_actions++;
}

static void
on_action_ended (FlEditor *self)
{
  self->open_actions--;
  if (self->changed_in_action)
    on_text_changed (self);
}

static void
follow_action (FlEditor *self, const char *begin_signal, const char *end_signal)
{
  fl_connect (self->buffer, begin_signal, on_action_begun, self);
  g_signal_connect_object (self->buffer, end_signal, G_CALLBACK (on_action_ended), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void
fl_editor_set_document (FlEditor *self, FlDocument *document)
{
  self->document = document;
  fl_connect (document, "opened", on_opened, self);
  fl_connect (document, "working", show_title, self);
  fl_connect (document, "built", on_built, self);
  fl_connect (document, "edited", show_title, self);
  show_title (self);
}

static void
fl_editor_dispose (GObject *object)
{
  FL_EDITOR (object)->filling = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_EDITOR);

  G_OBJECT_CLASS (fl_editor_parent_class)->dispose (object);
}

static void
fl_editor_class_init (FlEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_editor_dispose;

  g_type_ensure (FL_TYPE_TEXT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-editor"));
  gtk_widget_class_bind_template_child (widget_class, FlEditor, name_label);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, file_label);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, unsaved_mark);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, placeholder);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, pane);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console_title);
  gtk_widget_class_bind_template_child (widget_class, FlEditor, console_text);
}

static void
fl_editor_init (FlEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->buffer = fl_text_pane_get_buffer (self->pane);
  fl_text_pane_set_up (self->pane, FL_TEXT_EDITED_SOURCE, _ ("Kernel source"));
  fl_widget_accept_files (GTK_WIDGET (self), NULL);
  fl_text_view_refuse_files (fl_text_pane_get_view (self->pane));
  fl_connect (self->buffer, "changed", on_text_changed, self);
  follow_action (self, "begin-user-action", "end-user-action");
  follow_action (self, "undo", "undo");
  follow_action (self, "redo", "redo");
}
