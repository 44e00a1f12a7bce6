/* The sources of binaries that captured programs have asked their drivers for, so that a program
 * need only be made to rebuild once. They are kept in the user's cache. Any thread may call these.
 */
#pragma once

#include "fl-program.h"

void fl_known_binaries_add (const void *binary, gsize size_bytes, const FlProgram *program);

/* The caller owns the result, which is NULL for a binary that is not known. */
FlProgram *fl_known_binaries_find (const void *binary, gsize size_bytes);

/* Whether the process has code that loads binaries, and plainly cannot build a source. */
gboolean fl_process_has_only_binaries (void);
