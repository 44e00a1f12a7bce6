/* What a card's sensors said at one moment. A reading is a plain value that owns nothing, and all
 * zeros is one without any sensor. Any thread may call these. */
#pragma once

#include <glib.h>

/* Values are whole numbers, in the unit that is named here. */
typedef enum {
  /* °C */
  FL_SENSOR_TEMPERATURE, /* Of the core. */
  FL_SENSOR_HOT_SPOT,
  FL_SENSOR_MEMORY_TEMPERATURE,

  /* °C at which the card slows itself down, for each of those three. */
  FL_SENSOR_SLOWDOWN,
  FL_SENSOR_HOT_SPOT_SLOWDOWN,
  FL_SENSOR_MEMORY_SLOWDOWN,

  /* W */
  FL_SENSOR_POWER,
  FL_SENSOR_POWER_LIMIT,

  /* MHz */
  FL_SENSOR_CORE_CLOCK,
  FL_SENSOR_MEMORY_CLOCK,

  /* Errors since the card's driver was loaded. */
  FL_SENSOR_ECC_CORRECTED,
  FL_SENSOR_ECC_UNCORRECTED,

  FL_SENSOR_THROTTLING, /* FlThrottling; 0 if the card runs freely. */
  FL_N_SENSORS,
} FlSensor;

/* Why a card has lowered its clocks. */
typedef enum {
  FL_THROTTLING_POWER_LIMIT = 1 << 0,
  FL_THROTTLING_HEAT = 1 << 1,
  FL_THROTTLING_POWER_SUPPLY = 1 << 2, /* The power supply has asked it to. */
  FL_THROTTLING_HARDWARE = 1 << 3, /* A protection circuit, for a cause that it does not name. */
} FlThrottling;

typedef struct {
  guint present;            /* Bit 1 << FlSensor for each sensor that was read. */
  int values[FL_N_SENSORS]; /* 0 for the others, which must not be shown. */
} FlSensorReading;

static inline gboolean
fl_sensor_reading_has (const FlSensorReading *self, FlSensor sensor)
{
  return (self->present & (1u << sensor)) != 0;
}

static inline gboolean
fl_sensor_reading_is_empty (const FlSensorReading *self)
{
  return self->present == 0;
}

/* Rounds @value. One that no card can have is left out, since drivers report 0 °C, or 511 °C, for
 * a sensor that is not there. Returns whether it was taken. */
gboolean fl_sensor_reading_set (FlSensorReading *self, FlSensor sensor, double value);

/* Raises each value to that of @other, and adds its reasons for throttling. */
void fl_sensor_reading_raise (FlSensorReading *self, const FlSensorReading *other);

/* A floating a{sv} with a member for each sensor that is present. */
GVariant *fl_sensor_reading_to_variant (const FlSensorReading *self);

/* That as a floating member for JSON: a maybe, which is null for an empty reading. */
GVariant *fl_sensor_reading_to_member (const FlSensorReading *self);

/* Takes either of those, or what json_gvariant_deserialize() makes of their JSON. Whatever else
 * @variant holds is left out, and it may be NULL. */
FlSensorReading fl_sensor_reading_from_variant (GVariant *variant);

/* For the readers of such values. Returns: (transfer full): the a{sv} that @variant is, or that its
 * maybe holds; or NULL. */
GVariant *fl_sensor_variant_get_dictionary (GVariant *variant);
