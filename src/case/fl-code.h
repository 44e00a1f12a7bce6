/* The #line directives of a source, and patterns for names, options and logs. Patterns are
 * Perl-compatible and match bytes; OpenCL C itself is read with libclang, never with them.
 * Any thread may call these, and the caller owns the strings that they return. */
#pragma once

#include <glib.h>

/* The same length and lines, with spaces for comments and for the insides of strings. */
char *fl_code_blank (const char *source);

gboolean fl_code_matches (const char *code, const char *pattern);

/* The first group of the first match, or NULL. */
char *fl_code_find (const char *code, const char *pattern);

/* @replacement may refer to groups, as \1. */
char *fl_code_replace (const char *code, const char *pattern, const char *replacement);

/* Appends a #line directive. */
void fl_code_append_place (GString *code, const char *name, gsize line);

/* Whether @code begins with one. @name is then set to its file, for g_free(), or to NULL. */
gboolean fl_code_read_place (const char *code, gsize *line, char **name);

/* The name as such a directive gives it to the compiler: without its folder. */
char *fl_code_name_file (const char *name);
/* The text of a line as such directives number it, or NULL. A NULL @file is the source itself,
 * whose name is @name. */
char *fl_code_find_line (const char *code, const char *file, const char *name, guint line);
/* Which line of the text that is, counted from 1, for a file that a directive names; or 0. */
guint fl_code_find_position (const char *code, const char *file, guint line);
