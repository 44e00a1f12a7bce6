/* For tests that run on the installed drivers. */
#pragma once

#include "fl-device-list.h"

#define PROBE_SECONDS 120

static inline const FlDeviceInfo *
find_device (const char *name)
{
  static FlDeviceList *devices;
  const FlDeviceInfo *device;

  if (devices == NULL)
    devices = fl_device_list_probe (NULL, PROBE_SECONDS, NULL);
  if (g_str_equal (name, "oclgrind"))
    device = devices->simulator;
  else
    device = fl_device_list_choose (devices, name, NULL);
  g_assert_nonnull (device);
  return device;
}
