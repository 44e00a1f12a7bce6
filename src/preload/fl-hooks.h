/* The capture library stands between a program's OpenCL loader and its drivers. */
#pragma once

#include "fl-dispatch.h"

/* Puts the hooks into a table with that many bytes of entries, where it has a function. */
void fl_hooks_install (FlDispatch *table, gsize size_bytes);
