/* A choice of launches by their numbers, such as "3", "5-9,20" or "100-". Any thread may call
 * these. */
#pragma once

#include "fl-error.h"

typedef struct {
  guint64 first;
  guint64 last;
} FlLaunchRange;

/* Returns a new array of FlLaunchRange, which is empty for an empty @text. */
GArray *fl_launch_ranges_parse (const char *text, GError **error);

/* No ranges, or NULL, stand for every launch. */
gboolean fl_launch_ranges_contain (const GArray *ranges, guint64 number);
