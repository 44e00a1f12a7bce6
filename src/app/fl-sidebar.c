#include "fl-sidebar.h"

#include "fl-own-kernel.h"
#include "fl-parameter-rows.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Holding a spin button's arrow should start one run, not one for each value. */
#define SETTLE_MS 200

typedef struct {
  FlConfig config; /* Kept while other scenarios run. */
  GtkImage *status_icon;
} Entry;

struct _FlSidebar {
  AdwBin parent_instance;

  GArray *entries; /* In the order of fl_scenarios, and then the user's own. */
  guint current;
  guint settle_source;
  gboolean selecting;

  GtkListBox *scenario_list;
  GtkLabel *summary_label;
  GtkListBox *parameter_list;
  FlCaseForm *form;
  AdwComboRow *plant_row;
  GtkWidget *strength_scale;
  GtkAdjustment *strength;
};

G_DEFINE_FINAL_TYPE (FlSidebar, fl_sidebar, ADW_TYPE_BIN)

static guint config_changed_signal, plant_changed_signal;

static Entry *
entry_at (FlSidebar *self, guint index)
{
  return &g_array_index (self->entries, Entry, index);
}

static guint
index_of (const FlScenario *scenario)
{
  guint index = 0;

  while (fl_scenarios[index] != NULL && fl_scenarios[index] != scenario)
    index++;
  return index;
}

static gboolean
on_settled (gpointer data)
{
  FlSidebar *self = data;

  self->settle_source = 0;
  g_signal_emit (self, config_changed_signal, 0);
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
offer_plants (FlSidebar *self, const FlScenario *scenario)
{
  GtkStringList *labels = GTK_STRING_LIST (adw_combo_row_get_model (self->plant_row));
  gboolean offered = g_list_model_get_n_items (G_LIST_MODEL (labels)) > FL_PLANT_RACE;

  if (!fl_plant_suits (fl_sidebar_get_plant (self), scenario))
    adw_combo_row_set_selected (self->plant_row, FL_PLANT_NONE);
  if (offered && !fl_plant_suits (FL_PLANT_RACE, scenario))
    gtk_string_list_remove (labels, FL_PLANT_RACE);
  else if (!offered && fl_plant_suits (FL_PLANT_RACE, scenario))
    gtk_string_list_append (labels, _ (fl_plant_choices[FL_PLANT_RACE].label));
}

static void
show_scenario (FlSidebar *self, guint index)
{
  const FlScenario *scenario = entry_at (self, index)->config.scenario;

  self->current = index;
  offer_plants (self, scenario);
  gtk_label_set_label (self->summary_label, _ (scenario->summary));
  gtk_widget_set_visible (GTK_WIDGET (self->summary_label), scenario != &fl_own_scenario);
  gtk_widget_set_visible (GTK_WIDGET (self->parameter_list), scenario != &fl_own_scenario);
  gtk_widget_set_visible (GTK_WIDGET (self->form), scenario == &fl_own_scenario);
  fl_parameter_rows_fill (self->parameter_list, &entry_at (self, index)->config, on_config_edited,
                          self);
  g_clear_handle_id (&self->settle_source, g_source_remove);
}

static void
on_scenario_selected (FlSidebar *self, GtkListBoxRow *row)
{
  if (row == NULL || self->selecting || gtk_list_box_row_get_index (row) == (int) self->current)
    return;
  self->selecting = TRUE;
  show_scenario (self, gtk_list_box_row_get_index (row));
  self->selecting = FALSE;
  g_signal_emit (self, config_changed_signal, 0);
}

static void
on_plant_selected (FlSidebar *self)
{
  if (!self->selecting)
    g_signal_emit (self, plant_changed_signal, 0);
}

static void
add_scenario (FlSidebar *self, const FlScenario *scenario)
{
  g_autofree char *icon_name = g_strdup_printf ("fl-%s-symbolic", scenario->id);
  g_autoptr (GIcon) icon =
      g_themed_icon_new_from_names ((char *[]){ icon_name, "fl-cpu-symbolic" }, 2);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  Entry entry = { .status_icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER,
                                               "visible", FALSE, NULL) };

  gtk_box_append (box, gtk_image_new_from_gicon (icon));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", _ (scenario->title), "xalign", 0.0f,
                                     "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, GTK_WIDGET (entry.status_icon));
  fl_widget_set_accessible_label (row, _ (scenario->title));
  gtk_list_box_append (self->scenario_list, row);

  fl_config_init (&entry.config, scenario);
  g_array_append_val (self->entries, entry);
}

static void
fl_sidebar_dispose (GObject *object)
{
  FlSidebar *self = FL_SIDEBAR (object);

  self->selecting = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SIDEBAR);
  G_OBJECT_CLASS (fl_sidebar_parent_class)->dispose (object);

  /* After the rows, which edit the entries. */
  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_clear_pointer (&self->entries, g_array_unref);
}

static void
fl_sidebar_class_init (FlSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_sidebar_dispose;

  config_changed_signal = g_signal_new ("config-changed", FL_TYPE_SIDEBAR, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 0);
  plant_changed_signal = g_signal_new ("plant-changed", FL_TYPE_SIDEBAR, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (FL_TYPE_CASE_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-sidebar"));
  gtk_widget_class_bind_template_child (widget_class, FlSidebar, scenario_list);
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

  self->selecting = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  for (guint i = 0; fl_scenarios[i] != NULL; i++)
    add_scenario (self, fl_scenarios[i]);
  add_scenario (self, &fl_own_scenario);
  adw_combo_row_set_model (self->plant_row, plants);
  fl_widget_ignore_scrolling (self->strength_scale);
  self->selecting = FALSE;
}

void
fl_sidebar_select (FlSidebar *self, const FlConfig *config, FlPlant plant)
{
  guint index = index_of (config->scenario);

  self->selecting = TRUE;
  entry_at (self, index)->config = *config;
  show_scenario (self, index);
  gtk_list_box_select_row (self->scenario_list,
                           gtk_list_box_get_row_at_index (self->scenario_list, (int) index));
  adw_combo_row_set_selected (self->plant_row, plant);
  self->selecting = FALSE;
}

const FlConfig *
fl_sidebar_get_config (FlSidebar *self)
{
  return &entry_at (self, self->current)->config;
}

FlPlant
fl_sidebar_get_plant (FlSidebar *self)
{
  return adw_combo_row_get_selected (self->plant_row);
}

gboolean
fl_sidebar_commit (FlSidebar *self)
{
  if (!fl_parameter_rows_commit (self->parameter_list))
    return FALSE;
  if (self->settle_source != 0) {
    g_source_remove (self->settle_source);
    on_settled (self);
  }
  return TRUE;
}

FlCaseForm *
fl_sidebar_get_form (FlSidebar *self)
{
  return self->form;
}

GtkAdjustment *
fl_sidebar_get_strength (FlSidebar *self)
{
  return self->strength;
}

void
fl_sidebar_show_status (FlSidebar *self, const FlScenario *scenario, FlStatus status)
{
  GtkImage *icon = entry_at (self, index_of (scenario))->status_icon;

  fl_image_show_status (icon, status);
  gtk_widget_set_tooltip_text (GTK_WIDGET (icon), NULL);
  gtk_widget_set_visible (GTK_WIDGET (icon), status != FL_STATUS_UNVERIFIED);
}

void
fl_sidebar_show_result (FlSidebar *self, const FlScenario *scenario, const FlTotals *totals,
                        const GError *error)
{
  GtkWidget *icon = GTK_WIDGET (entry_at (self, index_of (scenario))->status_icon);
  g_autofree char *purpose = fl_totals_describe_purpose (totals);

  if (purpose == NULL || error != NULL) {
    fl_sidebar_show_status (self, scenario, fl_totals_get_status (totals, error));
    return;
  }
  if (g_strcmp0 (purpose, gtk_widget_get_tooltip_text (icon)) == 0)
    return;
  fl_image_show_purpose (GTK_IMAGE (icon), purpose);
  gtk_widget_set_tooltip_text (icon, purpose);
  gtk_widget_set_visible (icon, TRUE);
}

void
fl_sidebar_clear_statuses (FlSidebar *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    fl_sidebar_show_status (self, entry_at (self, i)->config.scenario, FL_STATUS_UNVERIFIED);
}
