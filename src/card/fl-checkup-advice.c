#include "fl-checkup-advice.h"

#include "fl-checkup-answer.h"
#include "fl-temperature-limit.h"

#include <glib/gi18n.h>

/* A card needs some minutes to reach the temperature at which it stays. */
#define WARM_SECONDS 600
#define OVERNIGHT_SECONDS (4 * 3600)

/* From here on, better cooling is worth a try on any card. */
#define HOT_CELSIUS 80

static void
add (GPtrArray *advice, const char *paragraph)
{
  g_ptr_array_add (advice, g_strdup (paragraph));
}

static gboolean
suspects (const FlCheckupDevice *device, FlSuspect suspect)
{
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].cells_wrong > 0 && device->tests[i].suspect == suspect)
      return TRUE;
  return FALSE;
}

static gboolean
passed_stress_tests (const FlCheckupDevice *device)
{
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].kind != FL_CHECKUP_SCENARIO && !fl_checkup_test_passed (&device->tests[i]))
      return FALSE;
  return TRUE;
}

static gboolean
has_wrong_scenario (const FlCheckupDevice *device)
{
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].kind == FL_CHECKUP_SCENARIO && device->tests[i].cells_wrong > 0)
      return TRUE;
  return FALSE;
}

static gboolean
was_slowed_by_heat (const FlCheckupDevice *device)
{
  return (device->sensors.peak.values[FL_SENSOR_THROTTLING] & FL_THROTTLING_HEAT) != 0;
}

static gboolean
ran_hot (const FlCheckupDevice *device)
{
  return device->too_hot || was_slowed_by_heat (device) ||
         fl_temperature_limit_get_celsius (&device->sensors.peak) >= HOT_CELSIUS;
}

static void
advise_cooling (GPtrArray *advice)
{
  add (advice, _ ("Check that the card’s fans turn, and that air can reach them. With the "
                  "computer switched off, clear out any dust."));
}

static void
advise_on_hardware (GPtrArray *advice, const FlCheckupDevice *device)
{
  add (advice, _ ("Undo any overclocking or undervolting, and run the check-up again."));
  if (!device->is_card)
    return;
  if (ran_hot (device))
    advise_cooling (advice);
  add (advice, _ ("With the computer switched off, check that the card and its power cables sit "
                  "firmly."));
}

static void
advise_on_driver (GPtrArray *advice)
{
  add (advice, _ ("Install the newest driver, restart the computer, and run the check-up again."));
}

static void
advise_on_replacing (GPtrArray *advice, const FlCheckupDevice *device)
{
  if (device->is_card)
    add (advice, _ ("If it still fails, try the card in another computer. A card that fails there "
                    "too is faulty: export this result for its seller."));
}

/* None of these signs is proof, so each names what is likelier and the advice covers both. */
static void
advise_on_wrong_results (GPtrArray *advice, const FlCheckupDevice *device)
{
  /* A rare error in a scenario is as likely the hardware's, whatever else has passed. */
  gboolean fails_one_kind =
      suspects (device, FL_SUSPECT_REPEATABLE) && passed_stress_tests (device);
  gboolean driver_first = suspects (device, FL_SUSPECT_DRIVER) || fails_one_kind;

  if (suspects (device, FL_SUSPECT_UNIT)) {
    add (advice, _ ("Errors that keep to one part of the chip point to the hardware, rather than "
                    "to the driver."));
    driver_first = FALSE;
  } else if (suspects (device, FL_SUSPECT_DRIVER)) {
    add (advice, _ ("Errors of this kind point to the driver, rather than to the hardware."));
  } else if (suspects (device, FL_SUSPECT_MEMORY)) {
    add (advice, _ ("Values that change in memory usually point to the hardware, though a driver "
                    "can cause that too."));
  } else if (suspects (device, FL_SUSPECT_UNSTABLE)) {
    add (advice, _ ("The same work gave different answers. That usually comes from too high a "
                    "clock, heat or a weak power supply, and seldom from the driver."));
  } else if (driver_first) {
    add (advice, _ ("The burn and the memory test passed, so the driver may well be at "
                    "fault, and not the hardware."));
  } else {
    add (advice, _ ("Wrong results can come from the hardware or from its driver. These steps "
                    "help to tell which."));
  }

  if (driver_first)
    advise_on_driver (advice);
  advise_on_hardware (advice, device);
  if (!driver_first)
    advise_on_driver (advice);
  if (has_wrong_scenario (device))
    add (advice, _ ("To learn more, run a scenario that failed and choose Diagnose. That can also "
                    "write a report for the driver’s makers."));
  advise_on_replacing (advice, device);
}

static void
advise_on_cut_short (GPtrArray *advice, const FlCheckupRecord *record,
                     const FlCheckupDevice *device)
{
  add (advice, _ ("If you ended Faultline or switched the computer off yourself, this says nothing "
                  "about the device. Run the check-up again."));
  if (record->restart == FL_RESTART_NO)
    add (advice, _ ("If the screen froze or you were logged out, the driver or the card may have "
                    "failed under the load."));
  else
    add (advice, _ ("If the computer froze or restarted by itself, suspect a power supply that is "
                    "too weak, heat, overclocking or the driver."));
  if (ran_hot (device))
    advise_cooling (advice);
}

static void
advise_on_pass (GPtrArray *advice, const FlCheckupDevice *device)
{
  if (device->seconds < WARM_SECONDS)
    add (advice, _ ("Some faults show only once a card has been hot for a while. If you still "
                    "doubt it, test it for 15 minutes or overnight."));
  else if (device->seconds < OVERNIGHT_SECONDS)
    add (advice, _ ("A rare fault can take hours to show. If you still doubt the card, test it "
                    "overnight."));
  add (advice, _ ("If a program still misbehaves, suspect that program or the driver. The check-up "
                  "does not test the card’s 3D drawing, video decoding or display outputs."));
  if (device->sensors.new_ecc_corrected > 0)
    add (advice, _ ("The card corrected errors in its memory. If that happens in every check-up, "
                    "the memory may be wearing out."));
  if (was_slowed_by_heat (device))
    advise_cooling (advice);
}

void
fl_checkup_advise (GPtrArray *advice, const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];

  switch (fl_checkup_get_outcome (record, index)) {
  case FL_OUTCOME_WRONG:
    advise_on_wrong_results (advice, device);
    break;
  case FL_OUTCOME_PLANTED:
    add (advice, _ ("To test the device itself, run the check-up without a planted fault."));
    break;
  case FL_OUTCOME_CUT_SHORT:
    advise_on_cut_short (advice, record, device);
    break;
  case FL_OUTCOME_DRIVER_FAILED:
    add (advice, _ ("A driver can fail by itself, or because the hardware stops answering."));
    advise_on_driver (advice);
    advise_on_hardware (advice, device);
    advise_on_replacing (advice, device);
    break;
  case FL_OUTCOME_TOO_HOT:
    advise_cooling (advice);
    add (advice, _ ("Let the card cool, and run the check-up again. Raise the limit only if the "
                    "card’s maker allows a higher temperature."));
    break;
  case FL_OUTCOME_MEMORY_ERRORS:
    advise_on_hardware (advice, device);
    advise_on_replacing (advice, device);
    break;
  case FL_OUTCOME_STOPPED:
    add (advice, _ ("For an answer, run the check-up again and let it finish."));
    break;
  case FL_OUTCOME_PARTIAL:
    add (advice, _ ("Close other programs that use the device, and run the check-up again. A test "
                    "that the device does not support is no sign of a fault."));
    break;
  case FL_OUTCOME_SOUND:
    advise_on_pass (advice, device);
    break;
  default:
    break;
  }
  for (guint i = 0; i < record->n_missing_cards; i++)
    g_ptr_array_add (advice, g_strjoin (": ", record->missing_cards[i].name,
                                        record->missing_cards[i].advice, NULL));
}
