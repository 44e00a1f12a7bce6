/* The result so far, in words, above the picture. */
#pragma once

#include "fl-report.h"
#include "fl-session.h"

#include <adwaita.h>

#define FL_TYPE_STATUS_STRIP (fl_status_strip_get_type ())
G_DECLARE_FINAL_TYPE (FlStatusStrip, fl_status_strip, FL, STATUS_STRIP, AdwBin)

/* @past_frame is on show instead of the latest, or NULL. There is at least one of the two.
 * @recorded is the bug report that it comes from, or NULL. */
void fl_status_strip_update (FlStatusStrip *self, const FlSessionReport *report,
                             const FlFrame *past_frame, const FlOpenedReport *recorded);

/* A few words for what ended a run. */
const char *fl_failure_title (const GError *error);
