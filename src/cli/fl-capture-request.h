/* The options with which `capture` and `diagnose` record a program, and the running of that. For
 * the main thread. */
#pragma once

#include "fl-case-folder.h"
#include "fl-command.h"

/* It owns all its fields, which begin as zeros. */
typedef struct {
  GStrv command;
  char *output;
  GStrv kernels;
  GStrv launches;
  char *max_size;
  gboolean keeps_binaries;

  /* Once it has been checked. */
  char *joined_launches;
  GArray *ranges;
  guint64 max_bytes; /* 0 for the default. */
} FlCaptureRequest;

/* Makes fl_command_parse() take --launch, and with @all the other options too. */
void fl_capture_request_add_options (FlCaptureRequest *self, FlCommand *command, gboolean all);
gboolean fl_capture_request_check (FlCaptureRequest *self, FlCommand *command, GError **error);
void fl_capture_request_clear (FlCaptureRequest *self);

/* Runs the program to its end, passing on signals and printing notes. With a @folder, its launches
 * go there and the trace is a temporary one. The request must outlive the result. */
FlCapture *fl_capture_request_run (const FlCaptureRequest *self, FlCommand *command,
                                   FlCaseFolder *folder, GError **error);

/* Prints the notes from number @first on. */
void fl_capture_print_notes (FlCapture *capture, guint first);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlCaptureRequest, fl_capture_request_clear)
