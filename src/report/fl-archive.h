/* ZIP files in memory, as tables from names to GBytes. Any thread may call these, and the caller
 * owns what they return. */
#pragma once

#include <glib.h>

#define FL_MAX_ARCHIVE_BYTES ((gsize) 2 << 30)
#define FL_MAX_UNPACKED_BYTES ((guint64) 4 << 30)
#define FL_MAX_ARCHIVE_ENTRIES 4096

GBytes *fl_archive_pack (GHashTable *files, GError **error);
/* Nothing touches the disk; still, an entry that is a link or points outside is refused, since the
 * user may go on to unpack the archive. */
GHashTable *fl_archive_unpack (GBytes *archive, GError **error);

/* The names, in the order of packing. The table owns them. */
GPtrArray *fl_archive_list (GHashTable *files);

/* The files in and under the first folder that holds @base_name, named from there; or none. Someone
 * who unpacks an archive and packs it again puts a folder round it. */
GHashTable *fl_archive_find_folder (GHashTable *files, const char *base_name);

/* Whether the file at @path is an archive with such an entry in any folder. It unpacks nothing. */
gboolean fl_archive_holds (const char *path, const char *base_name);
