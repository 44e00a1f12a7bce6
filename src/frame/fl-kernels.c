#include "fl-kernels.h"

#include "fl-kernel-resources.h"

char *
fl_kernel_source (const char *name)
{
  g_autofree char *path = g_strdup_printf ("/org/faultline/Faultline/kernels/%s.cl", name);
  g_autoptr (GBytes) text = g_resource_lookup_data (fl_kernels_get_resource (), path, 0, NULL);

  g_assert (text != NULL);
  return g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
}
