/* The result so far, in words, above the picture. */
#pragma once

#include "fl-report.h"
#include "fl-session.h"

#include <adwaita.h>

#define FL_TYPE_STATUS_STRIP (fl_status_strip_get_type ())
G_DECLARE_FINAL_TYPE (FlStatusStrip, fl_status_strip, FL, STATUS_STRIP, AdwBin)

/* @shown is the report's latest frame, unless the user @looks_back at another.
 * @recorded is the bug report that it comes from, or NULL. */
void fl_status_strip_update (FlStatusStrip *self, const FlSessionReport *report,
                             const FlFrame *shown, gboolean looks_back,
                             const FlOpenedReport *recorded);

/* A few words for what ended a run. */
const char *fl_failure_title (const GError *error);
