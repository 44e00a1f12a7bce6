/* Reads the "[section]" and "key: value" lines that case files and piglit's tests are made of.
 * A reader borrows its text, owns its last line, and belongs to one thread. */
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
  /* After "KEY: <<WORD", the value of this key is the lines up to one that holds only WORD. It may
   * be NULL. */
  const char *block_key;

  /* Of the last line. A backslash at its end joins it to the next. */
  guint line;
  char *key; /* In lower case. */
  char *value;
  GString *comments;      /* Those above it and on it, each ending in a newline. */
  gboolean block_is_open; /* The text ended inside a block; the value is then the missing WORD. */
} FlLines;

FlLineKind fl_lines_next (FlLines *self);
/* Moves on only if the next line is an entry. */
gboolean fl_lines_next_entry (FlLines *self);
/* A second reader that goes on from the same place. The caller clears it. */
FlLines fl_lines_fork (const FlLines *self);
void fl_lines_clear (FlLines *self);

/* Whether a section can have that name: one word of up to 64 bytes. */
gboolean fl_name_is_valid (const char *name);

/* Says that @key is none of the @known, which are a list for people. Returns FALSE. */
gboolean fl_fail_for_key (const char *key, const char *known, GError **error);

/* A value that fl_lines_next() reads back. */
char *fl_lines_quote (const char *value);

/* Splits off the next word, which ends at white space or at a comma before white space. Changes the
 * text, and returns NULL at its end. */
char *fl_next_word (char **text);

/* Ignores letter case; @word may be NULL. */
gboolean fl_word_is (const char *word, const char *keyword);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlLines, fl_lines_clear)
