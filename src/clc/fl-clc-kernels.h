/* The kernels of a source, with the types of their parameters as libclang resolves them.
 *
 * A struct's inner structs, and its arrays of anything but plain numbers, are flattened. An enum is
 * its integer type, and a bool a uchar. A pointer is no field, since addresses differ from device
 * to device. A union is the member that fills it if all its members hold one kind of number, and
 * otherwise its bytes. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"

typedef struct {
  FlSlot slot;

  /* For each of slot.type's fields, what to write after a dot to get its first number, such as
   * "rgb[0]"; or "" for the bytes of a union. NULL if there are no fields. */
  GStrv first_numbers;
} FlClcParameter;

/* Returns a table from each kernel's name to a GArray of FlClcParameter, which the caller owns; or
 * NULL if the parser gave no answer. A kernel that it could not make out is left out. */
GHashTable *fl_clc_read_kernels (const FlProgram *program, const FlSource *source,
                                 const FlClcOptions *options, GError **error);

/* Reads FL_CLC_NUMBERS. What is no type gives one of no channels. */
FlType fl_clc_read_type (GVariant *numbers);
