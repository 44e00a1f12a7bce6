#include "fl-page-stack.h"

#include "fl-card-banner.h"
#include "fl-divider.h"
#include "fl-inspector.h"
#include "fl-properties.h"
#include "fl-scenario-listing.h"
#include "fl-status-strip.h"
#include "fl-story-panel.h"
#include "fl-viewer.h"
#include "fl-widgets.h"

/* Of the height that it has together with a source. */
#define PICTURE_SHARE 0.56
/* With less than this above a source, the timeline leaves its room to the picture. */
#define HEIGHT_FOR_TIMELINE 350

#define PROP_SOURCE 1

struct _FlPageStack {
  AdwBin parent_instance;

  FlWorkspace *workspace;
  guint inspector_source;
  guint timeline_source;
  gboolean wants_listing;

  GtkPaned *paned;
  GtkStack *stack;
  GtkSpinner *spinner;
  GtkLabel *busy_label;
  GtkWidget *stop_button;
  AdwStatusPage *notice_page;
  GtkButton *notice_button;
  GtkWidget *diagnose_button;
  FlCardBanner *card_banner;
  FlStatusStrip *status_strip;
  FlViewer *viewer;
  FlInspector *inspector;
  GtkWidget *source_box;
  FlEditor *editor;
  FlScenarioListing *listing;
};

G_DEFINE_FINAL_TYPE (FlPageStack, fl_page_stack, ADW_TYPE_BIN)

static gboolean
update_inspector (gpointer data)
{
  FlPageStack *self = data;
  const FlPainting *painting = fl_canvas_get_painting (fl_page_stack_get_canvas (self));

  self->inspector_source = 0;
  if (painting != NULL)
    fl_inspector_update (self->inspector, painting);
  return G_SOURCE_REMOVE;
}

static void
on_painted (FlPageStack *self)
{
  FlSessionState state = fl_run_state_get_report (fl_workspace_get_run (self->workspace))->state;
  guint delay_ms = state == FL_SESSION_RUNNING ? FL_SUMMARY_PERIOD_MS : 0;

  if (self->inspector_source == 0)
    self->inspector_source = g_timeout_add (delay_ms, update_inspector, self);
}

static void
on_cell_chosen (FlPageStack *self, const FlNamedCell *cell)
{
  g_autoptr (GError) error = NULL;

  if (!fl_viewer_show_cell (self->viewer, cell->buffer, FALSE, cell->index, -1, &error))
    fl_workspace_show_message (self->workspace, error->message);
}

static gboolean
fit_timeline (gpointer data)
{
  FlPageStack *self = data;
  gboolean is_cramped = gtk_widget_get_visible (self->source_box) &&
                        gtk_paned_get_position (self->paned) < HEIGHT_FOR_TIMELINE;

  self->timeline_source = 0;
  fl_viewer_set_shows_timeline (self->viewer, !is_cramped);
  return G_SOURCE_REMOVE;
}

/* The divider also moves in the middle of an allocation, when nothing may be hidden. */
static void
fit_timeline_soon (FlPageStack *self)
{
  if (self->timeline_source == 0)
    self->timeline_source = g_idle_add_full (G_PRIORITY_DEFAULT, fit_timeline, self, NULL);
}

static void
show_source (FlPageStack *self)
{
  gboolean was_shown = gtk_widget_get_visible (self->source_box);
  gboolean shows_editor, is_shown;

  g_object_get (self->workspace, "shows-editor", &shows_editor, NULL);
  is_shown = shows_editor || self->wants_listing;
  gtk_widget_set_visible (GTK_WIDGET (self->editor), shows_editor);
  gtk_widget_set_visible (GTK_WIDGET (self->listing), !shows_editor);
  gtk_widget_set_visible (self->source_box, is_shown);
  /* A source leaves too little room for a notice at its full size. */
  fl_widget_set_css_class (self->notice_page, "compact", is_shown);
  if (is_shown && !was_shown)
    fl_divider_place (self->paned, PICTURE_SHARE);
  fit_timeline_soon (self);
}

static void
show_printed_output (FlEditor *editor, FlRunState *run)
{
  const FlFrame *frame = fl_run_state_get_report (run)->frame;

  if (frame != NULL && frame->simulation->config.workload->takes_draft)
    fl_editor_show_output (editor, frame->printed);
}

static gboolean
escape_markup (GBinding *binding, const GValue *text, GValue *markup, gpointer unused)
{
  g_value_take_string (markup, g_markup_escape_text (g_value_get_string (text), -1));
  return TRUE;
}

static gboolean
empty_to_null (GBinding *binding, const GValue *from, GValue *to, gpointer unused)
{
  const char *text = g_value_get_string (from);

  g_value_set_string (to, *text != '\0' ? text : NULL);
  return TRUE;
}

static void
bind_page (FlPageStack *self, FlPage *page)
{
  const struct {
    const char *property;
    gpointer widget;
    const char *widget_property;
    GBindingTransformFunc transform;
  } bindings[] = {
    { "name", self->stack, "visible-child-name" },
    { "spinning", self->spinner, "spinning" },
    { "busy-text", self->busy_label, "label" },
    { "icon-name", self->notice_page, "icon-name", empty_to_null },
    { "title", self->notice_page, "title" },
    { "text", self->notice_page, "description", escape_markup },
    { "button-label", self->notice_button, "label" },
    { "action-name", self->notice_button, "action-name", empty_to_null },
    { "offers-diagnosis", self->diagnose_button, "visible" },
    /* The note is in the inspector, which may be hidden. */
    { "outcome", self->status_strip, "tooltip-text", empty_to_null },
  };

  for (guint i = 0; i < G_N_ELEMENTS (bindings); i++)
    g_object_bind_property_full (page, bindings[i].property, bindings[i].widget,
                                 bindings[i].widget_property, G_BINDING_SYNC_CREATE,
                                 bindings[i].transform, NULL, NULL, NULL);
}

static FlTextPane *
get_source_pane (gpointer data)
{
  FlPageStack *self = data;

  if (gtk_widget_get_visible (GTK_WIDGET (self->editor)))
    return fl_editor_get_pane (self->editor);
  return fl_scenario_listing_get_pane (self->listing);
}

static void
add_story (FlPageStack *self)
{
  FlStoryHost host = { .viewer = self->viewer,
                       .workspace = self->workspace,
                       .shows_run = TRUE,
                       .get_pane = get_source_pane,
                       .data = self };

  fl_inspector_set_story (self->inspector, fl_story_panel_new (&host));
}

void
fl_page_stack_set_workspace (FlPageStack *self, FlWorkspace *workspace)
{
  FlRunState *run = fl_workspace_get_run (workspace);

  self->workspace = g_object_ref (workspace);
  bind_page (self, fl_workspace_get_page (workspace));
  g_object_bind_property (run, "waiting", self->stop_button, "visible", G_BINDING_SYNC_CREATE);

  fl_editor_set_document (self->editor, fl_workspace_get_document (workspace));
  fl_scenario_listing_set_scenarios (self->listing, fl_workspace_get_scenarios (workspace));
  fl_connect (workspace, "notify::shows-editor", show_source, self);
  fl_connect (self->paned, "notify::position", fit_timeline_soon, self);
  fl_connect (workspace, "remarks-found", fl_editor_show_findings, self->editor);
  fl_connect (workspace, "line-chosen", fl_editor_go_to_line, self->editor);
  fl_connect (workspace, "cell-chosen", on_cell_chosen, self);
  fl_connect (run, "summary-changed", show_printed_output, self->editor);

  fl_card_banner_set_devices (self->card_banner, fl_workspace_get_devices (workspace));
  fl_status_strip_set_workspace (self->status_strip, workspace);
  fl_viewer_set_options (self->viewer, fl_workspace_get_display_options (workspace));
  fl_viewer_set_run (self->viewer, run);
  fl_inspector_set_workspace (self->inspector, workspace);
  add_story (self);
  fl_connect (fl_page_stack_get_canvas (self), "painted", on_painted, self);
}

FlCanvas *
fl_page_stack_get_canvas (FlPageStack *self)
{
  return fl_viewer_get_canvas (self->viewer);
}

GtkWidget *
fl_page_stack_get_inspector (FlPageStack *self)
{
  return GTK_WIDGET (self->inspector);
}

FlEditor *
fl_page_stack_get_editor (FlPageStack *self)
{
  return self->editor;
}

FlTextPane *
fl_page_stack_get_source_pane (FlPageStack *self)
{
  return get_source_pane (self);
}

static void
fl_page_stack_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, FL_PAGE_STACK (object)->wants_listing);
}

static void
fl_page_stack_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FlPageStack *self = FL_PAGE_STACK (object);

  fl_property_update_boolean (self, pspec, &self->wants_listing, g_value_get_boolean (value));
  show_source (self);
}

static void
fl_page_stack_dispose (GObject *object)
{
  FlPageStack *self = FL_PAGE_STACK (object);

  g_clear_handle_id (&self->inspector_source, g_source_remove);
  g_clear_handle_id (&self->timeline_source, g_source_remove);
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_PAGE_STACK);
  g_clear_object (&self->workspace);

  G_OBJECT_CLASS (fl_page_stack_parent_class)->dispose (object);
}

static void
fl_page_stack_class_init (FlPageStackClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = fl_page_stack_get_property;
  object_class->set_property = fl_page_stack_set_property;
  object_class->dispose = fl_page_stack_dispose;
  g_object_class_install_property (
      object_class, PROP_SOURCE,
      g_param_spec_boolean ("source", NULL, NULL, FALSE, FL_PARAM_READWRITE));

  g_type_ensure (FL_TYPE_CARD_BANNER);
  g_type_ensure (FL_TYPE_EDITOR);
  g_type_ensure (FL_TYPE_SCENARIO_LISTING);
  g_type_ensure (FL_TYPE_INSPECTOR);
  g_type_ensure (FL_TYPE_STATUS_STRIP);
  g_type_ensure (FL_TYPE_VIEWER);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-page-stack"));
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, stack);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, busy_label);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, notice_page);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, notice_button);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, diagnose_button);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, card_banner);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, status_strip);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, viewer);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, inspector);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, paned);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, source_box);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, editor);
  gtk_widget_class_bind_template_child (widget_class, FlPageStack, listing);
}

static void
fl_page_stack_init (FlPageStack *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
