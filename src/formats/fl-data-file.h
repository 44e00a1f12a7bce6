/* Fits a data file to a buffer or an image. Any thread may call it; the caller owns the result. */
#pragma once

#include "fl-case.h"
#include "fl-error.h"

/* A buffer with no type or no shape takes the file's. Numbers are converted to the buffer's type;
 * a file in no known format is taken as raw bytes. See docs/data-files.md. */
GBytes *fl_data_file_fit (GBytes *file, const char *name, FlBuffer *buffer, GError **error);
