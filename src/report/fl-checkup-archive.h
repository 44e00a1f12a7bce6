/* A check-up as one ZIP file: its record, its answer as text, and its pictures. These calls block,
 * on any thread, and the caller owns what they return. */
#pragma once

#include "fl-checkup-record.h"

gboolean fl_checkup_export (const FlCheckupRecord *record, const char *path, GError **error);

/* By its name alone; this one does not block. */
gboolean fl_path_may_be_checkup (const char *path);

/* Whether the file is such an archive, or a record on its own, rather than a bug report. */
gboolean fl_file_is_checkup (const char *path);

/* Opens either. Opening one runs nothing. */
FlCheckupRecord *fl_checkup_import (const char *path, GError **error);
