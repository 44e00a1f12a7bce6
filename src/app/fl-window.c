#include "fl-window.h"

#include "fl-checkup-action.h"
#include "fl-desktop.h"
#include "fl-device-actions.h"
#include "fl-device-chooser.h"
#include "fl-diagnosis-actions.h"
#include "fl-discard-dialog.h"
#include "fl-file-actions.h"
#include "fl-find-actions.h"
#include "fl-help-window.h"
#include "fl-meter.h"
#include "fl-page-stack.h"
#include "fl-picture-actions.h"
#include "fl-places.h"
#include "fl-preferences.h"
#include "fl-properties.h"
#include "fl-run-actions.h"
#include "fl-sidebar.h"
#include "fl-space-key.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlWindow {
  AdwApplicationWindow parent_instance;

  FlActionScope scope;
  FlSaver *saver;
  FlTraceSaver *trace_saver;
  FlPlaces *places;
  FlDiscardDialog *discard_dialog;
  FlDiagnosisActions *diagnosis_actions;
  FlCheckupAction *checkup_action;
  FlDesktop *desktop;
  FlMeter *meter; /* May be NULL. */

  GtkWidget *views;
  GtkWidget *run_controls;
  GtkWidget *program_controls;
  GtkWidget *leave_kernel_button;
  GtkWidget *leave_program_button;
  GtkStack *place_stack;
  FlDeviceChooser *device_chooser;
  GtkButton *play_button;
  GtkWidget *export_button;
  GMenu *recent_menu;
  FlSidebar *sidebar;
  FlPageStack *pages;
};

G_DEFINE_FINAL_TYPE (FlWindow, fl_window, ADW_TYPE_APPLICATION_WINDOW)

static void
update_play_button (FlWindow *self)
{
  gboolean is_playing;
  const char *label;

  g_object_get (fl_workspace_get_run (self->scope.workspace), "playing", &is_playing, NULL);
  label = is_playing ? _ ("Pause") : _ ("Run");
  gtk_button_set_icon_name (self->play_button, is_playing ? "media-playback-pause-symbolic"
                                                          : "media-playback-start-symbolic");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->play_button), label);
  fl_widget_set_accessible_label (self->play_button, label);
}

/* The Program place leads back to where the user came from. */
static void
update_back_buttons (FlWindow *self)
{
  FlScenarioList *scenarios = fl_workspace_get_scenarios (self->scope.workspace);
  gboolean has_kernel = fl_scenario_list_get_workload (scenarios)->takes_draft;
  const char *label = has_kernel ? _ ("Back to Your Kernel") : _ ("Back to the Scenarios");

  gtk_widget_set_visible (self->leave_kernel_button, has_kernel);
  gtk_widget_set_tooltip_text (self->leave_program_button, label);
  fl_widget_set_accessible_label (self->leave_program_button, label);
}

static void
bind_widgets (FlWindow *self, FlWorkspace *workspace)
{
  FlRunState *run = fl_workspace_get_run (workspace);

  g_object_bind_property (workspace, "shows-program", self->run_controls, "visible",
                          G_BINDING_INVERT_BOOLEAN);
  g_object_bind_property (workspace, "shows-program", self->program_controls, "visible",
                          G_BINDING_DEFAULT);
  fl_device_chooser_set_devices (self->device_chooser, fl_workspace_get_devices (workspace));
  fl_sidebar_set_workspace (self->sidebar, workspace);
  fl_page_stack_set_workspace (self->pages, workspace);
  fl_connect (workspace, "message", fl_toast, self->pages);
  fl_connect (run, "notify::playing", update_play_button, self);
  fl_connect (fl_workspace_get_scenarios (workspace), "notify::takes-draft", update_back_buttons,
              self);
  update_play_button (self);
  update_back_buttons (self);
}

static void
bind_settings (FlWindow *self, GSettings *settings)
{
  /* Another window may change them, and this one must not follow. */
  GSettingsBindFlags flags = G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_NO_SENSITIVITY;

  g_settings_bind (settings, "window-width", self, "default-width", flags);
  g_settings_bind (settings, "window-height", self, "default-height", flags);
  g_settings_bind (settings, "maximized", self, "maximized", flags);
  g_settings_bind (settings, "inspector", fl_page_stack_get_inspector (self->pages), "visible",
                   flags);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  FlDevices *devices = fl_workspace_get_devices (fl_window_get_workspace (window));

  fl_about_present (window, fl_devices_get_list (devices));
}

static FlHelpTopic
find_help_topic (FlWorkspace *workspace)
{
  if (fl_workspace_shows_program (workspace))
    return FL_HELP_PROGRAM;
  if (fl_scenario_list_get_workload (fl_workspace_get_scenarios (workspace))->takes_draft)
    return FL_HELP_KERNEL;
  return FL_HELP_SCENARIOS;
}

static void
on_help (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  fl_help_window_present (window, find_help_topic (fl_window_get_workspace (window)));
}

/* Ctrl+S saves a kernel that is being edited, or has edits to lose. Otherwise it exports. */
static void
on_save_or_export (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkWidget *editor = GTK_WIDGET (fl_page_stack_get_editor (FL_WINDOW (window)->pages));
  GtkWidget *focus = gtk_window_get_focus (window);
  FlDocument *document = fl_workspace_get_document (fl_window_get_workspace (window));
  const FlDocumentState *state = fl_document_get_state (document);
  gboolean is_editing = focus != NULL && gtk_widget_is_ancestor (focus, editor);
  gboolean shows_edits;

  g_signal_emit_by_name (document, "flush");
  shows_edits = gtk_widget_get_mapped (editor) && (state->source_edited || state->form_edited);
  g_action_group_activate_action (window, is_editing || shows_edits ? "save" : "export", NULL);
}

static void
add_actions (FlWindow *self)
{
  static const GActionEntry entries[] = {
    { "about", on_about },
    { "help", on_help },
    { "save-or-export", on_save_or_export },
  };
  g_autoptr (GPropertyAction) inspector =
      g_property_action_new ("inspector", fl_page_stack_get_inspector (self->pages), "visible");
  FlActionScope *scope = &self->scope;
  FlPictureSubject subject = { .canvas = fl_page_stack_get_canvas (self->pages),
                               .options = fl_workspace_get_display_options (scope->workspace),
                               .state = fl_workspace_get_run (scope->workspace),
                               .has_all_views = "has-frame" };
  FlPlacesParts parts = { .stack = self->place_stack, .views = self->views };

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (inspector));
  fl_action_scope_add_property (scope, self->pages, "source");
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_run_actions_add (scope);
  fl_picture_actions_add (scope, &subject);
  fl_picture_actions_add_recording (scope, &subject);
  fl_device_actions_add (scope);
  fl_find_actions_add (scope, self->pages);
  fl_space_key_add (scope);
  self->diagnosis_actions = fl_diagnosis_actions_new (scope);
  /* On closing, the questions come in this order: a check-up, a trace, a test's result, edits. */
  self->checkup_action = fl_checkup_action_new (scope);
  self->trace_saver = fl_trace_saver_new (scope);
  self->discard_dialog = fl_discard_dialog_new (scope);
  self->saver = fl_saver_new (scope);
  fl_file_actions_add (scope, self->saver, self->recent_menu);
  parts.saver = self->saver;
  parts.trace_saver = self->trace_saver;
  self->places = fl_places_new (scope, &parts);
}

FlWindow *
fl_window_new (GtkApplication *application, const FlStartupOptions *options)
{
  FlWindow *self = g_object_new (FL_TYPE_WINDOW, "application", application, NULL);
  FlWorkspace *workspace = fl_workspace_new (options->run.timeout_seconds);

  self->scope = (FlActionScope){
    .window = GTK_WINDOW (self),
    .actions = G_ACTION_MAP (self),
    .anchor = GTK_WIDGET (self->pages),
    .workspace = workspace,
    .control = fl_run_control_new (workspace),
    .settings = fl_preferences_open (),
  };
  bind_widgets (self, workspace);
  add_actions (self);
  self->desktop = fl_desktop_new (GTK_WINDOW (self), fl_workspace_get_run (workspace));
  if (self->scope.settings != NULL)
    bind_settings (self, self->scope.settings);
  if (options->print_stats)
    self->meter = fl_meter_new (fl_page_stack_get_canvas (self->pages));

  fl_startup_apply (options, self->scope.settings, workspace, self->scope.control);
  if (options->checkup_path != NULL)
    g_action_group_activate_action (G_ACTION_GROUP (self), "open-checkup",
                                    g_variant_new_bytestring (options->checkup_path));
  return self;
}

FlWorkspace *
fl_window_get_workspace (FlWindow *self)
{
  return self->scope.workspace;
}

/* They point into the window and its model, and GTK may keep them after the window. */
static void
remove_actions (FlWindow *self)
{
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (self));

  for (guint i = 0; names[i] != NULL; i++)
    g_action_map_remove_action (G_ACTION_MAP (self), names[i]);
}

static void
fl_window_dispose (GObject *object)
{
  FlWindow *self = FL_WINDOW (object);

  remove_actions (self);
  fl_places_close (self->places);
  g_clear_pointer (&self->meter, fl_meter_free);
  g_clear_pointer (&self->desktop, fl_desktop_free);
  g_clear_pointer (&self->checkup_action, fl_checkup_action_free);
  g_clear_pointer (&self->diagnosis_actions, fl_diagnosis_actions_free);
  g_clear_pointer (&self->discard_dialog, fl_discard_dialog_free);
  fl_workspace_close (self->scope.workspace);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_WINDOW);

  G_OBJECT_CLASS (fl_window_parent_class)->dispose (object);
}

static void
fl_window_finalize (GObject *object)
{
  FlWindow *self = FL_WINDOW (object);

  fl_places_free (self->places);
  fl_trace_saver_free (self->trace_saver);
  fl_saver_free (self->saver);
  g_object_unref (self->scope.control);
  g_object_unref (self->scope.workspace);
  g_clear_object (&self->scope.settings);

  G_OBJECT_CLASS (fl_window_parent_class)->finalize (object);
}

static void
fl_window_class_init (FlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_window_finalize;

  g_type_ensure (FL_TYPE_DEVICE_CHOOSER);
  g_type_ensure (FL_TYPE_PAGE_STACK);
  g_type_ensure (FL_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-window"));
  gtk_widget_class_bind_template_child (widget_class, FlWindow, views);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, run_controls);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, program_controls);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, leave_kernel_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, leave_program_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, place_stack);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, device_chooser);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, play_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, pages);
}

static void
fl_window_init (FlWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_widget_set_accessible_label (gtk_widget_get_last_child (self->export_button),
                                  _ ("More Ways to Export"));
}
