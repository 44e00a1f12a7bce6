/* Reads the "[section]" and "key: value" lines that case files and piglit's tests are made of. */
#pragma once

#include <glib.h>

typedef enum {
  FL_LINE_END,
  FL_LINE_SECTION, /* The key is its first word, and the value the rest. */
  FL_LINE_ENTRY,
  FL_LINE_OTHER, /* All in the value. */
} FlLineKind;

typedef struct {
  const char *rest;
  guint lines_read;
  gboolean bare_comments; /* Every # begins a comment, and there are no quoted values. */
  /* Keys whose values are prose, in which "#12" is a word and only "# " begins a comment. The list
   * ends with NULL, and may be NULL. */
  const char *const *prose_keys;

  /* Of the last line. A backslash at its end joins it to the next. */
  guint line;
  char *key; /* In lower case. */
  char *value;
  GString *comments; /* Those above it and on it, each ending in a newline. */
} FlLines;

FlLineKind fl_lines_next (FlLines *self);
void fl_lines_clear (FlLines *self);

/* A value that fl_lines_next() reads back. */
char *fl_lines_quote (const char *value);

/* Splits off the next word, which ends at white space or at a comma before white space. Changes the
 * text, and returns NULL at its end. */
char *fl_next_word (char **text);

/* Ignores letter case; @word may be NULL. */
gboolean fl_word_is (const char *word, const char *keyword);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlLines, fl_lines_clear)
