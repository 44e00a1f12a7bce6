/* What a driver says of a device. The capture library asks too, through functions of its own. */
#pragma once

#include <CL/cl.h>
#include <glib.h>

typedef struct {
  __typeof__ (&clGetDeviceInfo) device;
  __typeof__ (&clGetPlatformInfo) platform;
} FlClQueries;

/* The a{sv} that fl_device_info_new() takes; floating. */
GVariant *fl_cl_describe (cl_device_id device, const FlClQueries *queries);

/* Each is one line of UTF-8. The variant is floating. */
char *fl_cl_dup_device_text (const FlClQueries *queries, cl_device_id device, cl_device_info name);
GVariant *fl_cl_get_platform_text (const FlClQueries *queries, cl_platform_id platform,
                                   cl_platform_info name);
