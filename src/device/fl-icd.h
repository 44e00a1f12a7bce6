#pragma once

#include <glib.h>

/* The driver libraries that an OpenCL loader would try, in a stable order. */
GStrv fl_icd_list_libraries (void);
