/* What a kernel's code suggests about the sizes of its launch. */
#pragma once

#include "fl-kernel-code.h"
#include "fl-signature.h"

FlLaunchHints fl_launch_hints_find (const FlKernelCode *code);

/* For a source that has no tree, and so of the tokens of the kernel's own body. It tells only the
 * dimensions. */
FlLaunchHints fl_launch_hints_find_in_tokens (const FlTokens *tokens, const char *kernel);
