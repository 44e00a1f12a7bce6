/* Runs a user's program with the capture library in it, and collects what that reports. A capture
 * belongs to one thread at a time, and owns its cases and notes. */
#pragma once

#include "fl-capture-event.h"
#include "fl-device-list.h"

#define FL_DEFAULT_CAPTURE_BYTES ((guint64) 1 << 30)

typedef struct {
  GStrv command;
  const char *folder;
  const char *working_folder; /* May be NULL, like the next two. */
  GStrv kernels;
  GStrv launches;
  guint64 max_bytes;
  gboolean output_to_stderr;
} FlCaptureOptions;

typedef struct {
  char *kernel;
  guint64 number;
  char *path;
  char *device_name;
  gboolean has_outputs;
} FlCapturedCase;

/* A launch that was not saved, or a mistake of the program's. */
typedef struct {
  const char *id;
  gboolean is_mistake;
  char *text;
} FlCaptureNote;

typedef struct _FlCapture FlCapture;

FlCapture *fl_capture_start (const FlCaptureOptions *options, GError **error);
/* The program is left running. */
void fl_capture_free (FlCapture *self);
/* Takes in what has been reported since, without waiting. Returns whether the program still runs.
 */
gboolean fl_capture_poll (FlCapture *self);
void fl_capture_signal (FlCapture *self, int signal_number);
/* As a shell gives it, once the program has ended. */
int fl_capture_get_exit_status (FlCapture *self);

/* After that: gives the cases the names and types that their kernels declare. Waits for workers. */
void fl_capture_finish (FlCapture *self, FlDeviceList *devices, double timeout_seconds,
                        GCancellable *cancellable);

/* Both only grow. */
GPtrArray *fl_capture_get_cases (FlCapture *self);
GPtrArray *fl_capture_get_notes (FlCapture *self);
char *fl_capture_summarise (FlCapture *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCapture, fl_capture_free)
