/* All that a trace holds of one launch, in words where it is for reading. It never changes once it
 * is made, so threads may share it. */
#pragma once

#include "fl-launch-source.h"
#include "fl-trace-cases.h"

/* A size, an option or an argument. */
typedef struct {
  char *name;
  char *value;

  /* Of a buffer: where its contents came from, or else NULL; and that launch's index, or 0. */
  char *origin;
  guint writer;
} FlLaunchFact;

/* It owns all its fields. */
typedef struct {
  FlTest *test;  /* NULL if the trace cannot give the launch as a case. */
  char *absence; /* Why it has no picture, or NULL. */
  FlLaunchSource source;
  GArray *settings; /* FlLaunchFact, like the next. */
  GArray *arguments;
} FlLaunchDetails;

/* Blocks, as fl_trace_cases_read() does, and runs no kernel. */
FlLaunchDetails *fl_launch_details_read (FlTraceCases *cases, const FlTraceLaunch *launch);
FlLaunchDetails *fl_launch_details_ref (FlLaunchDetails *self);
void fl_launch_details_unref (FlLaunchDetails *self);
