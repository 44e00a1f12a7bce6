/* What a compiler or a checker has to say about a line of source. The caller owns the arrays,
 * which own their texts. Any thread may call these. */
#pragma once

#include <glib.h>

typedef struct {
  guint line;
  gboolean is_error;
  char *text;
} FlRemark;

/* An empty array of FlRemark. */
GArray *fl_remarks_new (void);
/* Those that a build log makes about one file. */
GArray *fl_remarks_from_log (const char *log, const char *source_name);
