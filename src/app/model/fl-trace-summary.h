/* What the work on a trace amounts to so far. Main thread only; the caller owns the texts. */
#pragma once

#include "fl-launch-list.h"
#include "fl-trace-progress.h"

/* It owns its texts, which are a line each. */
typedef struct {
  FlStatus look; /* Whose icon and colour it gets. It is a pass only after a verdict. */
  char *headline;
  char *details;
} FlTraceSummary;

FlTraceSummary fl_trace_summarise (const FlTraceProgress *progress, const FlLaunchTally *tally);
void fl_trace_summary_clear (FlTraceSummary *self);

/* For the verdict's place while there is none: why not, and what the trace lacks. */
char *fl_trace_progress_explain_wait (const FlTraceProgress *progress);

/* How the program ended, and the capture's notes. It may be empty. */
char *fl_trace_progress_describe_recording (const FlTraceProgress *progress);

/* Whether the trace is in no file, and is one that the user would miss. */
gboolean fl_trace_progress_is_worth_saving (const FlTraceProgress *progress,
                                            const FlLaunchTally *tally);

/* The launch that a verdict is about, or NULL. */
const FlTraceLaunch *fl_trace_diagnosis_find_culprit (const FlTraceDiagnosis *diagnosis);

/* The diagnosis of that very launch, or NULL. The progress owns it. */
const FlLaunchDiagnosis *fl_trace_progress_find_subject (const FlTraceProgress *progress,
                                                         const FlTraceLaunch *launch);

/* FlRemark: the defects that have been found in the kernel, by line of its main @source, which may
 * be NULL. The caller owns the array. */
GArray *fl_trace_progress_list_remarks (const FlTraceProgress *progress, const char *source,
                                        const FlTraceKernel *kernel);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlTraceSummary, fl_trace_summary_clear)

/* A diagnosis that blames the host for what it does with @launch, or NULL. @progress owns it. */
FlTraceDiagnosis *fl_trace_progress_find_host_verdict (const FlTraceProgress *progress,
                                                       const FlTraceLaunch *launch);
