/* A captured case is plain bytes, until the compiler has been asked what its kernel declares. This
 * waits for a worker; any thread may call it, and the caller frees the result. */
#pragma once

#include "fl-inspect.h"

/* Rewrites the file, and returns the names of the inputs that were never written. If that fails the
 * case stays as it is, and the result is NULL. */
GStrv fl_captured_case_add_types (const char *path, const FlBuilder *builder, GError **error);
