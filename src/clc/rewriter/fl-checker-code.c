#include "fl-checker-code.h"

#include "fl-resource.h"

/* Each may use those before it. */
static const char *const parts[] = {
  "clc/checker-state.cl",    "clc/checker-memory.cl",     "clc/checker-stand-ins.cl",
  "clc/checker-barriers.cl", "clc/checker-work-items.cl", "clc/checker-arithmetic.cl",
};

char *
fl_checker_dup_code (void)
{
  GString *code = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++) {
    g_autofree char *part = fl_resource_dup_text (parts[i]);

    g_string_append (code, part);
  }
  return g_string_free (code, FALSE);
}
