/* memcpy() and memcmp() on all cores, for buffers of many megabytes. Any thread may call these. */
#pragma once

#include <glib.h>

void fl_memory_copy (void *to, const void *from, gsize size_bytes);
gboolean fl_memory_equal (const void *one, const void *other, gsize size_bytes);
