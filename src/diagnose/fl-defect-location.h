/* Finds the arrays, elements and pixels of the kernel's source that Oclgrind's addresses stand for.
 * It searches the source, so call it on the diagnosing thread. */
#pragma once

#include "fl-defect.h"
#include "fl-signature.h"

/* What is known of the run that Oclgrind checked. It owns nothing. */
typedef struct {
  const FlCase *work;
  GPtrArray *signatures;             /* May be NULL. */
  guint64 addresses[FL_MAX_BUFFERS]; /* Of the case's buffers and images, or 0. */
} FlCheckedRun;

/* Fills in each FlDefect's target, dimensions and in_main_source. */
void fl_defects_locate (GPtrArray *defects, const FlCheckedRun *run);
