/* The capture library stands between a program's OpenCL loader and its drivers. */
#pragma once

/* A program may make any call, so this library knows more of OpenCL than the rest of Faultline. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "fl-capture-event.h"

typedef struct _cl_icd_dispatch FlDispatch;

/* Puts the hooks into a table with that many bytes of entries, where it has a function. */
void fl_hooks_install (FlDispatch *table, gsize size_bytes);

/* The functions behind the hooks for that object's driver. */
const FlDispatch *fl_dispatch_for (const void *object);
#define FL_REAL(function, object, ...) fl_dispatch_for (object)->function (object, ##__VA_ARGS__)
