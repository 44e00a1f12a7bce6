/* Runs a user's program with the capture library in it, and follows the trace that this writes. A
 * capture belongs to one thread at a time. */
#pragma once

#include "fl-capture-spawn.h"
#include "fl-trace.h"

/* Something that the user should know at once. */
typedef struct {
  const char *id; /* For programs to read; NULL if it is for people alone. */
  gboolean is_mistake;
  char *text;
} FlCaptureNote;

typedef struct _FlCapture FlCapture;

FlCapture *fl_capture_start (const FlCaptureOptions *options, GError **error);
/* The program is left running. */
void fl_capture_free (FlCapture *self);

/* Both are called on the thread that waits. */
typedef struct {
  /* Many times a second, when the trace and the notes may have grown. */
  void (*on_progress) (FlCapture *capture, gpointer data);
  /* Only if the output is collected: a piece of either stream, in any encoding. */
  void (*on_output) (GBytes *printed, gpointer data);
  gpointer data;
} FlCaptureListener;

/* Returns when the program has ended and all of its trace has been read. One that has failed for
 * want of a refused binary is run again, with a new trace. @cancellable, which may be NULL, sends
 * the program SIGTERM, and SIGKILL a few seconds later. */
void fl_capture_wait (FlCapture *self, const FlCaptureListener *listener,
                      GCancellable *cancellable);

/* A program that has been told to stop, here or by its terminal, is not run again. A signal of 0
 * only says so. If the output is collected, the processes that it has started get the signal too.
 */
void fl_capture_signal (FlCapture *self, int signal_number);

/* As a shell gives it, once the program has ended. */
int fl_capture_get_exit_status (FlCapture *self);

/* The capture owns it. It grows until the program has ended, and only then may threads share it. */
FlTrace *fl_capture_get_trace (FlCapture *self);

/* An array of FlCaptureNote that the capture owns, and that only grows. */
GPtrArray *fl_capture_get_notes (FlCapture *self);

/* Takes over @text. The same is not noted twice. */
void fl_capture_add_note (FlCapture *self, const char *id, gboolean is_mistake, char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCapture, fl_capture_free)
