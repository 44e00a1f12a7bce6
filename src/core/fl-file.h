#pragma once

#include "fl-error.h"

/* A pipe is read too. More than @limit_bytes is refused as soon as that is known. */
GBytes *fl_file_read (const char *path, gsize limit_bytes, GError **error);

/* Writes @contents beside @path and renames them over it, so that a failure leaves whatever was
 * there whole. Links are followed, and an existing file keeps its permissions. */
gboolean fl_file_replace (const char *path, GBytes *contents, GError **error);

/* Fails now, as fl_file_replace() would later, if @path is a folder or has no folder to go in. */
gboolean fl_file_check_writable (const char *path, GError **error);

gboolean fl_file_make_folder (const char *path, GError **error);
