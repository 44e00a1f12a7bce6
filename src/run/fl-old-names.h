/* Names from before workloads, until their last users are converted. */
#pragma once

#include "fl-case-workload.h"
#include "fl-kernels.h"
#include "fl-memtest-report.h"
#include "fl-outputs.h"
#include "fl-scenario.h"
#include "fl-vram-workload.h"
#include "fl-workloads.h"

#define fl_scenarios fl_workloads
#define fl_scenarios_count fl_workloads_count
#define fl_scenario_find fl_workload_find
#define fl_own_scenario fl_case_workload
#define fl_vram_scenario fl_vram_workload
#define fl_case_embed_plant fl_plant_embed
#define fl_frame_judge fl_frame_compare
#define fl_own_simulation_get_guard fl_simulation_get_guard
#define fl_own_simulation_new(work, device, error)                                                 \
  fl_case_simulation_new (&fl_case_workload, work, error)
