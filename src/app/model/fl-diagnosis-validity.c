#include "fl-diagnosis-validity.h"

/* A diagnosis keeps its draft alive, so no other draft can have the same address. */
char *
fl_case_identify (FlDevices *devices, FlScenarioList *scenarios, FlDocument *document)
{
  const FlConfig *config = fl_scenario_list_get_config (scenarios);
  const FlDocumentState *state = fl_document_get_state (document);
  const FlDeviceInfo *device = fl_devices_get_device (devices);
  gboolean has_draft = config->workload->takes_draft && !state->is_working;
  g_autofree char *settings = fl_config_describe (config);

  return g_strdup_printf ("%p %s %s %d %p", device, config->workload->id, settings,
                          fl_scenario_list_get_plant (scenarios), has_draft ? state->draft : NULL);
}

gboolean
fl_verdict_is_overtaken (const FlDiagnosisProgress *progress, FlRunState *run)
{
  const FlFrame *diagnosed = progress->record->frame;
  const FlTotals *now = fl_run_state_get_totals (run);
  FlStatus status = FL_STATUS_UNVERIFIED;

  if (progress->diagnosis == NULL || fl_diagnosis_found_fault (progress->diagnosis))
    return FALSE;
  if (fl_run_state_get_report (run)->error != NULL)
    return progress->record->error == NULL;
  if (diagnosed != NULL)
    status = fl_totals_get_status (&diagnosed->totals, NULL);
  if (now == NULL || now->cells_wrong == 0)
    return FALSE;
  return status != FL_STATUS_MISMATCH && status != fl_totals_get_status (now, NULL);
}
