/* The whole-card memory test as a workload. It is too large to be a case, so it has no steps. */
#pragma once

#include "fl-workload.h"

extern const FlWorkload fl_vram_workload;

/* @amount is in bytes if positive, in per cent if negative, and 0 for automatic. */
void fl_vram_config_init (FlConfig *self, gint64 amount);
