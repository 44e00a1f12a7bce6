/* How hard the burn works the device at each moment. Any thread may call these. */
#pragma once

#include "fl-parameter.h"

typedef enum {
  FL_BURN_STEADY,
  FL_BURN_PULSED,
  FL_BURN_RAMPED,
  FL_BURN_ALL_LOADS,
} FlBurnLoad;

/* Indexed by FlBurnLoad. */
extern const FlChoice fl_burn_loads[];

/* The device works for a burst, and then rests for as long as the duty asks. */
typedef struct {
  FlBurnLoad load; /* Never FL_BURN_ALL_LOADS. */
  double duty;     /* The share of the time in which it works; at 1 it never rests. */
  double burst_seconds;
} FlBurnDuty;

FlBurnDuty fl_burn_load_get_duty (FlBurnLoad load, double seconds);

/* After this long, the load has been through all its forms. */
double fl_burn_load_get_period (FlBurnLoad load);
