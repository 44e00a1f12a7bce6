/* A program as one block of bytes, for a trace. Any thread may call these, and the caller owns what
 * they return. */
#pragma once

#include "fl-case.h"

#define FL_MAX_PACKED_PROGRAM_BYTES (4 * FL_MAX_SOURCE_BYTES)

/* Its texts must be UTF-8. */
GBytes *fl_program_pack (const FlProgram *self);

/* NULL if the bytes are no program. */
FlProgram *fl_program_unpack (GBytes *packed);
