/* The burn as a workload: the device at full power, with every result checked. */
#pragma once

#include "fl-burn-load.h"
#include "fl-temperature-limit.h"
#include "fl-workload.h"

extern const FlWorkload fl_burn_workload;

void fl_burn_config_init (FlConfig *self, FlBurnLoad load, int limit_celsius);
