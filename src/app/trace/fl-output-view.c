#include "fl-output-view.h"

#include "fl-properties.h"
#include "fl-text-pane.h"
#include "fl-trace-summary.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define MOST_LINES 5000
#define MOST_CHARACTERS 500000

#define NOTES_HEIGHT 72

struct _FlOutputView {
  AdwBin parent_instance;

  FlTextPane *pane;
  GtkWidget *placeholder;
  GtkScrolledWindow *notes_scroller;
  GtkLabel *notes;
};

G_DEFINE_FINAL_TYPE (FlOutputView, fl_output_view, ADW_TYPE_BIN)

static void
drop_oldest (GtkTextBuffer *buffer)
{
  int spare_lines = gtk_text_buffer_get_line_count (buffer) - MOST_LINES;
  int spare_characters = gtk_text_buffer_get_char_count (buffer) - MOST_CHARACTERS;
  GtkTextIter start, end;

  if (spare_lines <= 0 && spare_characters <= 0)
    return;
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_iter_at_line (buffer, &end, MAX (spare_lines, 0));
  if (gtk_text_iter_get_offset (&end) < spare_characters)
    gtk_text_iter_set_offset (&end, spare_characters);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, "[…]\n", -1);
}

static void
on_printed (FlOutputView *self, const char *text)
{
  GtkTextBuffer *buffer = fl_text_pane_get_buffer (self->pane);
  GtkTextIter end;

  gtk_widget_set_visible (self->placeholder, FALSE);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, text, -1);
  drop_oldest (buffer);
}

static void
on_replaced (FlOutputView *self)
{
  gtk_text_buffer_set_text (fl_text_pane_get_buffer (self->pane), "", 0);
  gtk_widget_set_visible (self->placeholder, TRUE);
  fl_text_pane_follow_end (self->pane);
}

static void
show_notes (FlOutputView *self, FlTraceState *state)
{
  const FlTraceProgress *progress = fl_trace_state_get_progress (state);
  g_autofree char *text = fl_trace_progress_describe_recording (progress);
  gboolean has_notes = progress->notes != NULL && *progress->notes != '\0';

  /* The exit status alone is one line, and gets just the room that it needs. */
  gtk_scrolled_window_set_policy (self->notes_scroller, GTK_POLICY_NEVER,
                                  has_notes ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  gtk_label_set_wrap (self->notes, has_notes);
  gtk_label_set_ellipsize (self->notes, has_notes ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
  gtk_scrolled_window_set_min_content_height (self->notes_scroller, has_notes ? NOTES_HEIGHT : -1);
  gtk_widget_set_visible (GTK_WIDGET (self->notes_scroller), *text != '\0');
  fl_label_update (self->notes, text);
}

void
fl_output_view_set_state (FlOutputView *self, FlTraceState *state)
{
  fl_connect (state, "printed", on_printed, self);
  fl_connect (state, "replaced", on_replaced, self);
  fl_connect (state, "changed", show_notes, self);
}

static void
fl_output_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_OUTPUT_VIEW);

  G_OBJECT_CLASS (fl_output_view_parent_class)->dispose (object);
}

static void
fl_output_view_class_init (FlOutputViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_output_view_dispose;

  g_type_ensure (FL_TYPE_TEXT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-output-view"));
  gtk_widget_class_bind_template_child (widget_class, FlOutputView, pane);
  gtk_widget_class_bind_template_child (widget_class, FlOutputView, placeholder);
  gtk_widget_class_bind_template_child (widget_class, FlOutputView, notes_scroller);
  gtk_widget_class_bind_template_child (widget_class, FlOutputView, notes);
}

static void
fl_output_view_init (FlOutputView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_text_pane_set_up (self->pane, FL_TEXT_OUTPUT, _ ("Output of the program"));
}
