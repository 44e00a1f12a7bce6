/* What can be run (each scenario, the memory test and the user's case), which of them is selected,
 * and the fault to plant in it. Main thread only.
 *
 * Properties:
 *   "position"     of the selected item
 *   "takes-draft"  the selected item runs the open document
 *   "plant"        an FlPlant
 *
 * Signals:
 *   "config-replaced" when the selected settings are others than those that were being edited
 *   "config-chosen" and "plant-chosen" after the user's own changes, which a run should follow */
#pragma once

#include "fl-scenario-item.h"

#include <gio/gio.h>

#define FL_TYPE_SCENARIO_LIST (fl_scenario_list_get_type ())
G_DECLARE_FINAL_TYPE (FlScenarioList, fl_scenario_list, FL, SCENARIO_LIST, GObject)

/* @self owns the results of these five. The list of FlScenarioItems never changes. */
GListModel *fl_scenario_list_get_items (FlScenarioList *self);
FlScenarioItem *fl_scenario_list_find_item (FlScenarioList *self, const FlWorkload *workload);
FlScenarioItem *fl_scenario_list_get_selected (FlScenarioList *self);
const FlConfig *fl_scenario_list_get_config (FlScenarioList *self);
const FlWorkload *fl_scenario_list_get_workload (FlScenarioList *self);

guint fl_scenario_list_get_position (FlScenarioList *self);
FlPlant fl_scenario_list_get_plant (FlScenarioList *self);

/* Selects the item of @config's workload, and gives it a copy of those settings. */
void fl_scenario_list_select (FlScenarioList *self, const FlConfig *config, FlPlant plant);

/* The user's changes. Choosing an item drops a plant that it cannot have. */
void fl_scenario_list_choose (FlScenarioList *self, guint position);
void fl_scenario_list_choose_plant (FlScenarioList *self, FlPlant plant);
/* After the selected item's settings have been edited in place. */
void fl_scenario_list_apply_edits (FlScenarioList *self);

void fl_scenario_list_clear_results (FlScenarioList *self);
