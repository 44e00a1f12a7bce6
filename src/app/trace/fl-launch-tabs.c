#include "fl-launch-tabs.h"

#include "fl-launch-facts.h"
#include "fl-output-view.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-trace-summary.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlLaunchTabs {
  AdwBin parent_instance;

  FlTraceState *state;
  FlShownLaunch *shown;        /* The state's. */
  const FlTraceKernel *kernel; /* Whose source is on show, or NULL. */

  GtkStack *stack;
  GtkStackPage *source_page;
  GtkStackPage *arguments_page;
  GtkStackPage *output_page;
  GtkWidget *open_button;
  FlTextPane *source;
  GtkLabel *source_absence;
  FlLaunchFacts *facts;
  FlOutputView *output;
};

G_DEFINE_FINAL_TYPE (FlLaunchTabs, fl_launch_tabs, ADW_TYPE_BIN)

/* Scrolls to the first finding, or else to the kernel. */
static void
mark_source (FlLaunchTabs *self)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (self->shown);
  g_autoptr (GArray) remarks = NULL;

  if (details == NULL)
    return;
  remarks = fl_trace_progress_list_remarks (fl_trace_state_get_progress (self->state),
                                            details->source.text, self->kernel);
  if (!details->source.is_main)
    g_array_set_size (remarks, 0);
  fl_text_pane_mark (self->source, remarks);
  if (remarks->len > 0)
    fl_text_pane_scroll_to_line (self->source, g_array_index (remarks, FlRemark, 0).line);
  else
    fl_text_pane_scroll_to_line (self->source, details->source.line);
}

static void
show_source (FlLaunchTabs *self, const FlLaunchSource *source)
{
  gtk_text_buffer_set_text (fl_text_pane_get_buffer (self->source),
                            source->text != NULL ? source->text : "", -1);
  gtk_widget_set_opacity (GTK_WIDGET (self->source), source->text != NULL);
  fl_label_show (self->source_absence, source->absence);
}

/* Another launch of the same kernel leaves the reader where they were. */
static void
on_details_changed (FlLaunchTabs *self)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (self->shown);
  FlLaunchItem *item = fl_shown_launch_get_item (self->shown);
  const FlTraceKernel *kernel = item != NULL ? fl_launch_item_get_launch (item)->kernel : NULL;

  if (kernel == self->kernel && kernel != NULL)
    return;
  if (details == NULL) {
    self->kernel = NULL;
    show_source (self, &(FlLaunchSource){ 0 });
    return;
  }
  self->kernel = kernel;
  show_source (self, &details->source);
  mark_source (self);
}

static void
show_pages (FlLaunchTabs *self)
{
  gboolean has_launch = fl_shown_launch_get_item (self->shown) != NULL;
  gboolean had_launch = gtk_stack_page_get_visible (self->source_page);

  /* A stack that loses its last page warns. */
  if (!has_launch)
    gtk_stack_page_set_visible (self->output_page, TRUE);
  gtk_stack_page_set_visible (self->source_page, has_launch);
  gtk_stack_page_set_visible (self->arguments_page, has_launch);
  gtk_widget_set_visible (self->open_button, has_launch);
  if (has_launch == had_launch)
    return;
  gtk_stack_set_visible_child_name (self->stack, has_launch ? "source" : "output");
  if (has_launch)
    gtk_stack_page_set_visible (self->output_page,
                                fl_trace_state_get_progress (self->state)->is_recorded);
}

void
fl_launch_tabs_set_state (FlLaunchTabs *self, FlTraceState *state)
{
  self->state = state;
  self->shown = fl_trace_state_get_shown (state);
  fl_launch_facts_set_model (self->facts, self->shown);
  fl_output_view_set_state (self->output, state);
  fl_connect (self->shown, "notify::details", on_details_changed, self);
  fl_connect (self->shown, "notify::item", on_details_changed, self);
  fl_connect (self->shown, "notify::item", show_pages, self);
  fl_connect (state, "diagnosed", mark_source, self);
  show_pages (self);
}

FlTextPane *
fl_launch_tabs_get_source_pane (FlLaunchTabs *self)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (self->shown);

  return details != NULL && details->source.is_main ? self->source : NULL;
}

static void
fl_launch_tabs_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_LAUNCH_TABS);

  G_OBJECT_CLASS (fl_launch_tabs_parent_class)->dispose (object);
}

static void
fl_launch_tabs_class_init (FlLaunchTabsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_launch_tabs_dispose;

  g_type_ensure (FL_TYPE_LAUNCH_FACTS);
  g_type_ensure (FL_TYPE_OUTPUT_VIEW);
  g_type_ensure (FL_TYPE_TEXT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-tabs"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, stack);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, source_page);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, arguments_page);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, output_page);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, open_button);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, source);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, source_absence);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, facts);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchTabs, output);
}

static void
fl_launch_tabs_init (FlLaunchTabs *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_text_pane_set_up (self->source, FL_TEXT_SOURCE, _ ("Source of the launch"));
}
