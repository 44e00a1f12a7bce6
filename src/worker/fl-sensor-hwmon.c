#include "fl-sensor-hwmon.h"

#include "fl-sensor-files.h"

#define TEMPERATURE_CHANNELS 3
#define ENERGY_PERIOD_US G_TIME_SPAN_SECOND

typedef struct {
  const char *label;
  FlSensor sensor;
  FlSensor slowdown;
} TemperatureKind;

/* Drivers with only one temperature give it no label. */
static const TemperatureKind temperature_kinds[] = {
  { "", FL_SENSOR_TEMPERATURE, FL_SENSOR_SLOWDOWN },
  { "edge", FL_SENSOR_TEMPERATURE, FL_SENSOR_SLOWDOWN },
  { "pkg", FL_SENSOR_TEMPERATURE, FL_SENSOR_SLOWDOWN },
  { "junction", FL_SENSOR_HOT_SPOT, FL_SENSOR_HOT_SPOT_SLOWDOWN },
  { "mem", FL_SENSOR_MEMORY_TEMPERATURE, FL_SENSOR_MEMORY_SLOWDOWN },
  { "vram", FL_SENSOR_MEMORY_TEMPERATURE, FL_SENSOR_MEMORY_SLOWDOWN },
};

/* For each sensor, the first file that can be read counts. They hold µW and Hz. */
static const struct {
  FlSensor sensor;
  const char *name;
} scaled_files[] = {
  { FL_SENSOR_POWER, "power1_average" },     { FL_SENSOR_POWER, "power1_input" },
  { FL_SENSOR_POWER_LIMIT, "power1_max" },   { FL_SENSOR_POWER_LIMIT, "power1_cap" },
  { FL_SENSOR_POWER_LIMIT, "power2_max" },   { FL_SENSOR_CORE_CLOCK, "freq1_input" },
  { FL_SENSOR_MEMORY_CLOCK, "freq2_input" },
};

/* i915 adds a folder for each part of a card, named i915_gt0 and so on, beside the card's own. */
static char *
find_folder (const char *card)
{
  g_autofree char *parent = g_build_filename (card, "hwmon", NULL);
  g_auto (GStrv) folders = fl_sysfs_list (parent, "hwmon*");

  for (guint i = 0; folders[i] != NULL; i++) {
    char name[FL_SYSFS_FILE_BYTES + 1];

    fl_sysfs_read (folders[i], "name", name);
    if (!g_str_has_prefix (name, "i915_gt"))
      return g_strdup (folders[i]);
  }
  return NULL;
}

static const TemperatureKind *
find_temperature_kind (const char *folder, guint channel)
{
  g_autofree char *name = g_strdup_printf ("temp%u_label", channel);
  char label[FL_SYSFS_FILE_BYTES + 1];

  fl_sysfs_read (folder, name, label);
  g_strstrip (label);
  if (*label == '\0' && channel > 1)
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (temperature_kinds); i++)
    if (g_str_equal (label, temperature_kinds[i].label))
      return &temperature_kinds[i];
  return NULL;
}

static gboolean
read_millidegrees (const char *folder, guint channel, const char *item, FlSensorReading *reading,
                   FlSensor sensor)
{
  g_autofree char *name = g_strdup_printf ("temp%u_%s", channel, item);

  return fl_sysfs_read_sensor (folder, name, 1e-3, reading, sensor);
}

/* nouveau, which labels nothing, lowers the clocks at `max`, and the others at `crit`. The `max` of
 * xe is a temperature that an idle card almost reaches. */
static void
read_temperature (const char *folder, guint channel, FlSensorReading *reading)
{
  const TemperatureKind *kind = find_temperature_kind (folder, channel);

  if (kind == NULL || !read_millidegrees (folder, channel, "input", reading, kind->sensor))
    return;
  if (*kind->label != '\0' || !read_millidegrees (folder, channel, "max", reading, kind->slowdown))
    read_millidegrees (folder, channel, "crit", reading, kind->slowdown);
}

/* Intel's drivers count energy instead of power. Under some kernels the whole card's counter stands
 * still, so the first that has advanced is taken. */
static void
measure_energy (const char *folder, FlEnergyMeter *meter)
{
  FlEnergyMeter before = *meter;

  *meter = (FlEnergyMeter){ .counted_us = g_get_monotonic_time () };
  for (guint i = 0; i < FL_ENERGY_CHANNELS; i++) {
    g_autofree char *name = g_strdup_printf ("energy%u_input", i + 1);
    guint64 microjoules;

    if (!fl_sysfs_read_number (folder, name, &microjoules))
      continue;
    meter->microjoules[i] = microjoules;
    if (meter->watts == 0 && before.microjoules[i] > 0 && microjoules > before.microjoules[i])
      meter->watts = (double) (microjoules - before.microjoules[i]) /
                     (double) (meter->counted_us - before.counted_us);
  }
}

gboolean
fl_sensor_hwmon_read (const char *card, FlEnergyMeter *meter, FlSensorReading *reading)
{
  g_autofree char *folder = find_folder (card);

  if (folder == NULL)
    return FALSE;
  for (guint channel = 1; channel <= TEMPERATURE_CHANNELS; channel++)
    read_temperature (folder, channel, reading);
  for (guint i = 0; i < G_N_ELEMENTS (scaled_files); i++)
    if (!fl_sensor_reading_has (reading, scaled_files[i].sensor))
      fl_sysfs_read_sensor (folder, scaled_files[i].name, 1e-6, reading, scaled_files[i].sensor);

  if (fl_sensor_reading_has (reading, FL_SENSOR_POWER))
    return TRUE;
  if (g_get_monotonic_time () - meter->counted_us >= ENERGY_PERIOD_US)
    measure_energy (folder, meter);
  fl_sensor_reading_set (reading, FL_SENSOR_POWER, meter->watts);
  return TRUE;
}
