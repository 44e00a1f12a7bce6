/* Cuts text from outside down to what a label can lay out at once. Any thread may call this. */
#pragma once

#include <glib.h>

#define FL_MOST_NAME_CHARACTERS 200
#define FL_MOST_SENTENCE_CHARACTERS 2000

/* A longer text ends in an ellipsis. The caller owns the result, which is valid UTF-8. */
char *fl_abridge (const char *text, glong most_characters);
