#include "fl-sensor-sysfs.h"

#include "fl-sensor-files.h"

/* The bits of indep_throttle_status, which amdgpu_smu.h lists. */
#define AMD_POWER_AND_CURRENT_BITS G_GUINT64_CONSTANT (0x00000000ffffffff)
#define AMD_TEMPERATURE_BITS G_GUINT64_CONSTANT (0x0000ffff00000000)
#define AMD_HOT_SPOT_BIT (G_GUINT64_CONSTANT (1) << 36)
#define NEAR_SLOWDOWN_CELSIUS 10

/* Where that member is in the file gpu_metrics, whose third and fourth bytes are its version. The
 * other versions have only bits whose meaning differs from chip to chip. */
static const struct {
  guint8 format;
  guint8 content;
  guint offset_bytes;
} amd_metrics[] = { { 1, 3, 112 }, { 2, 2, 120 }, { 2, 3, 120 }, { 2, 4, 120 } };

static const struct {
  const char *name;
  FlThrottling throttling;
} intel_reasons[] = {
  { "pl1", FL_THROTTLING_POWER_LIMIT },    { "pl2", FL_THROTTLING_POWER_LIMIT },
  { "pl4", FL_THROTTLING_POWER_LIMIT },    { "vr_tdc", FL_THROTTLING_POWER_LIMIT },
  { "thermal", FL_THROTTLING_HEAT },       { "ratl", FL_THROTTLING_HEAT },
  { "vr_thermalert", FL_THROTTLING_HEAT }, { "prochot", FL_THROTTLING_HARDWARE },
};

static gboolean
is_hot_spot_near_slowdown (const FlSensorReading *reading)
{
  return fl_sensor_reading_has (reading, FL_SENSOR_HOT_SPOT_SLOWDOWN) &&
         reading->values[FL_SENSOR_HOT_SPOT] + NEAR_SLOWDOWN_CELSIUS >=
             reading->values[FL_SENSOR_HOT_SPOT_SLOWDOWN];
}

static void
set_amd_throttling (guint64 bits, FlSensorReading *reading)
{
  int throttling = 0;

  /* The driver fills what it does not know with ones. */
  if (bits == G_MAXUINT64)
    return;
  /* Some RDNA 3 cards set this bit even when they are cold and idle. */
  if (!is_hot_spot_near_slowdown (reading))
    bits &= ~AMD_HOT_SPOT_BIT;
  if (bits & AMD_POWER_AND_CURRENT_BITS)
    throttling |= FL_THROTTLING_POWER_LIMIT;
  if (bits & AMD_TEMPERATURE_BITS)
    throttling |= FL_THROTTLING_HEAT;
  fl_sensor_reading_set (reading, FL_SENSOR_THROTTLING, throttling);
}

static void
read_amd_throttling (const char *card, FlSensorReading *reading)
{
  char table[FL_SYSFS_FILE_BYTES + 1];
  gsize size_bytes = fl_sysfs_read (card, "gpu_metrics", table);

  for (guint i = 0; i < G_N_ELEMENTS (amd_metrics); i++) {
    guint64 bits;

    if (size_bytes < amd_metrics[i].offset_bytes + sizeof bits ||
        (guint8) table[2] != amd_metrics[i].format || (guint8) table[3] != amd_metrics[i].content)
      continue;
    memcpy (&bits, table + amd_metrics[i].offset_bytes, sizeof bits);
    set_amd_throttling (bits, reading);
  }
}

/* @text has lines such as "ue: 0" and "ce: 1". */
static void
read_amd_count (const char *text, const char *prefix, FlSensorReading *reading, FlSensor sensor)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++) {
    guint64 count;

    if (g_str_has_prefix (lines[i], prefix) &&
        g_ascii_string_to_unsigned (g_strstrip (lines[i] + strlen (prefix)), 10, 0, G_MAXUINT64,
                                    &count, NULL))
      fl_sensor_reading_set (reading, sensor, (double) count);
  }
}

void
fl_sensor_sysfs_read_amd (const char *card, FlSensorReading *reading)
{
  char counts[FL_SYSFS_FILE_BYTES + 1];

  read_amd_throttling (card, reading);
  /* UMC is the memory controller. */
  fl_sysfs_read (card, "ras/umc_err_count", counts);
  read_amd_count (counts, "ce:", reading, FL_SENSOR_ECC_CORRECTED);
  read_amd_count (counts, "ue:", reading, FL_SENSOR_ECC_UNCORRECTED);
}

static void
read_intel_throttling (const char *folder, const char *prefix, FlSensorReading *reading)
{
  gboolean is_known = FALSE;
  int throttling = 0;

  for (guint i = 0; i < G_N_ELEMENTS (intel_reasons); i++) {
    g_autofree char *name = g_strconcat (prefix, intel_reasons[i].name, NULL);
    guint64 is_active;

    if (!fl_sysfs_read_number (folder, name, &is_active) || is_active > 1)
      continue;
    is_known = TRUE;
    if (is_active)
      throttling |= intel_reasons[i].throttling;
  }
  if (is_known)
    fl_sensor_reading_set (reading, FL_SENSOR_THROTTLING, throttling);
}

gboolean
fl_sensor_sysfs_read_intel (const char *card, FlSensorReading *reading)
{
  g_autofree char *xe = g_build_filename (card, "tile0/gt0/freq0", NULL);
  g_autofree char *drm = g_build_filename (card, "drm", NULL);
  g_auto (GStrv) nodes = fl_sysfs_list (drm, "card*");
  const char *i915 = nodes[0];

  if (fl_sysfs_read_sensor (xe, "act_freq", 1, reading, FL_SENSOR_CORE_CLOCK)) {
    read_intel_throttling (xe, "throttle/reason_", reading);
    return TRUE;
  }
  if (fl_sysfs_read_sensor (i915, "gt_act_freq_mhz", 1, reading, FL_SENSOR_CORE_CLOCK)) {
    read_intel_throttling (i915, "gt/gt0/throttle_reason_", reading);
    return TRUE;
  }
  return FALSE;
}
