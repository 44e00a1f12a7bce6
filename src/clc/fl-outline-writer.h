/* Writes a source again, with only some of its pieces. */
#pragma once

#include "fl-outline.h"

/* Returns the pieces that are kept, with their comments, for g_free(). Through #line directives,
 * every line has the number and the file that it had. */
char *fl_outline_write_kept (const FlOutline *outline);
