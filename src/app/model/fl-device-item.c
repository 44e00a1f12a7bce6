#include "fl-device-item.h"

#include "fl-properties.h"

struct _FlDeviceItem {
  GObject parent_instance;

  FlDeviceInfo *info;
  gboolean selected;
};

G_DEFINE_FINAL_TYPE (FlDeviceItem, fl_device_item, G_TYPE_OBJECT)

enum {
  PROP_SELECTED = 1,
  N_PROPS
};

static GParamSpec *props[N_PROPS];

FlDeviceItem *
fl_device_item_new (FlDeviceInfo *info)
{
  FlDeviceItem *self = g_object_new (FL_TYPE_DEVICE_ITEM, NULL);

  self->info = fl_device_info_ref (info);
  return self;
}

FlDeviceInfo *
fl_device_item_get_info (FlDeviceItem *self)
{
  return self->info;
}

void
fl_device_item_set_selected (FlDeviceItem *self, gboolean selected)
{
  fl_property_update_boolean (self, props[PROP_SELECTED], &self->selected, selected);
}

static void
fl_device_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_SELECTED)
    g_value_set_boolean (value, FL_DEVICE_ITEM (object)->selected);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
fl_device_item_finalize (GObject *object)
{
  fl_device_info_unref (FL_DEVICE_ITEM (object)->info);

  G_OBJECT_CLASS (fl_device_item_parent_class)->finalize (object);
}

static void
fl_device_item_class_init (FlDeviceItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_device_item_get_property;
  object_class->finalize = fl_device_item_finalize;

  props[PROP_SELECTED] = fl_param_spec_boolean ("selected");
  g_object_class_install_properties (object_class, N_PROPS, props);
}

static void
fl_device_item_init (FlDeviceItem *self)
{
}
