/* Variants of a case that take away the freedoms which OpenCL gives to floating point. */
#pragma once

#include "fl-device-info.h"
#include "fl-rewrite.h"

typedef enum {
  FL_STRICT_CONTRACTION = 1 << 0, /* No fusing, and mad() as written. */
  FL_STRICT_FAST_MATH = 1 << 1,
  FL_STRICT_DENORMALS = 1 << 2,
  FL_STRICT_DIVISION = 1 << 3,
  FL_STRICT_LIBRARY = 1 << 4, /* The full functions for native_ and half_. */
  FL_STRICT_ALL = (1 << 5) - 1,
} FlStrictness;

FlCase *fl_case_make_strict (const FlCase *work, FlStrictness strictness,
                             const FlDeviceInfo *device);

/* For a CPU reference: strict in every way, and not optimised. */
FlCase *fl_case_make_unoptimised (const FlCase *work, const FlDeviceInfo *device);

/* The same, with its writes to images rounded to the nearest. */
FlCase *fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device);

/* The same, but optimised. */
FlCase *fl_case_make_optimised_reference (const FlCase *work, const FlDeviceInfo *device);
