#include "fl-sampler.h"

#include <glib/gi18n.h>

const FlChoice fl_addressing_choices[] = {
  [FL_ADDRESS_NONE] = { "none", N_ ("Undefined") },
  [FL_ADDRESS_CLAMP_TO_EDGE] = { "clamp_to_edge", N_ ("Clamp to edge") },
  [FL_ADDRESS_CLAMP] = { "clamp", N_ ("Clamp to border") },
  [FL_ADDRESS_REPEAT] = { "repeat", N_ ("Repeat") },
  [FL_ADDRESS_MIRRORED_REPEAT] = { "mirrored_repeat", N_ ("Mirrored repeat") },
  { NULL },
};

const FlChoice fl_filter_choices[] = {
  [FL_FILTER_NEAREST] = { "nearest", N_ ("Nearest") },
  [FL_FILTER_LINEAR] = { "linear", N_ ("Linear") },
  { NULL },
};
