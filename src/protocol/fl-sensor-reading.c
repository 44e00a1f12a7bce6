#include "fl-sensor-reading.h"

#include <math.h>

#define LEAST_SLOWDOWN_CELSIUS 40
#define MAX_CELSIUS 200
#define MAX_WATTS 10000
#define MAX_MEGAHERTZ 100000

/* The keys appear in JSON, and so never change. A core that sleeps does have a clock of 0. */
static const struct {
  const char *key;
  int least;
  int most;
} sensors[FL_N_SENSORS] = {
  [FL_SENSOR_TEMPERATURE] = { "temperature_c", 1, MAX_CELSIUS },
  [FL_SENSOR_HOT_SPOT] = { "hot_spot_c", 1, MAX_CELSIUS },
  [FL_SENSOR_MEMORY_TEMPERATURE] = { "memory_temperature_c", 1, MAX_CELSIUS },
  [FL_SENSOR_SLOWDOWN] = { "slowdown_c", LEAST_SLOWDOWN_CELSIUS, MAX_CELSIUS },
  [FL_SENSOR_HOT_SPOT_SLOWDOWN] = { "hot_spot_slowdown_c", LEAST_SLOWDOWN_CELSIUS, MAX_CELSIUS },
  [FL_SENSOR_MEMORY_SLOWDOWN] = { "memory_slowdown_c", LEAST_SLOWDOWN_CELSIUS, MAX_CELSIUS },
  [FL_SENSOR_POWER] = { "power_w", 1, MAX_WATTS },
  [FL_SENSOR_POWER_LIMIT] = { "power_limit_w", 1, MAX_WATTS },
  [FL_SENSOR_CORE_CLOCK] = { "core_clock_mhz", 0, MAX_MEGAHERTZ },
  [FL_SENSOR_MEMORY_CLOCK] = { "memory_clock_mhz", 1, MAX_MEGAHERTZ },
  [FL_SENSOR_ECC_CORRECTED] = { "ecc_corrected", 0, G_MAXINT },
  [FL_SENSOR_ECC_UNCORRECTED] = { "ecc_uncorrected", 0, G_MAXINT },
  [FL_SENSOR_THROTTLING] = { "throttling", 0, G_MAXINT },
};

/* In the order of FlThrottling's bits. */
static const char *const throttling_ids[] = { "power-limit", "heat", "power-supply", "hardware" };

gboolean
fl_sensor_reading_set (FlSensorReading *self, FlSensor sensor, double value)
{
  double whole = round (value);
  gboolean is_possible = whole >= sensors[sensor].least && whole <= sensors[sensor].most;

  if (!is_possible)
    return FALSE;
  self->present |= 1u << sensor;
  self->values[sensor] = (int) whole;
  return TRUE;
}

void
fl_sensor_reading_raise (FlSensorReading *self, const FlSensorReading *other)
{
  self->present |= other->present;
  for (FlSensor sensor = 0; sensor < FL_N_SENSORS; sensor++) {
    if (sensor == FL_SENSOR_THROTTLING)
      self->values[sensor] |= other->values[sensor];
    else
      self->values[sensor] = MAX (self->values[sensor], other->values[sensor]);
  }
}

static GVariant *
list_throttling (int reasons)
{
  GVariantBuilder ids = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint bit = 0; bit < G_N_ELEMENTS (throttling_ids); bit++)
    if (reasons & (1 << bit))
      g_variant_builder_add (&ids, "s", throttling_ids[bit]);
  return g_variant_builder_end (&ids);
}

GVariant *
fl_sensor_reading_to_variant (const FlSensorReading *self)
{
  GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  for (FlSensor sensor = 0; sensor < FL_N_SENSORS; sensor++) {
    int value = self->values[sensor];

    if (!fl_sensor_reading_has (self, sensor))
      continue;
    g_variant_builder_add (&members, "{sv}", sensors[sensor].key,
                           sensor == FL_SENSOR_THROTTLING ? list_throttling (value)
                                                          : g_variant_new_int64 (value));
  }
  return g_variant_builder_end (&members);
}

GVariant *
fl_sensor_reading_to_member (const FlSensorReading *self)
{
  if (fl_sensor_reading_is_empty (self))
    return g_variant_new_maybe (G_VARIANT_TYPE_VARDICT, NULL);
  return g_variant_new_maybe (NULL, fl_sensor_reading_to_variant (self));
}

/* A list that comes from JSON has each element in a variant of its own. */
static int
parse_throttling (GVariant *ids)
{
  int reasons = 0;

  for (gsize i = 0; i < g_variant_n_children (ids); i++) {
    g_autoptr (GVariant) element = g_variant_get_child_value (ids, i);
    g_autoptr (GVariant) id = g_variant_is_of_type (element, G_VARIANT_TYPE_VARIANT)
                                  ? g_variant_get_variant (element)
                                  : g_variant_ref (element);

    if (!g_variant_is_of_type (id, G_VARIANT_TYPE_STRING))
      continue;
    for (guint bit = 0; bit < G_N_ELEMENTS (throttling_ids); bit++)
      if (g_str_equal (g_variant_get_string (id, NULL), throttling_ids[bit]))
        reasons |= 1 << bit;
  }
  return reasons;
}

static void
set_from_member (FlSensorReading *self, FlSensor sensor, GVariant *member)
{
  if (sensor == FL_SENSOR_THROTTLING) {
    if (g_variant_is_of_type (member, G_VARIANT_TYPE_ARRAY))
      fl_sensor_reading_set (self, sensor, parse_throttling (member));
  } else if (g_variant_is_of_type (member, G_VARIANT_TYPE_INT64)) {
    fl_sensor_reading_set (self, sensor, (double) g_variant_get_int64 (member));
  } else if (g_variant_is_of_type (member, G_VARIANT_TYPE_DOUBLE)) {
    fl_sensor_reading_set (self, sensor, g_variant_get_double (member));
  }
}

GVariant *
fl_sensor_variant_get_dictionary (GVariant *variant)
{
  if (variant == NULL)
    return NULL;
  if (g_variant_is_of_type (variant, G_VARIANT_TYPE ("ma{sv}")))
    return g_variant_get_maybe (variant);
  return g_variant_is_of_type (variant, G_VARIANT_TYPE_VARDICT) ? g_variant_ref (variant) : NULL;
}

FlSensorReading
fl_sensor_reading_from_variant (GVariant *variant)
{
  g_autoptr (GVariant) members = fl_sensor_variant_get_dictionary (variant);
  FlSensorReading reading = { 0 };

  for (FlSensor sensor = 0; members != NULL && sensor < FL_N_SENSORS; sensor++) {
    g_autoptr (GVariant) member = g_variant_lookup_value (members, sensors[sensor].key, NULL);

    if (member != NULL)
      set_from_member (&reading, sensor, member);
  }
  return reading;
}
