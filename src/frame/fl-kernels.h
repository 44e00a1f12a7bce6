/* The files of kernels/, which are built into the program. Any thread may call this. */
#pragma once

#include <glib.h>

/* The text of a file, by its name without the ending. The caller owns it. */
char *fl_kernel_source (const char *name);
