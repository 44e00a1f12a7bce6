/* The names of kernels that were written in C++. Any thread may call this. */
#pragma once

#include <glib.h>

/* Returns a copy of a name that is not mangled, or that would be absurdly long. */
char *fl_demangle (const char *name);
