/* Starts a program with the capture library and its settings in the environment. Any thread may
 * call these, and the caller owns the results. */
#pragma once

#include "fl-capture.h"

char *fl_capture_find_library (GError **error);

/* A program whose output is collected leads a process group of its own. */
GSubprocess *fl_capture_spawn (const FlCaptureOptions *options, const char *library,
                               const char *trace_path, GError **error);
