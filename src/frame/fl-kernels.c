#include "fl-kernels.h"

#include "fl-resource.h"

char *
fl_kernel_source (const char *name)
{
  g_autofree char *path = g_strdup_printf ("kernels/%s.cl", name);

  return fl_resource_dup_text (path);
}
