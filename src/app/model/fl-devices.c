#include "fl-devices.h"

#include "fl-properties.h"
#include "fl-text.h"

struct _FlDevices {
  GObject parent_instance;

  FlDeviceList *list;
  GListStore *items;
  FlDeviceItem *selected;
  gboolean ready;
  char *problems;

  GCancellable *search; /* NULL unless one is running. */
  char *query;
  char *last_id;
  char *remote;
};

G_DEFINE_FINAL_TYPE (FlDevices, fl_devices, G_TYPE_OBJECT)

enum {
  PROP_SELECTED = 1,
  PROP_READY,
  PROP_SEARCHING,
  PROP_LISTED,
  PROP_PROBLEMS,
  N_PROPS
};

static GParamSpec *props[N_PROPS];
static guint found_signal, chosen_signal;

typedef struct {
  char *remote;
  double timeout_seconds;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  g_free (search->remote);
  g_free (search);
}

static void
update_ready (FlDevices *self)
{
  fl_property_update_boolean (self, props[PROP_READY], &self->ready,
                              self->selected != NULL && self->search == NULL);
}

static FlDeviceItem *
ref_item (FlDevices *self, FlDeviceInfo *device)
{
  guint position;

  if (self->list != NULL && g_ptr_array_find (self->list->devices, device, &position))
    return g_list_model_get_item (G_LIST_MODEL (self->items), position);
  return fl_device_item_new (device);
}

void
fl_devices_select (FlDevices *self, FlDeviceInfo *device)
{
  g_autoptr (FlDeviceItem) item = device != NULL ? ref_item (self, device) : NULL;

  if (item == self->selected)
    return;
  g_debug ("Selected device: %s", device != NULL ? device->id : "none");
  if (self->selected != NULL)
    fl_device_item_set_selected (self->selected, FALSE);
  if (item != NULL) {
    fl_device_item_set_selected (item, TRUE);
    fl_text_take (&self->query, g_strdup (device->id));
  }
  g_set_object (&self->selected, item);
  update_ready (self);
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_SELECTED]);
}

void
fl_devices_choose (FlDevices *self, guint position)
{
  g_autoptr (FlDeviceItem) item = g_list_model_get_item (G_LIST_MODEL (self->items), position);

  if (item == NULL || item == self->selected || self->search != NULL)
    return;
  fl_devices_select (self, fl_device_item_get_info (item));
  g_signal_emit (self, chosen_signal, 0);
}

static void
take_list (FlDevices *self, FlDeviceList *list)
{
  g_autoptr (GString) problems = g_string_new (NULL);
  gboolean is_first = self->list == NULL;

  g_clear_pointer (&self->list, fl_device_list_unref);
  self->list = list;
  g_list_store_remove_all (self->items);
  for (guint i = 0; i < list->devices->len; i++) {
    g_autoptr (FlDeviceItem) item = fl_device_item_new (g_ptr_array_index (list->devices, i));

    g_list_store_append (self->items, item);
  }

  for (guint i = 0; i < list->problems->len; i++) {
    if (i > 0)
      g_string_append_c (problems, '\n');
    g_string_append (problems, g_ptr_array_index (list->problems, i));
  }
  fl_property_update_string (self, props[PROP_PROBLEMS], &self->problems, problems->str);
  if (is_first)
    g_object_notify_by_pspec (G_OBJECT (self), props[PROP_LISTED]);
}

static FlDeviceInfo *
find_preferred (FlDevices *self, GError **error)
{
  FlDeviceInfo *last = NULL;

  /* Running on this machine instead would test the wrong device. */
  if (self->list->remote_error != NULL) {
    g_propagate_error (error, g_error_copy (self->list->remote_error));
    return NULL;
  }
  if (self->query == NULL && self->remote == NULL)
    last = fl_device_list_choose (self->list, self->last_id, NULL);
  return last != NULL ? last : fl_device_list_choose (self->list, self->query, error);
}

static void
on_search_done (GObject *source, GAsyncResult *result, gpointer data)
{
  FlDeviceList *list = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autoptr (GError) error = NULL;
  FlDevices *self = data;

  /* The search was cancelled, and @self may be gone. */
  if (list == NULL)
    return;

  g_object_freeze_notify (G_OBJECT (self));
  g_clear_object (&self->search);
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_SEARCHING]);
  take_list (self, list);
  fl_devices_select (self, find_preferred (self, &error));
  g_object_thaw_notify (G_OBJECT (self));

  if (error != NULL)
    g_debug ("No device was selected: %s", error->message);
  g_signal_emit (self, found_signal, 0, error);
}

static void
search_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Search *search = data;
  FlDeviceList *list = fl_device_list_probe (search->remote, search->timeout_seconds, cancellable);

  g_task_return_pointer (task, list, (GDestroyNotify) fl_device_list_unref);
}

void
fl_devices_search (FlDevices *self, double timeout_seconds)
{
  g_autoptr (GTask) task = NULL;
  Search *search;

  if (self->search != NULL)
    return;
  self->search = g_cancellable_new ();
  search = g_new (Search, 1);
  *search = (Search){ .remote = g_strdup (self->remote), .timeout_seconds = timeout_seconds };
  /* The task holds no reference to @self, or its thread could drop the last one. */
  task = g_task_new (NULL, self->search, on_search_done, self);
  g_task_set_task_data (task, search, search_free);
  g_task_run_in_thread (task, search_in_thread);

  update_ready (self);
  g_object_notify_by_pspec (G_OBJECT (self), props[PROP_SEARCHING]);
}

gboolean
fl_devices_is_searching (FlDevices *self)
{
  return self->search != NULL;
}

void
fl_devices_cancel_search (FlDevices *self)
{
  g_cancellable_cancel (self->search);
}

void
fl_devices_prefer (FlDevices *self, const char *query, const char *last_id)
{
  fl_text_take (&self->query, g_strdup (query));
  fl_text_take (&self->last_id, g_strdup (last_id));
}

void
fl_devices_set_remote (FlDevices *self, const char *remote)
{
  fl_text_take (&self->remote, g_strdup (remote));
  g_clear_pointer (&self->query, g_free);
}

const char *
fl_devices_get_remote (FlDevices *self)
{
  return self->remote;
}

GListModel *
fl_devices_get_items (FlDevices *self)
{
  return G_LIST_MODEL (self->items);
}

FlDeviceList *
fl_devices_get_list (FlDevices *self)
{
  return self->list;
}

FlDeviceItem *
fl_devices_get_selected (FlDevices *self)
{
  return self->selected;
}

FlDeviceInfo *
fl_devices_get_device (FlDevices *self)
{
  return self->ready ? fl_device_item_get_info (self->selected) : NULL;
}

static void
fl_devices_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlDevices *self = FL_DEVICES (object);

  switch (id) {
  case PROP_SELECTED:
    g_value_set_object (value, self->selected);
    break;
  case PROP_READY:
    g_value_set_boolean (value, self->ready);
    break;
  case PROP_SEARCHING:
    g_value_set_boolean (value, self->search != NULL);
    break;
  case PROP_LISTED:
    g_value_set_boolean (value, self->list != NULL);
    break;
  case PROP_PROBLEMS:
    g_value_set_string (value, self->problems);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
fl_devices_finalize (GObject *object)
{
  FlDevices *self = FL_DEVICES (object);

  fl_devices_cancel_search (self);
  g_clear_object (&self->search);
  g_clear_object (&self->selected);
  g_object_unref (self->items);
  g_clear_pointer (&self->list, fl_device_list_unref);
  g_free (self->problems);
  g_free (self->query);
  g_free (self->last_id);
  g_free (self->remote);

  G_OBJECT_CLASS (fl_devices_parent_class)->finalize (object);
}

static void
fl_devices_class_init (FlDevicesClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_devices_get_property;
  object_class->finalize = fl_devices_finalize;

  props[PROP_SELECTED] =
      g_param_spec_object ("selected", NULL, NULL, FL_TYPE_DEVICE_ITEM, FL_PARAM_READABLE);
  props[PROP_READY] = fl_param_spec_boolean ("ready");
  props[PROP_SEARCHING] = fl_param_spec_boolean ("searching");
  props[PROP_LISTED] = fl_param_spec_boolean ("listed");
  props[PROP_PROBLEMS] = fl_param_spec_string ("problems");
  g_object_class_install_properties (object_class, N_PROPS, props);

  found_signal = g_signal_new ("found", FL_TYPE_DEVICES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_ERROR);
  chosen_signal = fl_signal_new ("chosen", FL_TYPE_DEVICES);
}

static void
fl_devices_init (FlDevices *self)
{
  self->items = g_list_store_new (FL_TYPE_DEVICE_ITEM);
  self->problems = g_strdup ("");
}
