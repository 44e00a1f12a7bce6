/* Tells what a data file is, from its name and its first bytes. Any thread may ask. */
#pragma once

#include "fl-array.h"

/* Sets @read to the file's reader, or to NULL if it is raw bytes for @buffer. Fails, naming the
 * format, if it is a known one that cannot be read. docs/data-files.md gives the rules. */
gboolean fl_file_format_find_reader (GBytes *file, const char *name, const FlBuffer *buffer,
                                     FlArrayReadFunc *read, GError **error);
