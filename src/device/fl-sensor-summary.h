/* What a card's sensors said over some time. A summary is a plain value that owns nothing, and all
 * zeros is one without any reading. Any thread may call these. */
#pragma once

#include "fl-sensor-reading.h"

typedef struct {
  FlSensorReading peak; /* The highest value of each sensor, and every reason for throttling. */
  FlSensorReading last;
  FlSensorReading first_error; /* A run sets it at its first wrong result. */

  /* By how much the card's counts rose. Errors from before the first reading are not in these. */
  guint64 new_ecc_corrected;
  guint64 new_ecc_uncorrected;
} FlSensorSummary;

static inline gboolean
fl_sensor_summary_is_empty (const FlSensorSummary *self)
{
  return fl_sensor_reading_is_empty (&self->peak);
}

/* An empty @reading changes nothing. */
void fl_sensor_summary_add (FlSensorSummary *self, const FlSensorReading *reading);

/* @later is of the same card, and of a time that does not overlap. */
void fl_sensor_summary_merge (FlSensorSummary *self, const FlSensorSummary *later);

/* The floating value of the JSON key `sensors`: a maybe, which holds an a{sv} unless the summary is
 * empty. */
GVariant *fl_sensor_summary_to_member (const FlSensorSummary *self);

/* Takes that, its a{sv}, or what json_gvariant_deserialize() makes of its JSON. Whatever else
 * @variant holds is left out, and it may be NULL. */
FlSensorSummary fl_sensor_summary_from_variant (GVariant *variant);
