/* What to run: the scenario, its parameters, and a fault to plant.
 *
 * Signals, for the user's changes only: "config-changed" and "plant-changed". */
#pragma once

#include "fl-case-form.h"
#include "fl-totals.h"

#include <adwaita.h>

#define FL_TYPE_SIDEBAR (fl_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (FlSidebar, fl_sidebar, FL, SIDEBAR, AdwBin)

void fl_sidebar_select (FlSidebar *self, const FlConfig *config, FlPlant plant);
const FlConfig *fl_sidebar_get_config (FlSidebar *self);
FlPlant fl_sidebar_get_plant (FlSidebar *self);
/* Applies at once what has been typed into a scenario's rows. FALSE if a value was refused. */
gboolean fl_sidebar_commit (FlSidebar *self);
FlCaseForm *fl_sidebar_get_form (FlSidebar *self);

/* The overlay's strength, from 0 to 1. */
GtkAdjustment *fl_sidebar_get_strength (FlSidebar *self);

/* Puts a result beside a scenario's name; FL_STATUS_UNVERIFIED takes it away. */
void fl_sidebar_show_status (FlSidebar *self, const FlScenario *scenario, FlStatus status);
/* Likewise for a run, which @error may have ended. A fault made on purpose has a look of its own.
 */
void fl_sidebar_show_result (FlSidebar *self, const FlScenario *scenario, const FlTotals *totals,
                             const GError *error);
void fl_sidebar_clear_statuses (FlSidebar *self);
