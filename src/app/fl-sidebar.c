#include "fl-sidebar.h"

#include "fl-case-form.h"
#include "fl-case-workload.h"
#include "fl-parameter-rows.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Holding a spin button's arrow should start one run, not one for each value. */
#define SETTLE_MS 200

struct _FlSidebar {
  AdwBin parent_instance;

  FlWorkspace *workspace;
  FlScenarioList *scenarios; /* The workspace's. */
  guint settle_source;
  gboolean is_updating; /* Changes to the widgets are not the user's. */

  GtkScrolledWindow *scroller;
  GtkListBox *scenario_list;
  GtkImage *kernel_status;
  GtkSpinner *program_spinner;
  GtkLabel *summary_label;
  GtkListBox *parameter_list;
  FlCaseForm *form;
  AdwComboRow *plant_row;
  GtkWidget *strength_scale;
  GtkAdjustment *strength;
};

G_DEFINE_FINAL_TYPE (FlSidebar, fl_sidebar, ADW_TYPE_BIN)

static void
show_status (GtkImage *icon, GParamSpec *pspec, FlScenarioItem *item)
{
  const char *purpose = fl_scenario_item_get_purpose (item);
  FlStatus status = fl_scenario_item_get_status (item);

  if (purpose != NULL)
    fl_image_show_purpose (icon, purpose);
  else
    fl_image_show_status (icon, status);
  gtk_widget_set_tooltip_text (GTK_WIDGET (icon), purpose);
  gtk_widget_set_visible (GTK_WIDGET (icon), purpose != NULL || status != FL_STATUS_UNVERIFIED);
}

static GtkWidget *
make_scenario_row (gpointer item, gpointer unused)
{
  const FlWorkload *workload = fl_scenario_item_get_config (item)->workload;
  g_autofree char *icon_name = g_strdup_printf ("fl-%s-symbolic", workload->id);
  g_autoptr (GIcon) icon =
      g_themed_icon_new_from_names ((char *[]){ icon_name, "fl-cpu-symbolic" }, 2);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkImage *status_icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (box, gtk_image_new_from_gicon (icon));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", _ (workload->title), "xalign", 0.0f,
                                     "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, GTK_WIDGET (status_icon));
  fl_widget_set_accessible_label (row, _ (workload->title));
  fl_connect (item, "notify", show_status, status_icon);
  show_status (status_icon, NULL, item);
  return row;
}

static gboolean
on_settled (gpointer data)
{
  FlSidebar *self = data;

  self->settle_source = 0;
  fl_scenario_list_apply_edits (self->scenarios);
  return G_SOURCE_REMOVE;
}

static void
on_config_edited (gpointer data)
{
  FlSidebar *self = data;

  g_clear_handle_id (&self->settle_source, g_source_remove);
  self->settle_source = g_timeout_add (SETTLE_MS, on_settled, self);
}

/* The list ends with the race, which not every scenario can have. */
static void
show_plant (FlSidebar *self)
{
  GtkStringList *labels = GTK_STRING_LIST (adw_combo_row_get_model (self->plant_row));
  gboolean offers_race = g_list_model_get_n_items (G_LIST_MODEL (labels)) > FL_PLANT_RACE;
  gboolean takes_race =
      fl_workload_takes_plant (fl_scenario_list_get_workload (self->scenarios), FL_PLANT_RACE);

  self->is_updating = TRUE;
  if (takes_race && !offers_race)
    gtk_string_list_append (labels, _ (fl_plant_choices[FL_PLANT_RACE].label));
  adw_combo_row_set_selected (self->plant_row, fl_scenario_list_get_plant (self->scenarios));
  if (offers_race && !takes_race)
    gtk_string_list_remove (labels, FL_PLANT_RACE);
  self->is_updating = FALSE;
}

static void
show_selection (FlSidebar *self)
{
  FlConfig *config = fl_scenario_item_get_config (fl_scenario_list_get_selected (self->scenarios));
  int position = (int) fl_scenario_list_get_position (self->scenarios);

  if (!config->workload->takes_draft)
    gtk_list_box_select_row (self->scenario_list,
                             gtk_list_box_get_row_at_index (self->scenario_list, position));
  gtk_label_set_label (self->summary_label, _ (config->workload->summary));
  fl_parameter_rows_fill (self->parameter_list, config, on_config_edited, self);
  g_clear_handle_id (&self->settle_source, g_source_remove);
  show_plant (self);
}

static void
on_scenario_selected (FlSidebar *self, GtkListBoxRow *row)
{
  if (row != NULL && !self->is_updating)
    fl_scenario_list_choose (self->scenarios, gtk_list_box_row_get_index (row));
}

static void
on_plant_selected (FlSidebar *self)
{
  if (!self->is_updating)
    fl_scenario_list_choose_plant (self->scenarios, adw_combo_row_get_selected (self->plant_row));
}

/* Returns TRUE if a value was refused, like the next. */
static gboolean
on_commit_form (FlSidebar *self)
{
  return !fl_case_form_commit (self->form);
}

static gboolean
on_commit_parameters (FlSidebar *self)
{
  if (!fl_parameter_rows_commit (self->parameter_list))
    return TRUE;
  if (self->settle_source != 0) {
    g_source_remove (self->settle_source);
    on_settled (self);
  }
  return FALSE;
}

static void
scroll_to_top (FlSidebar *self)
{
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* The last item is the user's kernel, which is a place of its own and has a button instead. */
static void
list_scenarios (FlSidebar *self)
{
  GListModel *items = fl_scenario_list_get_items (self->scenarios);
  FlScenarioItem *kernel = fl_scenario_list_find_item (self->scenarios, &fl_case_workload);
  g_autoptr (GListModel) scenarios = G_LIST_MODEL (
      gtk_slice_list_model_new (g_object_ref (items), 0, g_list_model_get_n_items (items) - 1));

  gtk_list_box_bind_model (self->scenario_list, scenarios, make_scenario_row, NULL, NULL);
  fl_connect (kernel, "notify", show_status, self->kernel_status);
  show_status (self->kernel_status, NULL, kernel);
}

void
fl_sidebar_set_workspace (FlSidebar *self, FlWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  self->scenarios = fl_workspace_get_scenarios (workspace);

  fl_case_form_set_document (self->form, fl_workspace_get_document (workspace));
  list_scenarios (self);
  g_object_bind_property (self->scenarios, "takes-draft", self->form, "visible",
                          G_BINDING_SYNC_CREATE);
  g_object_bind_property (fl_workspace_get_display_options (workspace), "strength", self->strength,
                          "value", G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  g_object_bind_property (fl_workspace_get_trace (workspace), "busy", self->program_spinner,
                          "spinning", G_BINDING_SYNC_CREATE);
  fl_connect (self->scenarios, "config-replaced", show_selection, self);
  fl_connect (self->scenarios, "notify::takes-draft", scroll_to_top, self);
  fl_connect (fl_workspace_get_document (workspace), "opened", scroll_to_top, self);
  fl_connect (self->scenarios, "notify::plant", show_plant, self);
  fl_connect (workspace, "commit-form", on_commit_form, self);
  fl_connect (workspace, "commit-parameters", on_commit_parameters, self);
  show_selection (self);
  self->is_updating = FALSE;
}

static void
fl_sidebar_dispose (GObject *object)
{
  FlSidebar *self = FL_SIDEBAR (object);

  self->is_updating = TRUE;
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SIDEBAR);
  G_OBJECT_CLASS (fl_sidebar_parent_class)->dispose (object);

  /* After the rows, which may still edit the settings as they lose the focus. */
  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_clear_object (&self->workspace);
}

static void
fl_sidebar_class_init (FlSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_sidebar_dispose;

  g_type_ensure (FL_TYPE_CASE_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-sidebar"));
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, scroller);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, scenario_list);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, kernel_status);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, program_spinner);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, summary_label);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, parameter_list);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, form);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, plant_row);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, strength_scale);
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, strength);
  gtk_widget_class_bind_template_callback (widget_class, on_scenario_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_plant_selected);
}

static void
fl_sidebar_init (FlSidebar *self)
{
  g_autoptr (GListModel) plants = fl_choices_to_model (fl_plant_choices);

  self->is_updating = TRUE; /* Until there is a workspace. */
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_model (self->plant_row, plants);
  fl_widget_ignore_scrolling (self->strength_scale);
}
