#include "fl-sensor-summary.h"

/* A count falls when the driver resets the card, which undoes no error. */
static guint64
measure_rise (const FlSensorReading *before, const FlSensorReading *after, FlSensor counter)
{
  if (!fl_sensor_reading_has (before, counter) || !fl_sensor_reading_has (after, counter))
    return 0;
  return MAX (after->values[counter] - before->values[counter], 0);
}

/* A count that could not be read once is kept, so that the next is compared with it. */
static void
replace_last (FlSensorSummary *self, const FlSensorReading *reading)
{
  FlSensorReading before = self->last;

  self->last = *reading;
  for (FlSensor counter = FL_SENSOR_ECC_CORRECTED; counter <= FL_SENSOR_ECC_UNCORRECTED; counter++)
    if (fl_sensor_reading_has (&before, counter) && !fl_sensor_reading_has (reading, counter))
      fl_sensor_reading_set (&self->last, counter, before.values[counter]);
}

void
fl_sensor_summary_add (FlSensorSummary *self, const FlSensorReading *reading)
{
  FlSensorSummary step = {
    .peak = *reading,
    .last = *reading,
    .new_ecc_corrected = measure_rise (&self->last, reading, FL_SENSOR_ECC_CORRECTED),
    .new_ecc_uncorrected = measure_rise (&self->last, reading, FL_SENSOR_ECC_UNCORRECTED),
  };

  fl_sensor_summary_merge (self, &step);
}

void
fl_sensor_summary_merge (FlSensorSummary *self, const FlSensorSummary *later)
{
  if (fl_sensor_summary_is_empty (later))
    return;
  fl_sensor_reading_raise (&self->peak, &later->peak);
  replace_last (self, &later->last);
  if (fl_sensor_reading_is_empty (&self->first_error))
    self->first_error = later->first_error;
  self->new_ecc_corrected += later->new_ecc_corrected;
  self->new_ecc_uncorrected += later->new_ecc_uncorrected;
}

GVariant *
fl_sensor_summary_to_member (const FlSensorSummary *self)
{
  GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  if (fl_sensor_summary_is_empty (self))
    return g_variant_new_maybe (G_VARIANT_TYPE_VARDICT, NULL);
  g_variant_builder_add (&members, "{sv}", "peak", fl_sensor_reading_to_variant (&self->peak));
  g_variant_builder_add (&members, "{sv}", "last", fl_sensor_reading_to_variant (&self->last));
  if (!fl_sensor_reading_is_empty (&self->first_error))
    g_variant_builder_add (&members, "{sv}", "first_error",
                           fl_sensor_reading_to_variant (&self->first_error));
  if (fl_sensor_reading_has (&self->peak, FL_SENSOR_ECC_CORRECTED))
    g_variant_builder_add (&members, "{sv}", "new_ecc_corrected",
                           g_variant_new_int64 ((gint64) self->new_ecc_corrected));
  if (fl_sensor_reading_has (&self->peak, FL_SENSOR_ECC_UNCORRECTED))
    g_variant_builder_add (&members, "{sv}", "new_ecc_uncorrected",
                           g_variant_new_int64 ((gint64) self->new_ecc_uncorrected));
  return g_variant_new_maybe (NULL, g_variant_builder_end (&members));
}

static FlSensorReading
look_up_reading (GVariant *members, const char *key)
{
  g_autoptr (GVariant) member = g_variant_lookup_value (members, key, NULL);

  return fl_sensor_reading_from_variant (member);
}

static guint64
look_up_count (GVariant *members, const char *key)
{
  gint64 count = 0;

  g_variant_lookup (members, key, "x", &count);
  return MAX (count, 0);
}

FlSensorSummary
fl_sensor_summary_from_variant (GVariant *variant)
{
  g_autoptr (GVariant) members = fl_sensor_variant_get_dictionary (variant);

  if (members == NULL)
    return (FlSensorSummary){ 0 };
  return (FlSensorSummary){
    .peak = look_up_reading (members, "peak"),
    .last = look_up_reading (members, "last"),
    .first_error = look_up_reading (members, "first_error"),
    .new_ecc_corrected = look_up_count (members, "new_ecc_corrected"),
    .new_ecc_uncorrected = look_up_count (members, "new_ecc_uncorrected"),
  };
}
