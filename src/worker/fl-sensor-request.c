#include "fl-sensor-request.h"

#include "fl-sensor-hwmon.h"
#include "fl-sensor-nvml.h"
#include "fl-sensor-sysfs.h"

/* A worker is asked about one card only. */
static FlEnergyMeter energy_meter;
static FlSensorNvml *nvml;
static gboolean has_files;

/* The files are looked for each time, since a card's reset may take them away for a while. */
static gboolean
read_files (const char *pci_address, FlSensorReading *reading)
{
  const char *root = g_getenv ("FAULTLINE_SYSFS");
  g_autofree char *card =
      g_build_filename (root != NULL ? root : "/sys", "bus/pci/devices", pci_address, NULL);
  gboolean has_hwmon = fl_sensor_hwmon_read (card, &energy_meter, reading);

  if (fl_sensor_sysfs_read_intel (card, reading))
    return TRUE;
  fl_sensor_sysfs_read_amd (card, reading);
  return has_hwmon;
}

void
fl_sensor_request_serve (GVariant *body, FlPending *pending)
{
  FlSensorReading reading = { 0 };
  const char *pci_address;

  g_variant_get (body, "(&s)", &pci_address);
  if (nvml == NULL && read_files (pci_address, &reading))
    has_files = TRUE;
  /* NVIDIA's own driver offers no files. */
  if (nvml == NULL && !has_files)
    nvml = fl_sensor_nvml_open (pci_address);
  if (nvml != NULL)
    reading = fl_sensor_nvml_read (nvml);

  if (nvml != NULL || has_files)
    pending->outcome.answer = fl_sensor_reading_to_variant (&reading);
  else
    fl_cl_refuse (&pending->outcome, "no sensors");
}
