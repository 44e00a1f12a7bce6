/* One entry of FlScenarioList: its settings, which are kept while others run, and its last result.
 * Main thread only.
 *
 * Properties:
 *   "status"   an FlStatus; FL_STATUS_UNVERIFIED while there is no result
 *   "purpose"  names a fault that was made on purpose, and then stands for the status; or NULL */
#pragma once

#include "fl-totals.h"
#include "fl-workload.h"

#include <glib-object.h>

#define FL_TYPE_SCENARIO_ITEM (fl_scenario_item_get_type ())
G_DECLARE_FINAL_TYPE (FlScenarioItem, fl_scenario_item, FL, SCENARIO_ITEM, GObject)

FlScenarioItem *fl_scenario_item_new (const FlWorkload *workload);

/* The item owns the result, whose size and values may be edited in place. */
FlConfig *fl_scenario_item_get_config (FlScenarioItem *self);

FlStatus fl_scenario_item_get_status (FlScenarioItem *self);
const char *fl_scenario_item_get_purpose (FlScenarioItem *self);

/* @error is what ended the run, or NULL. */
void fl_scenario_item_set_result (FlScenarioItem *self, const FlTotals *totals,
                                  const GError *error);
/* For a verdict, which outweighs the run. */
void fl_scenario_item_set_status (FlScenarioItem *self, FlStatus status);
void fl_scenario_item_clear_result (FlScenarioItem *self);
