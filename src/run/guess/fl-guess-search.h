#pragma once

#include "fl-guess-plan.h"

/* Changes one guess at a time, for as long as that leaves less wrong or reaches more of the kernel.
 * It makes no change that would hide a fault by giving the kernel less to do. Takes over @plan,
 * which has been tried, and returns the best. The work is bounded. */
FlPlan *fl_plan_improve (FlPlan *plan, FlFitting *fitting);
