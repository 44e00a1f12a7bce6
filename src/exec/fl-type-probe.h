/* Finds out what a source's typedefs and structs are on a device. libclang proposes the names of a
 * struct's fields; every size, offset and kind of number comes from the device's own compiler. Call
 * it on the worker's thread. */
#pragma once

#include "fl-probe.h"
#include "fl-signature.h"

/* It owns nothing. */
typedef struct {
  FlSlot *slot; /* Its type_name is asked about, and its type and is_struct are set. */

  /* What the type is believed to be; it may have no channels. */
  FlType proposed;
  gboolean is_proposed_struct;
  char *const *first_numbers; /* As in FlClcParameter; or NULL, and only offsets are asked. */
} FlTypeQuestion;

/* @questions are FlTypeQuestion. A type that the device does not tell stays unknown, and a struct
 * that lacks one of the proposed fields there gets none. */
void fl_type_probe_run (const FlProbeTarget *target, GArray *questions);
