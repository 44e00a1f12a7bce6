#include "fl-burn-load.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEADY_SECONDS 20.0
#define PULSED_SECONDS 10.0
#define RAMP_SECONDS 10.0

/* A steady load has no forms to go through; this is for a run that is given no length. */
#define SHORT_STEADY_SECONDS 5.0

#define LEAST_DUTY 0.1
#define RAMP_BURST_SECONDS 0.01

const FlChoice fl_burn_loads[] = {
  [FL_BURN_STEADY] = { "steady", N_ ("Steady") },
  [FL_BURN_PULSED] = { "pulsed", N_ ("Pulsed") },
  [FL_BURN_RAMPED] = { "ramped", N_ ("Ramped") },
  [FL_BURN_ALL_LOADS] = { "all", N_ ("All in turn") },
  { NULL },
};

/* Short pulses strain a card's own regulators, and long ones the computer's power supply. */
static FlBurnDuty
pulse (double seconds)
{
  static const double widths_seconds[] = { 0.001, 0.004, 0.016, 0.1, 0.5 };
  double phase = fmod (seconds / PULSED_SECONDS, 1);
  guint n_widths = G_N_ELEMENTS (widths_seconds);

  return (FlBurnDuty){ .load = FL_BURN_PULSED,
                       .duty = 0.5,
                       .burst_seconds = widths_seconds[(guint) (phase * n_widths)] };
}

/* Up and down again, so that the card passes through all its clocks and voltages. */
static FlBurnDuty
ramp (double seconds)
{
  double phase = fmod (seconds / RAMP_SECONDS, 1);
  double height = 1 - fabs (2 * phase - 1);

  return (FlBurnDuty){ .load = FL_BURN_RAMPED,
                       .duty = LEAST_DUTY + (1 - LEAST_DUTY) * height,
                       .burst_seconds = RAMP_BURST_SECONDS };
}

FlBurnDuty
fl_burn_load_get_duty (FlBurnLoad load, double seconds)
{
  FlBurnDuty steady = { .load = FL_BURN_STEADY, .duty = 1, .burst_seconds = INFINITY };
  double in_rotation = fmod (seconds, fl_burn_load_get_period (FL_BURN_ALL_LOADS));

  if (load == FL_BURN_PULSED)
    return pulse (seconds);
  if (load == FL_BURN_RAMPED)
    return ramp (seconds);
  if (load == FL_BURN_STEADY || in_rotation < STEADY_SECONDS)
    return steady;
  if (in_rotation < STEADY_SECONDS + PULSED_SECONDS)
    return pulse (in_rotation - STEADY_SECONDS);
  return ramp (in_rotation - STEADY_SECONDS - PULSED_SECONDS);
}

double
fl_burn_load_get_period (FlBurnLoad load)
{
  static const double periods[] = {
    [FL_BURN_STEADY] = SHORT_STEADY_SECONDS,
    [FL_BURN_PULSED] = PULSED_SECONDS,
    [FL_BURN_RAMPED] = RAMP_SECONDS,
    [FL_BURN_ALL_LOADS] = STEADY_SECONDS + PULSED_SECONDS + RAMP_SECONDS,
  };

  return periods[load];
}
