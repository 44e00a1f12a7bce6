/* What libclang alone can say of a kernel, with no driver to confirm it. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"

/* Returns an array of FlSignature that holds that kernel's, with hints; or is empty if the parser
 * does not find it. The caller owns it. */
GPtrArray *fl_clc_read_signature (const FlProgram *program, const char *kernel,
                                  const FlClcOptions *options);
