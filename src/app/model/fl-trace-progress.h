/* How far the work on a program's trace has come. It is a plain value that FlTraceState owns. */
#pragma once

#include "fl-trace-diagnosis.h"

typedef enum {
  FL_STAGE_IDLE,
  FL_STAGE_RECORDING,
  FL_STAGE_CHECKING,
  FL_STAGE_DIAGNOSING,
} FlTraceStage;

/* Each pointer may be NULL. */
typedef struct {
  FlTraceStage stage;
  char *name;           /* Of the program or of the file; NULL while there is neither. */
  FlTrace *trace;       /* NULL until the program has ended. */
  gboolean may_run;     /* It was recorded here, or the user has asked for its check. */
  gboolean was_stopped; /* The user has stopped the latest stage. */

  /* Of a trace that is recorded here. */
  gboolean is_recorded;
  gboolean is_saved;
  guint n_recorded;
  double recording_seconds;
  char *notes; /* A line each. */
  int exit_status;

  /* Of a check or a diagnosis that is under way. */
  guint single_launch; /* Its index, or 0 if it is of the whole trace. */
  char *doing;
  double fraction_done; /* -1 if it is not known. */

  FlTraceDiagnosis *diagnosis;        /* Of the whole trace. */
  FlTraceDiagnosis *launch_diagnosis; /* Of the launch that the user last asked about. */
} FlTraceProgress;
