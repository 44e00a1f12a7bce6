#include "fl-sensor-nvml.h"

#include <dlfcn.h>

/* What nvml.h declares, as far as it is needed here. Only calls that change nothing are used. */

typedef struct NvmlDevice NvmlDevice;

enum {
  NVML_SUCCESS = 0,
  NVML_TEMPERATURE_GPU = 0,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN = 1,
  NVML_TEMPERATURE_THRESHOLD_MEM_MAX = 2,
  NVML_TEMPERATURE_THRESHOLD_GPU_MAX = 3,
  NVML_CLOCK_SM = 1,
  NVML_CLOCK_MEM = 2,
  NVML_MEMORY_ERROR_TYPE_CORRECTED = 0,
  NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1,
  NVML_VOLATILE_ECC = 0,
  NVML_FI_DEV_MEMORY_TEMP = 82,
  NVML_VALUE_TYPE_UNSIGNED_INT = 1,
};

enum {
  REASON_GPU_IDLE = 0x01,
  REASON_SW_POWER_CAP = 0x04,
  REASON_HW_SLOWDOWN = 0x08,
  REASON_SW_THERMAL_SLOWDOWN = 0x20,
  REASON_HW_THERMAL_SLOWDOWN = 0x40,
  REASON_HW_POWER_BRAKE_SLOWDOWN = 0x80,
};

typedef struct {
  unsigned field_id;
  unsigned scope_id;
  long long timestamp;
  long long latency_us;
  int value_type;
  int status;
  union {
    unsigned as_unsigned;
    unsigned long long widest;
  } value;
} NvmlFieldValue;

typedef int InitFunc (void);
typedef int GetHandleFunc (const char *pci_address, NvmlDevice **device);
typedef int GetValueFunc (NvmlDevice *device, unsigned *value);
typedef int GetChosenValueFunc (NvmlDevice *device, int which, unsigned *value);
typedef int GetReasonsFunc (NvmlDevice *device, unsigned long long *reasons);
typedef int GetEccFunc (NvmlDevice *device, int error_type, int counter, unsigned long long *count);
typedef int GetFieldsFunc (NvmlDevice *device, int count, NvmlFieldValue *values);

/* A function that the installed version lacks is NULL. */
struct _FlSensorNvml {
  NvmlDevice *device;
  GetChosenValueFunc *get_temperature;
  GetChosenValueFunc *get_threshold;
  GetChosenValueFunc *get_clock;
  GetValueFunc *get_power;
  GetValueFunc *get_power_limit;
  GetReasonsFunc *get_reasons;
  GetEccFunc *get_ecc;
  GetFieldsFunc *get_fields;
};

static NvmlDevice *
find_device (void *library, const char *pci_address)
{
  InitFunc *init = dlsym (library, "nvmlInit_v2");
  GetHandleFunc *get_handle = dlsym (library, "nvmlDeviceGetHandleByPciBusId_v2");
  NvmlDevice *device = NULL;
  int status;

  if (init == NULL || get_handle == NULL)
    return NULL;
  status = init ();
  if (status == NVML_SUCCESS)
    status = get_handle (pci_address, &device);
  if (status == NVML_SUCCESS)
    return device;
  g_debug ("NVML does not find %s: status %d", pci_address, status);
  return NULL;
}

FlSensorNvml *
fl_sensor_nvml_open (const char *pci_address)
{
  void *library = dlopen ("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  NvmlDevice *device = library != NULL ? find_device (library, pci_address) : NULL;
  FlSensorNvml *self;

  if (device == NULL)
    return NULL;
  self = g_new (FlSensorNvml, 1);
  *self = (FlSensorNvml){
    .device = device,
    .get_temperature = dlsym (library, "nvmlDeviceGetTemperature"),
    .get_threshold = dlsym (library, "nvmlDeviceGetTemperatureThreshold"),
    .get_clock = dlsym (library, "nvmlDeviceGetClockInfo"),
    .get_power = dlsym (library, "nvmlDeviceGetPowerUsage"),
    .get_power_limit = dlsym (library, "nvmlDeviceGetEnforcedPowerLimit"),
    .get_reasons = dlsym (library, "nvmlDeviceGetCurrentClocksEventReasons"),
    .get_ecc = dlsym (library, "nvmlDeviceGetTotalEccErrors"),
    .get_fields = dlsym (library, "nvmlDeviceGetFieldValues"),
  };
  /* Older drivers know it by this name alone. */
  if (self->get_reasons == NULL)
    self->get_reasons = dlsym (library, "nvmlDeviceGetCurrentClocksThrottleReasons");
  return self;
}

static gboolean
read_chosen (FlSensorNvml *self, GetChosenValueFunc *get, int which, FlSensorReading *reading,
             FlSensor sensor)
{
  unsigned value;

  return get != NULL && get (self->device, which, &value) == NVML_SUCCESS &&
         fl_sensor_reading_set (reading, sensor, value);
}

static void
read_milliwatts (FlSensorNvml *self, GetValueFunc *get, FlSensorReading *reading, FlSensor sensor)
{
  unsigned milliwatts;

  if (get != NULL && get (self->device, &milliwatts) == NVML_SUCCESS)
    fl_sensor_reading_set (reading, sensor, milliwatts / 1e3);
}

static void
read_temperatures (FlSensorNvml *self, FlSensorReading *reading)
{
  NvmlFieldValue memory = { .field_id = NVML_FI_DEV_MEMORY_TEMP };

  read_chosen (self, self->get_temperature, NVML_TEMPERATURE_GPU, reading, FL_SENSOR_TEMPERATURE);
  /* The driver lowers the clocks at the first of these, before the hardware does at the second. */
  if (!read_chosen (self, self->get_threshold, NVML_TEMPERATURE_THRESHOLD_GPU_MAX, reading,
                    FL_SENSOR_SLOWDOWN))
    read_chosen (self, self->get_threshold, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, reading,
                 FL_SENSOR_SLOWDOWN);

  if (self->get_fields == NULL || self->get_fields (self->device, 1, &memory) != NVML_SUCCESS)
    return;
  if (memory.status == NVML_SUCCESS && memory.value_type == NVML_VALUE_TYPE_UNSIGNED_INT &&
      fl_sensor_reading_set (reading, FL_SENSOR_MEMORY_TEMPERATURE, memory.value.as_unsigned))
    read_chosen (self, self->get_threshold, NVML_TEMPERATURE_THRESHOLD_MEM_MAX, reading,
                 FL_SENSOR_MEMORY_SLOWDOWN);
}

static int
translate_reasons (unsigned long long reasons)
{
  unsigned long long named_hardware = REASON_HW_THERMAL_SLOWDOWN | REASON_HW_POWER_BRAKE_SLOWDOWN;
  int throttling = 0;

  /* A card with nothing to do is held back by nothing. */
  if (reasons & REASON_GPU_IDLE)
    return 0;
  if (reasons & REASON_SW_POWER_CAP)
    throttling |= FL_THROTTLING_POWER_LIMIT;
  if (reasons & (REASON_SW_THERMAL_SLOWDOWN | REASON_HW_THERMAL_SLOWDOWN))
    throttling |= FL_THROTTLING_HEAT;
  if (reasons & REASON_HW_POWER_BRAKE_SLOWDOWN)
    throttling |= FL_THROTTLING_POWER_SUPPLY;
  if ((reasons & REASON_HW_SLOWDOWN) && !(reasons & named_hardware))
    throttling |= FL_THROTTLING_HARDWARE;
  return throttling;
}

static void
read_ecc (FlSensorNvml *self, int error_type, FlSensorReading *reading, FlSensor sensor)
{
  unsigned long long count;

  if (self->get_ecc != NULL &&
      self->get_ecc (self->device, error_type, NVML_VOLATILE_ECC, &count) == NVML_SUCCESS)
    fl_sensor_reading_set (reading, sensor, (double) count);
}

FlSensorReading
fl_sensor_nvml_read (FlSensorNvml *self)
{
  FlSensorReading reading = { 0 };
  unsigned long long reasons;

  read_temperatures (self, &reading);
  read_milliwatts (self, self->get_power, &reading, FL_SENSOR_POWER);
  read_milliwatts (self, self->get_power_limit, &reading, FL_SENSOR_POWER_LIMIT);
  read_chosen (self, self->get_clock, NVML_CLOCK_SM, &reading, FL_SENSOR_CORE_CLOCK);
  read_chosen (self, self->get_clock, NVML_CLOCK_MEM, &reading, FL_SENSOR_MEMORY_CLOCK);
  if (self->get_reasons != NULL && self->get_reasons (self->device, &reasons) == NVML_SUCCESS)
    fl_sensor_reading_set (&reading, FL_SENSOR_THROTTLING, translate_reasons (reasons));
  read_ecc (self, NVML_MEMORY_ERROR_TYPE_CORRECTED, &reading, FL_SENSOR_ECC_CORRECTED);
  read_ecc (self, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, &reading, FL_SENSOR_ECC_UNCORRECTED);
  return reading;
}
