/* Numbers for people, and text from drivers.
 * Any thread may call these, and the caller owns the strings that they return. */
#pragma once

#include <glib.h>

/* "3,072" */
char *fl_format_count (guint64 count);

/* "2.1 G"; counts under a million are given in full. */
char *fl_format_large_count (guint64 count);

/* "1.5 GiB" */
char *fl_format_bytes (guint64 size_bytes);

/* The number to give ngettext(), whose argument may be narrower than @count. */
gulong fl_plural (guint64 count);

/* Valid UTF-8 on one line, with no control characters and no runs of spaces. */
char *fl_text_to_line (const char *text);

/* "64×64", with @separator between the sizes. */
char *fl_format_sizes (const guint64 *sizes, guint count, const char *separator);

/* Frees what is at @place and puts @text there. */
void fl_text_take (char **place, char *text);

/* Appends a whole sentence, after a space unless @text is empty. */
void fl_text_add_sentence (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);
