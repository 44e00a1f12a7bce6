/* Reading files within a limit, and writing them so that a failure loses nothing. These block, and
 * any thread may call them. The caller owns what they return. */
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

/* Within one file system; it replaces what is at @to. */
gboolean fl_file_move (const char *from, const char *to, GError **error);

/* Fails, with FL_ERROR_DISK_FULL, only if there is no room for another megabyte in @folder, which
 * is made if it is missing. */
gboolean fl_file_check_room (const char *folder, GError **error);
