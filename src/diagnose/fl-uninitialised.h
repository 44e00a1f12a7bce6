/* Checks a case in Oclgrind, and sorts its true reports of uninitialised values from its false
 * ones, which takes up to four runs. It blocks the calling thread. */
#pragma once

#include "fl-simulator.h"

/* Returns a new log. @frame is of the run on the device, and may be NULL. @lost_track is set if
 * Oclgrind could not follow uninitialised values through the kernel. */
FlDefectLog *fl_uninitialised_check_case (const FlSimulatorCheck *check, const FlCase *work,
                                          const FlFrame *frame, gboolean *lost_track);

/* Whether the run should be checked again without following uninitialised values. A flood of
 * messages about them may hide their cause, and following them is what Oclgrind most often breaks
 * down on. */
gboolean fl_uninitialised_may_hide_defects (const FlDefectLog *log);
