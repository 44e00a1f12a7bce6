#include "fl-trace-strip.h"

#include "fl-properties.h"
#include "fl-trace-summary.h"
#include "fl-widgets.h"

struct _FlTraceStrip {
  AdwBin parent_instance;

  GtkWidget *strip;
  GtkStack *marks;
  GtkImage *icon;
  GtkSpinner *spinner;
  GtkLabel *headline;
  GtkLabel *details;
  GtkWidget *stop_button;
  GtkWidget *check_button;
  GtkProgressBar *progress_bar;
};

G_DEFINE_FINAL_TYPE (FlTraceStrip, fl_trace_strip, ADW_TYPE_BIN)

static void
show_work (FlTraceStrip *self, const FlTraceProgress *progress)
{
  gboolean is_busy = progress->stage != FL_STAGE_IDLE;

  gtk_stack_set_visible_child_name (self->marks, is_busy ? "spinner" : "icon");
  gtk_spinner_set_spinning (self->spinner, is_busy);
  gtk_widget_set_visible (self->stop_button, is_busy);
  gtk_widget_set_visible (self->check_button, !is_busy && progress->diagnosis == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->progress_bar), is_busy && progress->fraction_done >= 0);
  gtk_progress_bar_set_fraction (self->progress_bar, MAX (progress->fraction_done, 0));
}

static void
update (FlTraceStrip *self, FlTraceState *state)
{
  const FlTraceProgress *progress = fl_trace_state_get_progress (state);
  g_auto (FlTraceSummary) summary = { 0 };

  show_work (self, progress);
  if (progress->name == NULL)
    return;
  summary =
      fl_trace_summarise (progress, fl_launch_list_get_tally (fl_trace_state_get_launches (state)));
  fl_strip_show_status (self->strip, summary.look);
  fl_image_show_status (self->icon, summary.look);
  fl_label_update (self->headline, summary.headline);
  fl_label_update (self->details, summary.details);
}

void
fl_trace_strip_set_state (FlTraceStrip *self, FlTraceState *state)
{
  fl_connect (state, "changed", update, self);
  update (self, state);
}

static void
fl_trace_strip_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_TRACE_STRIP);

  G_OBJECT_CLASS (fl_trace_strip_parent_class)->dispose (object);
}

static void
fl_trace_strip_class_init (FlTraceStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_trace_strip_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-trace-strip"));
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, strip);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, marks);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, icon);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, headline);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, details);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, check_button);
  gtk_widget_class_bind_template_child (widget_class, FlTraceStrip, progress_bar);
}

static void
fl_trace_strip_init (FlTraceStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
