/* Chooses the contents of buffers whose numbers the kernel uses as indexes, bounds or sizes. */
#pragma once

#include "fl-guess-plan.h"

/* Takes back what an earlier fitting chose. */
void fl_plan_reset_contents (FlPlan *self, const FlFitting *fitting);

/* For a plan that has been tried. Returns whether anything changed. */
gboolean fl_plan_choose_contents (FlPlan *self, const FlFitting *fitting);

/* Gives the draft's buffers the recipes for them. */
void fl_plan_write_contents (const FlPlan *self, const FlFitting *fitting);
