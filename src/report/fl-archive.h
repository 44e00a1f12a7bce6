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
