#pragma once

#include "fl-defect.h"

/* Oclgrind's log, read into defects. A log belongs to one thread until it is complete. */
typedef struct {
  GPtrArray *defects; /* FlDefect, causes before their side effects. */
  gboolean is_cut_short;
  char *fatal_error; /* Oclgrind's own words for why it gave up, or NULL. */
  GError *error;     /* Why the run failed, or NULL. */
} FlDefectLog;

FlDefectLog *fl_defect_log_parse (const char *log);
void fl_defect_log_free (FlDefectLog *self);

/* Whether the run ended early, for either reason. */
gboolean fl_defect_log_has_failed (const FlDefectLog *self);
gboolean fl_defect_log_has_timed_out (const FlDefectLog *self);

/* Whether the run should be checked again without following uninitialised values. A flood of
 * messages about them may hide their cause, and following them is what Oclgrind most often breaks
 * down on. */
gboolean fl_defect_log_may_hide_defects (const FlDefectLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDefectLog, fl_defect_log_free)
