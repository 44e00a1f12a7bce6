/* Text as people save it: any common encoding, any line ending. */
#pragma once

#include "fl-error.h"

#define FL_MAX_TEXT_BYTES ((gsize) 64 << 20)

/* How a file was written, so that it can be saved the same way. All zeros is plain UTF-8. */
typedef struct {
  const char *charset; /* A static iconv name; NULL for UTF-8. */
  gboolean has_mark;
  gboolean crlf;
} FlTextForm;

/* Returns UTF-8 with \n between lines. @name is for messages, and @form may be NULL. */
char *fl_text_decode (GBytes *bytes, const char *name, FlTextForm *form, GError **error);

/* In UTF-8 if the form's encoding cannot hold the text. */
GBytes *fl_text_encode (const char *text, const FlTextForm *form);

char *fl_text_file_read (const char *path, FlTextForm *form, GError **error);
