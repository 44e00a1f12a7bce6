/* Asking the loader what there is. */
#pragma once

#include "fl-cl.h"

/* Answers with FL_LIST_TYPE. */
void fl_cl_list_devices (FlOutcome *outcome);

cl_device_id fl_cl_find_device (guint platform_index, guint device_index, const char *name,
                                FlOutcome *outcome);

/* The a{sv} that fl_device_info_new() takes; floating. */
GVariant *fl_cl_describe_device (cl_device_id device);

/* Answers with FL_KERNELS_TYPE. Before OpenCL 1.2, the arguments have no names or types. */
void fl_cl_describe_kernels (cl_program program, cl_device_id device, gboolean predates_1_2,
                             FlOutcome *outcome);
