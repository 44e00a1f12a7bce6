/* Finds installed OpenCL drivers without loading them. Any thread may call these; the caller owns
 * the results. */
#pragma once

#include <glib.h>

/* The driver libraries that an OpenCL loader would try, in a stable order. */
GStrv fl_icd_list_libraries (void);
/* Likewise, with @file_names for the value of OCL_ICD_FILENAMES. */
GStrv fl_icd_list_libraries_with (const char *file_names);

/* Oclgrind's driver library, or NULL. Distributions do not register it with the loader. */
char *fl_icd_find_oclgrind (void);
