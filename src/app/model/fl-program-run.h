/* Runs the user's program under the capture library, and follows it on a thread of its own. Call
 * these from the main thread. */
#pragma once

#include "fl-trace.h"

typedef struct _FlProgramRun FlProgramRun;

/* All of it is borrowed. */
typedef struct {
  const char *printed; /* Since the last news; a flood is cut down to its end. */
  const char *notes;   /* All of them so far, a line each. */
  guint n_launches;

  /* Once the program has ended; until then the trace is NULL. */
  FlTrace *trace;
  int exit_status;
  double seconds;
} FlProgramRunNews;

/* Is called on the main thread several times a second. After the call that has a trace, the
 * run frees itself. */
typedef void (*FlProgramRunFunc) (const FlProgramRunNews *news, gpointer data);

/* Copies its arguments. @folder may be NULL. The application is held until the program has ended,
 * so that it is never left behind. */
FlProgramRun *fl_program_run_start (GStrv command, const char *folder, FlProgramRunFunc func,
                                    gpointer data, GError **error);

/* Asks the program to end, and kills it if it has not after a few seconds. */
void fl_program_run_stop (FlProgramRun *self);

/* Likewise, and the function is never called again. */
void fl_program_run_abandon (FlProgramRun *self);
