#include "fl-program-place.h"

#include "fl-divider.h"
#include "fl-inspector.h"
#include "fl-launch-browser.h"
#include "fl-launch-tabs.h"
#include "fl-launch-view.h"
#include "fl-properties.h"
#include "fl-story-panel.h"
#include "fl-trace-strip.h"
#include "fl-trace-summary.h"
#include "fl-verdict-panel.h"
#include "fl-widgets.h"

/* Of the height that it has together with the tabs. */
#define PICTURE_SHARE 0.695

struct _FlProgramPlace {
  AdwBin parent_instance;

  FlTraceState *state;
  FlDisplayOptions *options;
  FlVerdictPanel *verdict;
  FlVerdictPanel *launch_verdict;
  gboolean wants_form;
  gboolean is_divided;    /* The picture has been given its share. */
  guint selection_serial; /* Of the cell that was last brought into sight. */

  GtkStack *pages;
  FlProgramForm *form;
  GtkSpinner *spinner;
  FlLaunchBrowser *browser;
  FlTraceStrip *strip;
  GtkPaned *paned;
  FlLaunchView *view;
  FlLaunchTabs *tabs;
  FlInspector *inspector;
};

G_DEFINE_FINAL_TYPE (FlProgramPlace, fl_program_place, ADW_TYPE_BIN)

static const FlTraceProgress *
get_progress (FlProgramPlace *self)
{
  return fl_trace_state_get_progress (self->state);
}

static FlLaunchItem *
get_item (FlProgramPlace *self)
{
  return fl_shown_launch_get_item (fl_trace_state_get_shown (self->state));
}

static void
show_page (FlProgramPlace *self)
{
  gboolean has_program = get_progress (self)->name != NULL;
  const char *name = self->wants_form || !has_program ? "form" : "trace";
  gboolean is_opening;

  g_object_get (self->state, "opening", &is_opening, NULL);
  gtk_spinner_set_spinning (self->spinner, is_opening);
  gtk_stack_set_visible_child_name (self->pages, is_opening ? "opening" : name);
}

/* Until there is a launch, the program's output has all the room. */
static void
show_halves (FlProgramPlace *self)
{
  gboolean has_launch = get_item (self) != NULL;
  gboolean is_recorded = get_progress (self)->is_recorded;

  gtk_widget_set_visible (GTK_WIDGET (self->view), has_launch || !is_recorded);
  gtk_widget_set_visible (GTK_WIDGET (self->tabs), has_launch || is_recorded);
  if (has_launch && !self->is_divided) {
    fl_divider_place (self->paned, PICTURE_SHARE);
    self->is_divided = TRUE;
  }
}

static void
on_changed (FlProgramPlace *self)
{
  const FlTraceProgress *progress = get_progress (self);
  const FlTraceDiagnosis *own = progress->launch_diagnosis;
  FlLaunchItem *item = get_item (self);
  gboolean is_of_item = own != NULL && item != NULL &&
                        fl_trace_check_get_result (own->check, fl_launch_item_get_launch (item));
  g_autofree char *wait = NULL;

  show_page (self);
  show_halves (self);
  gtk_widget_set_visible (GTK_WIDGET (self->launch_verdict), is_of_item);
  if (progress->diagnosis != NULL)
    return;
  wait = fl_trace_progress_explain_wait (progress);
  fl_verdict_panel_show_wait (self->verdict, wait);
}

static void
on_diagnosed (FlProgramPlace *self)
{
  const FlTraceProgress *progress = get_progress (self);

  if (progress->single_launch > 0)
    fl_verdict_panel_show (self->launch_verdict, progress->launch_diagnosis);
  else
    fl_verdict_panel_show (self->verdict, progress->diagnosis);
  fl_inspector_scroll_to_top (self->inspector);
}

static void
on_replaced (FlProgramPlace *self)
{
  /* GTK would pass the form's focus on to the search entry. */
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  self->wants_form = FALSE;
  fl_inspector_scroll_to_top (self->inspector);
}

/* A launch's picture is on its way most of the time, and the panels should not blink meanwhile. */
static void
on_frame_changed (FlProgramPlace *self, GParamSpec *pspec, FlShownLaunch *shown)
{
  gboolean is_coming = get_item (self) != NULL && fl_shown_launch_get_details (shown) == NULL;

  fl_inspector_forget_frame (self->inspector);
  if (fl_shown_launch_get_frame (shown) == NULL && !is_coming)
    fl_inspector_hide_frame (self->inspector);
}

static void
on_painted (FlProgramPlace *self, FlCanvas *canvas)
{
  const FlPainting *painting = fl_canvas_get_painting (canvas);

  if (painting == NULL)
    return;
  fl_inspector_update (self->inspector, painting);
  if (painting->selected_cell.check != NULL &&
      painting->order.selection.serial != self->selection_serial)
    fl_inspector_scroll_to_cell (self->inspector);
  self->selection_serial = painting->order.selection.serial;
}

static FlTextPane *
get_source_pane (gpointer tabs)
{
  return fl_launch_tabs_get_source_pane (tabs);
}

static void
add_story (FlProgramPlace *self, FlWorkspace *workspace)
{
  FlStoryHost host = { .viewer = fl_viewer_from_canvas (fl_program_place_get_canvas (self)),
                       .workspace = workspace,
                       .get_pane = get_source_pane,
                       .data = self->tabs };

  fl_inspector_set_story (self->inspector, fl_story_panel_new (&host));
}

FlProgramPlace *
fl_program_place_new (FlWorkspace *workspace)
{
  FlTraceState *state = fl_workspace_get_trace (workspace);
  FlProgramPlace *self = g_object_new (FL_TYPE_PROGRAM_PLACE, NULL);
  FlShownLaunch *shown = fl_trace_state_get_shown (state);

  self->state = state;
  fl_launch_browser_set_state (self->browser, state);
  fl_trace_strip_set_state (self->strip, state);
  fl_launch_view_set_model (self->view, shown, self->options);
  fl_launch_tabs_set_state (self->tabs, state);
  fl_inspector_hide_frame (self->inspector);
  add_story (self, workspace);

  fl_connect (state, "changed", on_changed, self);
  fl_connect (state, "replaced", on_replaced, self);
  fl_connect (state, "diagnosed", on_diagnosed, self);
  fl_connect (shown, "notify::frame", on_frame_changed, self);
  fl_connect (fl_program_place_get_canvas (self), "painted", on_painted, self);
  return self;
}

void
fl_program_place_show_form (FlProgramPlace *self, gboolean shows_form)
{
  gboolean has_program = get_progress (self)->name != NULL;

  self->wants_form = shows_form;
  show_page (self);
  if (shows_form || !has_program)
    fl_program_form_present (self->form, has_program);
}

void
fl_program_place_begin_search (FlProgramPlace *self)
{
  fl_launch_browser_begin_search (self->browser);
}

FlProgramForm *
fl_program_place_get_form (FlProgramPlace *self)
{
  return self->form;
}

FlCanvas *
fl_program_place_get_canvas (FlProgramPlace *self)
{
  return fl_launch_view_get_canvas (self->view);
}

FlDisplayOptions *
fl_program_place_get_options (FlProgramPlace *self)
{
  return self->options;
}

GtkWidget *
fl_program_place_get_inspector (FlProgramPlace *self)
{
  return GTK_WIDGET (self->inspector);
}

static void
fl_program_place_dispose (GObject *object)
{
  FlProgramPlace *self = FL_PROGRAM_PLACE (object);

  g_clear_object (&self->options);
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_PROGRAM_PLACE);

  G_OBJECT_CLASS (fl_program_place_parent_class)->dispose (object);
}

static void
fl_program_place_class_init (FlProgramPlaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_program_place_dispose;

  g_type_ensure (FL_TYPE_INSPECTOR);
  g_type_ensure (FL_TYPE_LAUNCH_BROWSER);
  g_type_ensure (FL_TYPE_LAUNCH_TABS);
  g_type_ensure (FL_TYPE_LAUNCH_VIEW);
  g_type_ensure (FL_TYPE_PROGRAM_FORM);
  g_type_ensure (FL_TYPE_TRACE_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-program-place"));
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, pages);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, form);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, browser);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, strip);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, paned);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, view);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, tabs);
  gtk_widget_class_bind_template_child (widget_class, FlProgramPlace, inspector);
}

static void
fl_program_place_init (FlProgramPlace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->options = g_object_new (FL_TYPE_DISPLAY_OPTIONS, NULL);
  self->verdict = g_object_new (FL_TYPE_VERDICT_PANEL, NULL);
  self->launch_verdict = g_object_new (FL_TYPE_VERDICT_PANEL, "visible", FALSE, NULL);
  fl_inspector_prepend (self->inspector, GTK_WIDGET (self->verdict));
  fl_inspector_prepend (self->inspector, GTK_WIDGET (self->launch_verdict));
  fl_inspector_set_options (self->inspector, self->options);
}
