/* Checks and then diagnoses a trace, or one launch of it, on other threads. Call these from the
 * main thread. */
#pragma once

#include "fl-trace-diagnosis.h"

#include <gtk/gtk.h>

typedef struct _FlTraceJob FlTraceJob;

/* It owns its fields. */
typedef struct {
  guint index;
  FlLaunchResult result;
  FlFrame *frame;        /* Only of a bad launch, and even then it may be NULL. */
  GdkTexture *thumbnail; /* May be NULL. */
} FlLaunchNews;

/* All of it is borrowed. */
typedef struct {
  GArray *launches;     /* FlLaunchNews: those since the last news. */
  const char *doing;    /* What the diagnosis is at; NULL until the check has ended. */
  double fraction_done; /* Of the check, or of that; -1 if it is not known. */

  /* In the last news; until then both are NULL. */
  FlTraceDiagnosis *diagnosis;
  const FlLaunchDiagnosis *reportable; /* If that was asked for, either this or the next. */
  const GError *report_error;
} FlTraceJobNews;

/* Is called on the main thread several times a second. After the call that has a diagnosis, the
 * job frees itself. */
typedef void (*FlTraceJobFunc) (const FlTraceJobNews *news, gpointer data);

typedef struct {
  FlTrace *trace;
  FlDeviceList *devices;
  double timeout_seconds;
  guint launch;          /* Its index, or 0 for all. */
  gboolean wants_report; /* Of that launch. */
  FlTraceJobFunc func;
  gpointer data;
} FlTraceJobOptions;

/* Takes references to what it needs. */
FlTraceJob *fl_trace_job_start (const FlTraceJobOptions *options);

/* The function is never called again, and the job frees itself once its threads have ended. */
void fl_trace_job_cancel (FlTraceJob *self);
