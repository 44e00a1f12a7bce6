#include "fl-sensor-words.h"

#include "fl-text.h"

#include <glib/gi18n.h>

/* Takes over @text, which may be NULL. */
static void
add_part (GString *whole, const char *separator, char *text)
{
  if (text != NULL && whole->len > 0)
    g_string_append (whole, separator);
  if (text != NULL)
    g_string_append (whole, text);
  g_free (text);
}

static char *
finish_text (GString *whole)
{
  return g_string_free (whole, whole->len == 0);
}

char *
fl_sensor_format (FlSensor sensor, int value)
{
  g_autofree char *number = fl_format_count (value);

  switch (sensor) {
  case FL_SENSOR_POWER:
  case FL_SENSOR_POWER_LIMIT:
    return g_strdup_printf (_ ("%s W"), number);
  case FL_SENSOR_CORE_CLOCK:
  case FL_SENSOR_MEMORY_CLOCK:
    return g_strdup_printf (_ ("%s MHz"), number);
  case FL_SENSOR_ECC_CORRECTED:
  case FL_SENSOR_ECC_UNCORRECTED:
    return g_steal_pointer (&number);
  default:
    return g_strdup_printf (_ ("%s °C"), number);
  }
}

/* @format has a %s for the value with its unit. */
static char *
describe_sensor (const FlSensorReading *reading, FlSensor sensor, const char *format)
{
  g_autofree char *value = NULL;

  if (!fl_sensor_reading_has (reading, sensor))
    return NULL;
  value = fl_sensor_format (sensor, reading->values[sensor]);
  return g_strdup_printf (format, value);
}

static char *
describe_power (const FlSensorReading *reading)
{
  g_autofree char *power = describe_sensor (reading, FL_SENSOR_POWER, "%s");
  g_autofree char *limit = describe_sensor (reading, FL_SENSOR_POWER_LIMIT, "%s");

  if (power == NULL || limit == NULL)
    return g_steal_pointer (&power);
  /* Translators: the power that a card draws, and its limit: “312 W of 700 W”. */
  return g_strdup_printf (C_ ("power", "%s of %s"), power, limit);
}

char *
fl_sensor_reading_describe (const FlSensorReading *self)
{
  GString *text = g_string_new (NULL);

  add_part (text, ", ", describe_sensor (self, FL_SENSOR_TEMPERATURE, "%s"));
  /* Translators: the temperature of the hottest place on the chip, in a list of readings. */
  add_part (text, ", ", describe_sensor (self, FL_SENSOR_HOT_SPOT, _ ("hot spot %s")));
  /* Translators: the temperature of the card's memory, in a list of readings. */
  add_part (text, ", ", describe_sensor (self, FL_SENSOR_MEMORY_TEMPERATURE, _ ("memory %s")));
  add_part (text, ", ", describe_power (self));
  add_part (text, ", ", describe_sensor (self, FL_SENSOR_CORE_CLOCK, "%s"));
  return finish_text (text);
}

char *
fl_sensor_reading_describe_briefly (const FlSensorReading *self)
{
  GString *text = g_string_new (NULL);

  add_part (text, ", ", describe_sensor (self, FL_SENSOR_TEMPERATURE, "%s"));
  add_part (text, ", ", describe_sensor (self, FL_SENSOR_POWER, "%s"));
  return finish_text (text);
}

char *
fl_throttling_explain (int reasons)
{
  static const struct {
    FlThrottling reason;
    const char *explanation;
  } explanations[] = {
    { FL_THROTTLING_HEAT,
      N_ ("The card slowed itself down because it was too hot. Check that its fans turn, and that "
          "no dust blocks the air.") },
    { FL_THROTTLING_POWER_SUPPLY,
      N_ ("The card slowed itself down because the power supply asked it to. Check the power "
          "supply and the card’s power cables.") },
    { FL_THROTTLING_HARDWARE,
      N_ ("A protection circuit slowed the card down. If that happens often, check its cooling and "
          "its power supply.") },
    { FL_THROTTLING_POWER_LIMIT,
      N_ ("The card slowed itself down to stay within its power limit, which is normal under heavy "
          "load.") },
  };
  GString *text = g_string_new (NULL);

  /* What is normal would only distract from what is not. */
  if (reasons != FL_THROTTLING_POWER_LIMIT)
    reasons &= ~FL_THROTTLING_POWER_LIMIT;
  for (guint i = 0; i < G_N_ELEMENTS (explanations); i++)
    if (reasons & explanations[i].reason)
      add_part (text, " ", g_strdup (_ (explanations[i].explanation)));
  return finish_text (text);
}

static char *
make_sentence (const char *format, const FlSensorReading *reading)
{
  g_autofree char *readings = fl_sensor_reading_describe (reading);

  return readings != NULL ? g_strdup_printf (format, readings) : NULL;
}

char *
fl_sensor_summary_describe_peak (const FlSensorSummary *self)
{
  return make_sentence (_ ("Highest readings: %s."), &self->peak);
}

char *
fl_sensor_summary_describe_last (const FlSensorSummary *self)
{
  return make_sentence (_ ("Last readings: %s."), &self->last);
}

char *
fl_sensor_summary_describe_first_error (const FlSensorSummary *self)
{
  return make_sentence (_ ("Readings at the first error: %s."), &self->first_error);
}

char *
fl_sensor_summary_describe_ecc (const FlSensorSummary *self)
{
  g_autofree char *uncorrected = fl_format_count (self->new_ecc_uncorrected);
  g_autofree char *corrected = fl_format_count (self->new_ecc_corrected);
  GString *text = g_string_new (NULL);

  if (self->new_ecc_uncorrected > 0)
    add_part (text, " ",
              g_strdup_printf (ngettext ("The card reported %s new memory error that it could not "
                                         "correct (ECC). Do not trust its results.",
                                         "The card reported %s new memory errors that it could not "
                                         "correct (ECC). Do not trust its results.",
                                         fl_plural (self->new_ecc_uncorrected)),
                               uncorrected));
  if (self->new_ecc_corrected > 0)
    add_part (text, " ",
              g_strdup_printf (ngettext ("The card corrected %s new memory error (ECC). That "
                                         "changes no result, but memory that keeps needing it may "
                                         "be failing.",
                                         "The card corrected %s new memory errors (ECC). That "
                                         "changes no result, but memory that keeps needing it may "
                                         "be failing.",
                                         fl_plural (self->new_ecc_corrected)),
                               corrected));
  return finish_text (text);
}

char *
fl_sensor_summary_describe (const FlSensorSummary *self)
{
  GString *text = g_string_new (NULL);

  add_part (text, "\n", fl_sensor_summary_describe_peak (self));
  add_part (text, "\n", fl_sensor_summary_describe_first_error (self));
  add_part (text, "\n", fl_throttling_explain (self->peak.values[FL_SENSOR_THROTTLING]));
  add_part (text, "\n", fl_sensor_summary_describe_ecc (self));
  return finish_text (text);
}
