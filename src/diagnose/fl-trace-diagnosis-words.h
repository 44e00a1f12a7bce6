/* A trace's diagnosis in the current locale. Any thread may call these, and the caller owns the
 * results. The arrays are of sentences. */
#pragma once

#include "fl-trace-diagnosis.h"

char *fl_trace_diagnosis_write_headline (const FlTraceDiagnosis *self);

/* The ids of its causes, which are static. */
GPtrArray *fl_trace_diagnosis_list_causes (const FlTraceDiagnosis *self);

/* A mistake of the host's, or a defect of a kernel. It owns its text. */
typedef struct {
  const FlMistake *mistake; /* Either this, or the next two. */
  const FlDiagnosis *diagnosis;
  const FlDefect *defect;
  const FlTraceLaunch *launch; /* May be NULL. */
  gboolean is_cause;
  char *text;
} FlTraceFinding;

/* An array of FlTraceFinding. */
GArray *fl_trace_diagnosis_list_findings (const FlTraceDiagnosis *self);

GPtrArray *fl_trace_diagnosis_list_unchecked (const FlTraceDiagnosis *self);
GPtrArray *fl_trace_diagnosis_list_advice (const FlTraceDiagnosis *self);
