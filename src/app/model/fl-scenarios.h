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

#define FL_TYPE_SCENARIOS (fl_scenarios_get_type ())
G_DECLARE_FINAL_TYPE (FlScenarios, fl_scenarios, FL, SCENARIOS, GObject)

/* @self owns the results of these five. The list of FlScenarioItems never changes. */
GListModel *fl_scenarios_get_items (FlScenarios *self);
FlScenarioItem *fl_scenarios_find_item (FlScenarios *self, const FlWorkload *workload);
FlScenarioItem *fl_scenarios_get_selected (FlScenarios *self);
const FlConfig *fl_scenarios_get_config (FlScenarios *self);
const FlWorkload *fl_scenarios_get_workload (FlScenarios *self);

guint fl_scenarios_get_position (FlScenarios *self);
FlPlant fl_scenarios_get_plant (FlScenarios *self);

/* Selects the item of @config's workload, and gives it a copy of those settings. */
void fl_scenarios_select (FlScenarios *self, const FlConfig *config, FlPlant plant);

/* The user's changes. Choosing an item drops a plant that it cannot have. */
void fl_scenarios_choose (FlScenarios *self, guint position);
void fl_scenarios_choose_plant (FlScenarios *self, FlPlant plant);
/* After the selected item's settings have been edited in place. */
void fl_scenarios_apply_edits (FlScenarios *self);

void fl_scenarios_clear_results (FlScenarios *self);
