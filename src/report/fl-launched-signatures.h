/* The parameters of a case that must not be built yet, such as a stranger's bug report. Any thread
 * but the window's may call it, since it waits for the parser. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"

/* An array of FlSignature, which the caller owns, for those launched kernels that libclang can
 * read. No driver sees the sources. */
GPtrArray *fl_case_read_launched_signatures (const FlCase *work, const FlClcOptions *options);
