/* The source of the selected scenario, to be read. Main thread only. */
#pragma once

#include "fl-scenario-list.h"
#include "fl-text-pane.h"

#define FL_TYPE_SCENARIO_LISTING (fl_scenario_listing_get_type ())
G_DECLARE_FINAL_TYPE (FlScenarioListing, fl_scenario_listing, FL, SCENARIO_LISTING, AdwBin)

/* Call it once. The widget follows the list for as long as both live. */
void fl_scenario_listing_set_scenarios (FlScenarioListing *self, FlScenarioList *scenarios);

/* The widget owns the result. */
FlTextPane *fl_scenario_listing_get_pane (FlScenarioListing *self);
