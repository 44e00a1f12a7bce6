#include "fl-resource.h"

#include <gio/gio.h>

char *
fl_resource_dup_text (const char *name)
{
  g_autofree char *path = g_strconcat ("/org/faultline/Faultline/", name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_assert (text != NULL);
  return g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
}
