/* Calling the driver: leaving a breadcrumb first, and keeping a failure for the reply. */
#pragma once

#include "fl-protocol.h"

#include <CL/cl.h>

/* The whole worker runs on its main thread. */

typedef struct {
  cl_int status;
  const char *call;
  GVariant *answer; /* Floating, or NULL. */
} FlOutcome;

void fl_cl_set_breadcrumb (FlBreadcrumb *shared);

/* Names the request that the next calls serve, and returns the one named before. */
guint32 fl_cl_serve (guint32 serial);
void fl_cl_enter (const char *call);

/* Records a failure of the call last entered. */
gboolean fl_cl_check (FlOutcome *outcome, cl_int status);
gboolean fl_cl_refuse (FlOutcome *outcome, const char *reason);

/* For calls that return their status. */
#define FL_CL(outcome, call, ...) (fl_cl_enter (#call), fl_cl_check (outcome, call (__VA_ARGS__)))

/* For calls that return an object and store their status. */
#define FL_CL_CREATE(outcome, function, ...)                                                       \
  (fl_cl_enter (#function), (outcome)->call = #function, function (__VA_ARGS__, &(outcome)->status))
