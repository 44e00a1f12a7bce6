#include "fl-scenario-list.h"

#include "fl-case-workload.h"
#include "fl-properties.h"
#include "fl-run-options.h"
#include "fl-workloads.h"

struct _FlScenarioList {
  GObject parent_instance;

  GListStore *items;
  guint position;
  gboolean takes_draft;
  FlPlant plant;
};

G_DEFINE_FINAL_TYPE (FlScenarioList, fl_scenario_list, G_TYPE_OBJECT)

enum {
  PROP_POSITION = 1,
  PROP_TAKES_DRAFT,
  PROP_PLANT,
  N_PROPS
};

static GParamSpec *props[N_PROPS];
static guint config_replaced_signal, config_chosen_signal, plant_chosen_signal;

static guint
count_items (FlScenarioList *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->items));
}

static FlScenarioItem *
get_item (FlScenarioList *self, guint position)
{
  FlScenarioItem *item = g_list_model_get_item (G_LIST_MODEL (self->items), position);

  g_object_unref (item); /* The store keeps it. */
  return item;
}

static const FlWorkload *
get_workload_at (FlScenarioList *self, guint position)
{
  return fl_scenario_item_get_config (get_item (self, position))->workload;
}

static guint
find_position (FlScenarioList *self, const FlWorkload *workload)
{
  for (guint position = 0; position < count_items (self); position++)
    if (get_workload_at (self, position) == workload)
      return position;
  g_return_val_if_reached (0);
}

GListModel *
fl_scenario_list_get_items (FlScenarioList *self)
{
  return G_LIST_MODEL (self->items);
}

FlScenarioItem *
fl_scenario_list_find_item (FlScenarioList *self, const FlWorkload *workload)
{
  return get_item (self, find_position (self, workload));
}

FlScenarioItem *
fl_scenario_list_get_selected (FlScenarioList *self)
{
  return get_item (self, self->position);
}

const FlConfig *
fl_scenario_list_get_config (FlScenarioList *self)
{
  return fl_scenario_item_get_config (fl_scenario_list_get_selected (self));
}

const FlWorkload *
fl_scenario_list_get_workload (FlScenarioList *self)
{
  return get_workload_at (self, self->position);
}

guint
fl_scenario_list_get_position (FlScenarioList *self)
{
  return self->position;
}

FlPlant
fl_scenario_list_get_plant (FlScenarioList *self)
{
  return self->plant;
}

static void
set_plant (FlScenarioList *self, FlPlant plant)
{
  if (plant == self->plant)
    return;
  self->plant = plant;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_PLANT]);
}

static void
select_position (FlScenarioList *self, guint position, FlPlant plant)
{
  const FlWorkload *workload = get_workload_at (self, position);

  g_object_freeze_notify (G_OBJECT (self));
  if (position != self->position)
    g_object_notify_by_pspec (G_OBJECT (self), props[PROP_POSITION]);
  self->position = position;
  set_plant (self, fl_workload_takes_plant (workload, plant) ? plant : FL_PLANT_NONE);
  fl_property_update_boolean (self, props[PROP_TAKES_DRAFT], &self->takes_draft,
                              workload->takes_draft);
  g_object_thaw_notify (G_OBJECT (self));
  g_signal_emit (self, config_replaced_signal, 0);
}

void
fl_scenario_list_select (FlScenarioList *self, const FlConfig *config, FlPlant plant)
{
  guint position = find_position (self, config->workload);

  *fl_scenario_item_get_config (get_item (self, position)) = *config;
  select_position (self, position, plant);
}

void
fl_scenario_list_choose (FlScenarioList *self, guint position)
{
  g_return_if_fail (position < count_items (self));

  if (position == self->position)
    return;
  select_position (self, position, self->plant);
  g_signal_emit (self, config_chosen_signal, 0);
}

void
fl_scenario_list_choose_plant (FlScenarioList *self, FlPlant plant)
{
  if (plant == self->plant)
    return;
  set_plant (self, plant);
  g_signal_emit (self, plant_chosen_signal, 0);
}

void
fl_scenario_list_apply_edits (FlScenarioList *self)
{
  g_signal_emit (self, config_chosen_signal, 0);
}

void
fl_scenario_list_clear_results (FlScenarioList *self)
{
  for (guint position = 0; position < count_items (self); position++)
    fl_scenario_item_clear_result (get_item (self, position));
}

static void
fl_scenario_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlScenarioList *self = FL_SCENARIO_LIST (object);

  switch (id) {
  case PROP_POSITION:
    g_value_set_uint (value, self->position);
    break;
  case PROP_TAKES_DRAFT:
    g_value_set_boolean (value, self->takes_draft);
    break;
  case PROP_PLANT:
    g_value_set_uint (value, self->plant);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
fl_scenario_list_finalize (GObject *object)
{
  g_object_unref (FL_SCENARIO_LIST (object)->items);

  G_OBJECT_CLASS (fl_scenario_list_parent_class)->finalize (object);
}

static void
fl_scenario_list_class_init (FlScenarioListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_scenario_list_get_property;
  object_class->finalize = fl_scenario_list_finalize;

  props[PROP_POSITION] =
      g_param_spec_uint ("position", NULL, NULL, 0, G_MAXUINT, 0, FL_PARAM_READABLE);
  props[PROP_TAKES_DRAFT] = fl_param_spec_boolean ("takes-draft");
  props[PROP_PLANT] =
      g_param_spec_uint ("plant", NULL, NULL, 0, G_MAXUINT, FL_PLANT_NONE, FL_PARAM_READABLE);
  g_object_class_install_properties (object_class, N_PROPS, props);

  config_replaced_signal = fl_signal_new ("config-replaced", FL_TYPE_SCENARIO_LIST);
  config_chosen_signal = fl_signal_new ("config-chosen", FL_TYPE_SCENARIO_LIST);
  plant_chosen_signal = fl_signal_new ("plant-chosen", FL_TYPE_SCENARIO_LIST);
}

static void
add_item (FlScenarioList *self, const FlWorkload *workload)
{
  g_autoptr (FlScenarioItem) item = fl_scenario_item_new (workload);

  g_list_store_append (self->items, item);
}

static void
fl_scenario_list_init (FlScenarioList *self)
{
  self->items = g_list_store_new (FL_TYPE_SCENARIO_ITEM);
  for (guint i = 0; i < fl_workloads_count (); i++)
    add_item (self, fl_workloads[i]);
  add_item (self, &fl_case_workload);
}
