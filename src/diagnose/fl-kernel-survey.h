/* Checks the kernels of a trace for faults of their own, though their results were right. It holds
 * values only, and never changes once it is made. */
#pragma once

#include "fl-launch-diagnosis.h"
#include "fl-trace-check.h"

typedef struct {
  const FlTraceLaunch *launch; /* That stands for its kernel. */
  FlDiagnosis *diagnosis;      /* As from fl_launch_check_kernel(); NULL if that failed. */
} FlSurveyedKernel;

/* Is called before each kernel, by one thread at a time. */
typedef void (*FlSurveyFunc) (const FlTraceLaunch *launch, double fraction_done, gpointer data);

/* Blocks. Returns a new array of FlSurveyedKernel, in the order of their launches. */
GArray *fl_kernel_survey (const FlTraceCheck *check, FlSurveyFunc func, gpointer data);
