/* The results of a trace as JSON; see fl-json.h. */
#pragma once

#include "fl-json.h"
#include "fl-trace-diagnosis.h"

/* Sets `launches` for a trace that has not been checked. */
void fl_json_set_recorded_launches (JsonObject *object, const FlTrace *trace);

/* Sets the status, the totals, `launches` and `first_bad_launch`. */
void fl_json_set_trace_check (JsonObject *object, const FlTraceCheck *check);

/* Sets `verdict` and what goes with it, and makes the headline the `message`. */
void fl_json_set_trace_diagnosis (JsonObject *object, const FlTraceDiagnosis *diagnosis);
/* Of that, only `verdict`, `message`, `causes`, `findings` and `next_steps`. */
void fl_json_set_trace_verdict (JsonObject *object, const FlTraceDiagnosis *diagnosis);
