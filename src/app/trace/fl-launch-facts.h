/* The selected launch's state, sizes, options and arguments, and who wrote its buffers. Main thread
 * only. */
#pragma once

#include "fl-shown-launch.h"

#include <adwaita.h>

#define FL_TYPE_LAUNCH_FACTS (fl_launch_facts_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchFacts, fl_launch_facts, FL, LAUNCH_FACTS, AdwBin)

/* Call it once. */
void fl_launch_facts_set_model (FlLaunchFacts *self, FlShownLaunch *shown);
