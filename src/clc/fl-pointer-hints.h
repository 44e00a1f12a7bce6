/* Follows a kernel's pointer through casts, arithmetic, copies and calls, to see what is done with
 * its buffer. One that goes anywhere else, as into a struct, may be used in any way. */
#pragma once

#include "fl-kernel-code.h"
#include "fl-signature.h"

/* @index is that of one of the kernel's parameters. */
FlPointerHints fl_pointer_hints_find (const FlKernelCode *code, guint index);
