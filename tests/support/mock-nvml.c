/* Stands in for libnvidia-ml.so.1. MOCK_NVML names a folder, in which each card is a folder named
 * after its PCI address, with a file for each value. A value without a file is not supported. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  SUCCESS = 0,
  ERROR_UNINITIALIZED = 1,
  ERROR_NOT_SUPPORTED = 3,
  ERROR_NOT_FOUND = 6,
};

typedef struct {
  unsigned field_id;
  unsigned scope_id;
  long long timestamp;
  long long latency_us;
  int value_type;
  int status;
  unsigned value;
  unsigned rest_of_union;
} FieldValue;

static const char *folder;
static char card_folder[PATH_MAX / 2];

static int
read_wide (const char *card, const char *name, int which, unsigned long long *value)
{
  char path[PATH_MAX];
  char text[32];
  FILE *file;
  const char *line;

  snprintf (path, sizeof path, which >= 0 ? "%s/%s%d" : "%s/%s", card, name, which);
  file = fopen (path, "r");
  if (file == NULL)
    return ERROR_NOT_SUPPORTED;
  line = fgets (text, sizeof text, file);
  fclose (file);
  if (line == NULL)
    return ERROR_NOT_SUPPORTED;
  *value = strtoull (line, NULL, 10);
  return SUCCESS;
}

/* A failure leaves a value that looks like a reading, for whoever ignores the status. */
static int
read_value (const char *card, const char *name, int which, unsigned *value)
{
  unsigned long long wide = 55;
  int status = read_wide (card, name, which, &wide);

  *value = wide;
  return status;
}

int
nvmlInit_v2 (void)
{
  folder = getenv ("MOCK_NVML");
  return folder != NULL ? SUCCESS : ERROR_UNINITIALIZED;
}

int
nvmlDeviceGetHandleByPciBusId_v2 (const char *address, const char **card)
{
  if (folder == NULL)
    return ERROR_UNINITIALIZED;
  snprintf (card_folder, sizeof card_folder, "%s/%s", folder, address);
  *card = card_folder;
  return access (card_folder, F_OK) == 0 ? SUCCESS : ERROR_NOT_FOUND;
}

int
nvmlDeviceGetTemperature (const char *card, int sensor, unsigned *celsius)
{
  return read_value (card, "temperature", sensor, celsius);
}

int
nvmlDeviceGetTemperatureThreshold (const char *card, int threshold, unsigned *celsius)
{
  return read_value (card, "threshold", threshold, celsius);
}

int
nvmlDeviceGetClockInfo (const char *card, int clock, unsigned *megahertz)
{
  return read_value (card, "clock", clock, megahertz);
}

int
nvmlDeviceGetPowerUsage (const char *card, unsigned *milliwatts)
{
  return read_value (card, "power", -1, milliwatts);
}

int
nvmlDeviceGetEnforcedPowerLimit (const char *card, unsigned *milliwatts)
{
  return read_value (card, "power_limit", -1, milliwatts);
}

/* Like an older driver, this library lacks the newer name, …ClocksEventReasons. */
int
nvmlDeviceGetCurrentClocksThrottleReasons (const char *card, unsigned long long *reasons)
{
  return read_wide (card, "reasons", -1, reasons);
}

int
nvmlDeviceGetTotalEccErrors (const char *card, int type, int counter, unsigned long long *count)
{
  return read_wide (card, counter == 0 ? "volatile_ecc" : "aggregate_ecc", type, count);
}

int
nvmlDeviceGetFieldValues (const char *card, int count, FieldValue *values)
{
  for (int i = 0; i < count; i++) {
    values[i].value_type = 1;
    values[i].status = read_value (card, "field", (int) values[i].field_id, &values[i].value);
  }
  return SUCCESS;
}
