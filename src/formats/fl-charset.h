/* Tells which code page a text is in. Any thread may ask. */
#pragma once

#include <glib.h>

/* For text that is not Unicode. Returns a static iconv name, or NULL if there is no telling. */
const char *fl_charset_detect (const char *data, gsize size_bytes);
