#include "fl-scenario-item.h"

#include "fl-properties.h"

struct _FlScenarioItem {
  GObject parent_instance;

  FlConfig config;
  FlStatus status;
  char *purpose;
};

G_DEFINE_FINAL_TYPE (FlScenarioItem, fl_scenario_item, G_TYPE_OBJECT)

enum {
  PROP_STATUS = 1,
  PROP_PURPOSE,
  N_PROPS
};

static GParamSpec *props[N_PROPS];

FlScenarioItem *
fl_scenario_item_new (const FlWorkload *workload)
{
  FlScenarioItem *self = g_object_new (FL_TYPE_SCENARIO_ITEM, NULL);

  fl_config_init (&self->config, workload);
  return self;
}

FlConfig *
fl_scenario_item_get_config (FlScenarioItem *self)
{
  return &self->config;
}

FlStatus
fl_scenario_item_get_status (FlScenarioItem *self)
{
  return self->status;
}

const char *
fl_scenario_item_get_purpose (FlScenarioItem *self)
{
  return self->purpose;
}

static void
update (FlScenarioItem *self, FlStatus status, const char *purpose)
{
  fl_property_update_string (self, props[PROP_PURPOSE], &self->purpose, purpose);
  if (status == self->status)
    return;
  self->status = status;
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_STATUS]);
}

void
fl_scenario_item_set_result (FlScenarioItem *self, const FlTotals *totals, const GError *error)
{
  g_autofree char *purpose = error == NULL ? fl_totals_describe_purpose (totals) : NULL;

  update (self, fl_totals_get_status (totals, error), purpose);
}

void
fl_scenario_item_set_status (FlScenarioItem *self, FlStatus status)
{
  update (self, status, NULL);
}

void
fl_scenario_item_clear_result (FlScenarioItem *self)
{
  update (self, FL_STATUS_UNVERIFIED, NULL);
}

static void
fl_scenario_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlScenarioItem *self = FL_SCENARIO_ITEM (object);

  switch (id) {
  case PROP_STATUS:
    g_value_set_uint (value, self->status);
    break;
  case PROP_PURPOSE:
    g_value_set_string (value, self->purpose);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
fl_scenario_item_finalize (GObject *object)
{
  g_free (FL_SCENARIO_ITEM (object)->purpose);

  G_OBJECT_CLASS (fl_scenario_item_parent_class)->finalize (object);
}

static void
fl_scenario_item_class_init (FlScenarioItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_scenario_item_get_property;
  object_class->finalize = fl_scenario_item_finalize;

  props[PROP_STATUS] = g_param_spec_uint ("status", NULL, NULL, 0, FL_STATUS_ERROR,
                                          FL_STATUS_UNVERIFIED, FL_PARAM_READABLE);
  props[PROP_PURPOSE] = fl_param_spec_string ("purpose");
  g_object_class_install_properties (object_class, N_PROPS, props);
}

static void
fl_scenario_item_init (FlScenarioItem *self)
{
  self->status = FL_STATUS_UNVERIFIED;
}
