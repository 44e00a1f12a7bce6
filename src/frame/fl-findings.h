/* What one frame shows, in words. Working it out may take a while on a large frame. Any
 * thread may call these, and the caller owns the results. */
#pragma once

#include "fl-frame.h"
#include "fl-pattern.h"

typedef struct {
  char *description; /* Of the pattern; NULL if no cell is wrong. */
  FlPatternKind kind;
  GArray *paragraphs; /* FlParagraph: the workload's own explanation, if it has one. */
  char *explanation;  /* The same as plain text, or NULL. */
} FlFindings;

/* What the frame's own picture shows: "3,072 cells wrong in this frame". This one is quick. */
char *fl_frame_describe (const FlFrame *frame);

FlFindings *fl_findings_new (const FlFrame *frame);
void fl_findings_free (FlFindings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlFindings, fl_findings_free)
