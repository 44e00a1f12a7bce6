/* Asks libclang about OpenCL C. It runs in a process of its own, faultline-clc, since the text may
 * be a stranger's. Any thread may call this and the other functions of this folder; they wait for
 * that process, so the window's main thread must not. */
#pragma once

#include "fl-device-info.h"
#include "fl-error.h"
#include "fl-program.h"

/* How to read a source, and how long to wait. It owns nothing, and all may be NULL or 0. */
typedef struct {
  const FlDeviceInfo *device; /* Without one: 64 bits, and all of Khronos's extensions. */
  const char *macros; /* #define and #undef lines for what else the device's compiler predefines. */
  double timeout_seconds;
  GCancellable *cancellable;
} FlClcOptions;

typedef struct {
  const char *name;       /* See fl-clc-protocol.h. */
  const char *reply_type; /* Of the answer. */
  const FlProgram *program;
  const FlSource *source; /* One of the program's. */
  const char *header;     /* Read before the source; or NULL. */
} FlClcRequest;

/* Returns the answer, which has the right type but whose values must still be checked; or NULL if
 * the parser is missing, crashed, was too slow or was cancelled. A source with errors still has an
 * answer, and @source_error is then set to the first, for g_free(). The latest answers are
 * remembered, so asking again starts no process. */
GVariant *fl_clc_ask (const FlClcRequest *request, const FlClcOptions *options, char **source_error,
                      GError **error);

/* Sets @error to say that @source has that @source_error, and returns FALSE. */
gboolean fl_clc_fail_to_parse (GError **error, const FlSource *source, const char *source_error);
