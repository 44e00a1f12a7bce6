/* Lengths of time, for people.
 * Any thread may call these, and the caller owns the strings that they return. */
#pragma once

#include <glib.h>

/* "40 s", "12 min" or "7 h 12 min"; rounded down, so that it never claims too much. */
char *fl_format_duration (double seconds);
