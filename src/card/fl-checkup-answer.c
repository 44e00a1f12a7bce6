#include "fl-checkup-answer.h"

#include "fl-duration.h"
#include "fl-temperature-limit.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

const char *
fl_checkup_outcome_id (FlCheckupOutcome outcome)
{
  static const char *const ids[] = {
    [FL_OUTCOME_WRONG] = "wrong",           [FL_OUTCOME_PLANTED] = "planted",
    [FL_OUTCOME_CUT_SHORT] = "cut-short",   [FL_OUTCOME_DRIVER_FAILED] = "driver-failed",
    [FL_OUTCOME_TOO_HOT] = "too-hot",       [FL_OUTCOME_MEMORY_ERRORS] = "memory-errors",
    [FL_OUTCOME_RUNNING] = "running",       [FL_OUTCOME_STOPPED] = "stopped",
    [FL_OUTCOME_PARTIAL] = "partial",       [FL_OUTCOME_SOUND] = "sound",
    [FL_OUTCOME_NOT_A_CARD] = "not-a-card",
  };

  return ids[outcome];
}

typedef struct {
  guint passed;
  guint wrong;
  guint driver_failed;
  guint begun;
} Counts;

static Counts
count_tests (const FlCheckupDevice *device)
{
  Counts counts = { 0 };

  for (guint i = 0; i < device->n_tests; i++) {
    counts.begun += device->tests[i].cells_checked > 0;
    counts.passed += fl_checkup_test_passed (&device->tests[i]);
    counts.wrong += device->tests[i].cells_wrong > 0;
    counts.driver_failed += device->tests[i].driver_failed;
  }
  return counts;
}

static gboolean
was_cut_short (const FlCheckupRecord *record, guint device)
{
  return record->state == FL_CHECKUP_CUT_SHORT && record->current_device == device;
}

FlCheckupOutcome
fl_checkup_get_outcome (const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];
  Counts counts = count_tests (device);

  if (counts.wrong > 0)
    return record->plant == FL_PLANT_NONE ? FL_OUTCOME_WRONG : FL_OUTCOME_PLANTED;
  if (was_cut_short (record, index))
    return FL_OUTCOME_CUT_SHORT;
  if (counts.driver_failed > 0)
    return FL_OUTCOME_DRIVER_FAILED;
  if (device->too_hot)
    return FL_OUTCOME_TOO_HOT;
  if (device->sensors.new_ecc_uncorrected > 0)
    return FL_OUTCOME_MEMORY_ERRORS;
  if (!device->is_complete)
    return record->state == FL_CHECKUP_RUNNING ? FL_OUTCOME_RUNNING : FL_OUTCOME_STOPPED;
  if (counts.passed < device->n_tests)
    return FL_OUTCOME_PARTIAL;
  return device->is_card ? FL_OUTCOME_SOUND : FL_OUTCOME_NOT_A_CARD;
}

guint
fl_checkup_find_leading_device (const FlCheckupRecord *record)
{
  guint leading = 0;

  for (guint i = 1; i < record->n_devices; i++) {
    FlCheckupOutcome outcome = fl_checkup_get_outcome (record, i);
    FlCheckupOutcome leading_outcome = fl_checkup_get_outcome (record, leading);
    gboolean matters_more = record->devices[i].is_card && !record->devices[leading].is_card;

    if (outcome < leading_outcome || (outcome == leading_outcome && matters_more))
      leading = i;
  }
  return leading;
}

static gboolean
includes_card (const FlCheckupRecord *record)
{
  for (guint i = 0; i < record->n_devices; i++)
    if (record->devices[i].is_card)
      return TRUE;
  return FALSE;
}

const char *
fl_checkup_get_headline (const FlCheckupRecord *record, guint index)
{
  gboolean is_card = record->devices[index].is_card;

  switch (fl_checkup_get_outcome (record, index)) {
  case FL_OUTCOME_WRONG:
    return is_card ? _ ("This card gave wrong results") : _ ("This device gave wrong results");
  case FL_OUTCOME_PLANTED:
    return _ ("The planted fault was found");
  case FL_OUTCOME_CUT_SHORT:
    return _ ("The check-up was cut short");
  case FL_OUTCOME_DRIVER_FAILED:
    return _ ("The driver failed during the check-up");
  case FL_OUTCOME_TOO_HOT:
    return _ ("The card got too hot to go on");
  case FL_OUTCOME_MEMORY_ERRORS:
    return _ ("The card reported errors in its memory");
  case FL_OUTCOME_RUNNING:
    return _ ("The check-up is still running");
  case FL_OUTCOME_STOPPED:
    return _ ("The check-up was stopped early");
  case FL_OUTCOME_PARTIAL:
    return _ ("Not everything could be checked");
  case FL_OUTCOME_SOUND:
    return _ ("No fault found in this card");
  default:
    return includes_card (record) ? _ ("No fault found on this device")
                                  : _ ("No graphics card was tested");
  }
}

char *
fl_checkup_describe_last_moment (const FlCheckupRecord *record)
{
  const FlCheckupDevice *device = &record->devices[record->current_device];
  const FlSensorSummary *sensors = &device->sensors;
  g_autofree char *whole = fl_format_duration (record->seconds);
  g_autofree char *step = fl_format_duration (record->step_seconds);
  GString *text = g_string_new (NULL);

  /* Translators: a duration, a device, the name of a test, and another duration. */
  g_string_printf (text, _ ("Its record ends after %s, when %s had been running “%s” for %s."),
                   whole, device->name, _ (fl_checkup_record_get_current_test (record)->title),
                   step);
  if (fl_temperature_limit_has_sensor (&sensors->last))
    fl_text_add_sentence (text, _ ("The temperature was %d °C, and %d °C at most."),
                          fl_temperature_limit_get_celsius (&sensors->last),
                          fl_temperature_limit_get_celsius (&sensors->peak));
  else
    fl_text_add_sentence (text, _ ("The temperature is not known."));

  /* A restart does not show that the computer froze: it may have come long afterwards. */
  if (record->restart == FL_RESTART_YES)
    fl_text_add_sentence (text, _ ("The computer has been restarted since. It may have frozen "
                                   "or lost power, or Faultline was ended by force."));
  else if (record->restart == FL_RESTART_NO)
    fl_text_add_sentence (text, _ ("The computer was not restarted, so Faultline crashed, was "
                                   "ended by force, or lost its desktop or terminal."));
  return g_string_free (text, FALSE);
}

/* How the device's turn ended, if that was before its time; or NULL. */
static char *
describe_early_end (const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];
  g_autofree char *duration = fl_format_duration (device->seconds);

  if (was_cut_short (record, index))
    return fl_checkup_describe_last_moment (record);
  if (device->too_hot)
    return g_strdup_printf (_ ("%s reached its temperature limit after %s, so the check-up ended "
                               "there."),
                            device->name, duration);
  if (device->is_complete)
    return NULL;
  if (device->seconds == 0)
    return g_strdup_printf (_ ("The check-up did not get as far as %s."), device->name);
  if (record->state == FL_CHECKUP_RUNNING)
    return g_strdup_printf (_ ("%s has been under test for %s so far."), device->name, duration);
  return g_strdup_printf (_ ("The test of %s was stopped after %s."), device->name, duration);
}

/* NULL if the way in which it ended says it all. */
static char *
describe_result (const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];
  g_autofree char *duration = fl_format_duration (device->seconds);
  Counts counts = count_tests (device);

  switch (fl_checkup_get_outcome (record, index)) {
  case FL_OUTCOME_WRONG:
    return g_strdup_printf (ngettext ("%s got wrong answers in %u of %u test.",
                                      "%s got wrong answers in %u of %u tests.", device->n_tests),
                            device->name, counts.wrong, device->n_tests);
  case FL_OUTCOME_PLANTED:
    return g_strdup_printf (_ ("The fault “%s” was planted on purpose, so the wrong results say "
                               "nothing about %s."),
                            fl_plant_get_name (record->plant), device->name);
  case FL_OUTCOME_DRIVER_FAILED:
    return g_strdup_printf (
        ngettext (
            "No result was wrong, but the driver of %s hung, crashed or gave up in %u of %u test.",
            "No result was wrong, but the driver of %s hung, crashed or gave up in %u of %u tests.",
            device->n_tests),
        device->name, counts.driver_failed, device->n_tests);
  case FL_OUTCOME_MEMORY_ERRORS:
    return g_strdup_printf (
        _ ("No result was wrong, but %s counted memory errors that it could not correct."),
        device->name);
  case FL_OUTCOME_PARTIAL:
    return g_strdup_printf (
        ngettext ("No result was wrong, but only %u of %u test could be completed on %s.",
                  "No result was wrong, but only %u of %u tests could be completed on %s.",
                  device->n_tests),
        counts.passed, device->n_tests, device->name);
  case FL_OUTCOME_SOUND:
    return g_strdup_printf (_ ("%s passed every test, and gave no wrong result in %s."),
                            device->name, duration);
  case FL_OUTCOME_NOT_A_CARD:
    return g_strdup_printf (_ ("%s passed every test, but it is not a graphics card, so this says "
                               "nothing about one."),
                            device->name);
  default:
    return NULL;
  }
}

char *
fl_checkup_summarise (const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];
  FlCheckupOutcome outcome = fl_checkup_get_outcome (record, index);
  gboolean is_open = outcome == FL_OUTCOME_STOPPED || outcome == FL_OUTCOME_TOO_HOT;
  g_autofree char *result = describe_result (record, index);
  g_autofree char *early_end = describe_early_end (record, index);
  GString *text = g_string_new (NULL);

  if (result != NULL)
    fl_text_add_sentence (text, "%s", result);
  if (early_end != NULL)
    fl_text_add_sentence (text, "%s", early_end);
  if (is_open && count_tests (device).begun > 0)
    fl_text_add_sentence (text, _ ("No result was wrong until then, but that is not a pass."));
  if (!device->is_card && outcome != FL_OUTCOME_NOT_A_CARD)
    fl_text_add_sentence (text, _ ("This device is not a graphics card."));
  for (guint i = 0; i < record->n_missing_cards; i++)
    fl_text_add_sentence (text, _ ("%s was not tested, since no OpenCL driver offers it."),
                          record->missing_cards[i].name);
  return g_string_free (text, FALSE);
}

char *
fl_checkup_describe_start (const FlCheckupRecord *record)
{
  g_autoptr (GDateTime) start = fl_checkup_record_get_start (record);

  /* Translators: a date and a time, in the format of g_date_time_format(). */
  /* xgettext:no-c-format */
  return g_date_time_format (start, _ ("%-d %b %Y, %H:%M"));
}

char *
fl_checkup_describe_time_left (const FlCheckupRecord *record)
{
  guint seconds = (guint) ceil (record->seconds_left);
  g_autofree char *clock = NULL;

  if (record->state != FL_CHECKUP_RUNNING || seconds == 0)
    return g_strdup (_ ("Finishing…"));
  if (seconds >= 3600)
    clock = g_strdup_printf ("%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
  else
    clock = g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60);
  /* Translators: a time such as 12:05, in minutes and seconds. */
  return g_strdup_printf (_ ("%s left"), clock);
}
