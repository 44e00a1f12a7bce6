/* Says what a defect is in the terms of the kernel's own source. */
#pragma once

#include "fl-case.h"
#include "fl-defect.h"
#include "fl-signature.h"

/* What is known of the run that Oclgrind checked. */
typedef struct {
  const FlCase *work;
  GPtrArray *signatures;             /* May be NULL. */
  guint64 addresses[FL_MAX_BUFFERS]; /* Of the case's buffers, or 0. */
} FlDefectScene;

/* Sets each one's text, which can follow a colon, and its advice. */
void fl_defects_describe (GPtrArray *defects, const FlDefectScene *scene);

/* Whether the line is one of the case's own source, not of a file that it includes. */
gboolean fl_access_is_in_source (const FlAccess *self, const FlCase *work);
