#include "fl-workloads.h"

#include "fl-scenario.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* The rows come from the table in src/meson.build. */
#define FL_ROW_scenarios(id) extern const FlScenarioType fl_##id##_scenario;
#define FL_ROW_card(id) extern const FlWorkload fl_##id##_workload;
FL_WORKLOAD_ROWS
#undef FL_ROW_scenarios
#undef FL_ROW_card

#define FL_ROW_scenarios(id) &fl_##id##_scenario.workload,
#define FL_ROW_card(id) &fl_##id##_workload,
const FlWorkload *const fl_workloads[] = { FL_WORKLOAD_ROWS NULL };

guint
fl_workloads_count (void)
{
  return G_N_ELEMENTS (fl_workloads) - 1;
}

const FlWorkload *
fl_workload_find (const char *id, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);
  g_autofree char *printable = fl_text_to_line (id);

  for (guint i = 0; fl_workloads[i] != NULL; i++) {
    if (g_ascii_strcasecmp (fl_workloads[i]->id, printable) == 0)
      return fl_workloads[i];
    g_string_append_printf (ids, "%s%s", i > 0 ? ", " : "", fl_workloads[i]->id);
  }
  fl_fail (error, FL_ERROR_INPUT, _ ("There is no scenario “%s”. The scenarios are: %s."),
           printable, ids->str);
  return NULL;
}

gboolean
fl_config_parse (FlConfig *self, const char *id, const char *size, GStrv settings, GError **error)
{
  const FlWorkload *workload = fl_workload_find (id, error);

  if (workload == NULL)
    return FALSE;
  fl_config_init (self, workload);
  if (size != NULL && !fl_config_set_size (self, size, error))
    return FALSE;
  for (; settings != NULL && *settings != NULL; settings++)
    if (!fl_config_set (self, *settings, error))
      return FALSE;
  return TRUE;
}
