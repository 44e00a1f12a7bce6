/* How a kernel reads an image. */
#pragma once

#include "fl-parameter.h"

/* Both are in OpenCL's order: add CL_ADDRESS_NONE or CL_FILTER_NEAREST to get its constant. */
typedef enum {
  FL_ADDRESS_NONE,
  FL_ADDRESS_CLAMP_TO_EDGE,
  FL_ADDRESS_CLAMP,
  FL_ADDRESS_REPEAT,
  FL_ADDRESS_MIRRORED_REPEAT,
} FlAddressing;

typedef enum {
  FL_FILTER_NEAREST,
  FL_FILTER_LINEAR,
} FlFilter;

typedef struct {
  gboolean normalized; /* Coordinates run from 0 to 1, and not in pixels. */
  FlAddressing addressing;
  FlFilter filter;
} FlSampler;

/* Indexed by FlAddressing and FlFilter; each ends with a NULL id. */
extern const FlChoice fl_addressing_choices[];
extern const FlChoice fl_filter_choices[];
