#include "fl-properties.h"

#include "fl-text.h"

GParamSpec *
fl_param_spec_boolean (const char *name)
{
  return g_param_spec_boolean (name, NULL, NULL, FALSE, FL_PARAM_READABLE);
}

GParamSpec *
fl_param_spec_string (const char *name)
{
  return g_param_spec_string (name, NULL, NULL, NULL, FL_PARAM_READABLE);
}

void
fl_property_update_boolean (gpointer object, GParamSpec *pspec, gboolean *field, gboolean value)
{
  if (!*field == !value)
    return;
  *field = value != FALSE;
  g_object_notify_by_pspec (object, pspec);
}

void
fl_property_update_string (gpointer object, GParamSpec *pspec, char **field, const char *value)
{
  if (g_strcmp0 (*field, value) == 0)
    return;
  fl_text_take (field, g_strdup (value));
  g_object_notify_by_pspec (object, pspec);
}

guint
fl_signal_new (const char *name, GType type)
{
  return g_signal_new (name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}
