/* Fills in the hints of signatures, from which launches are guessed. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"

/* @signatures are of kernels that @source defines, which is one of @program's. Hints that libclang
 * cannot give are left as they are. */
void fl_hints_read (GPtrArray *signatures, const FlProgram *program, const FlSource *source,
                    const FlClcOptions *options);
