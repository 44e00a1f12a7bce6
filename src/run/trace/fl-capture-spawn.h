/* Starts a program with the capture library and its settings in the environment. Any thread may
 * call these, and the caller owns the results. */
#pragma once

#include <gio/gio.h>

#define FL_DEFAULT_TRACE_BYTES ((guint64) 8 << 30)

typedef enum {
  FL_OUTPUT_INHERITED,
  FL_OUTPUT_TO_STDERR,
  FL_OUTPUT_COLLECTED, /* See FlCaptureListener. The program then has no input. */
} FlCaptureOutput;

/* It borrows its fields, which must outlive the capture. All but the first may be NULL or 0. */
typedef struct {
  GStrv command;
  const char *path; /* Of the trace. Without one it has no name, and lasts while it is open. */
  const char *working_folder;
  GStrv kernels;
  const char *launches; /* For fl_launch_ranges_parse(). */
  gboolean counts_by_kernel;
  gboolean keeps_binaries;
  guint64 max_bytes;
  FlCaptureOutput output;
} FlCaptureOptions;

char *fl_capture_find_library (GError **error);

/* A program whose output is collected leads a process group of its own. */
GSubprocess *fl_capture_spawn (const FlCaptureOptions *options, const char *library,
                               const char *trace_path, GError **error);
