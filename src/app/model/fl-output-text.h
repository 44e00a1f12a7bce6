/* Turns what a program prints, piece by piece, into text that can be shown: valid UTF-8, with no
 * terminal escapes and no endless lines. It belongs to one thread at a time. */
#pragma once

#include <glib.h>

typedef enum {
  FL_ESCAPE_NONE,
  FL_ESCAPE_BEGUN,
  FL_ESCAPE_CONTROL, /* After ESC [, until a letter. */
} FlEscapeState;

/* It begins as zeros, and owns nothing. */
typedef struct {
  char partial[4]; /* The first bytes of a character. */
  guint n_partial;
  FlEscapeState escape;
  guint column;
  gboolean follows_return;
} FlOutputDecoder;

void fl_output_decoder_append (FlOutputDecoder *self, GBytes *printed, GString *text);
