/* The diagnosis that a bug report holds, in its sender's words, and the machine that it was made
 * on. None of it has been verified. Any thread may call these. */
#pragma once

#include "fl-case.h"
#include "fl-experiment.h"

#include <json-glib/json-glib.h>

typedef struct {
  char *text;
  gboolean is_cause;
  char *file;
  guint line; /* In that file, or 0. */
} FlRecordedFinding;

typedef struct {
  char *title;
  char *detail;
  FlAnswer answer;
} FlRecordedExperiment;

/* It owns its fields. Each text is one line of UTF-8, and is empty if the report lacks it. */
typedef struct {
  FlVerdictKind kind; /* Inconclusive, if this version does not know the report's. */
  gboolean is_planted;
  gboolean is_partly_checked;
  GArray *findings;     /* FlRecordedFinding */
  GArray *experiments;  /* FlRecordedExperiment */
  GPtrArray *advice;    /* Sentences. */
  GPtrArray *unchecked; /* Sentences. */
  guint64 runs;
  guint64 failed_runs;

  char *case_name;
  char *failure; /* What ended the run. */
  char *platform;
  char *driver;
  char *system;
} FlRecordedVerdict;

/* @report is a report.json, and may hold anything. */
FlRecordedVerdict *fl_recorded_verdict_read (JsonObject *report);
void fl_recorded_verdict_free (FlRecordedVerdict *self);

/* FlRemark: those findings whose lines can be found in the main source of the report's case. The
 * caller owns the array. */
GArray *fl_recorded_verdict_list_remarks (const FlRecordedVerdict *self, const FlCase *work);
