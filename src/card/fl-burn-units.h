/* Finds out which compute units a device has. It blocks. */
#pragma once

#include "fl-burn-report.h"
#include "fl-frame-source.h"

/* The burn's kernels as they report their units. They are there if the report has units. */
#define FL_PROGRAM_BURN_WITH_UNITS FL_PROGRAM_PROBES

/* Gives @report a tile for each unit, or for each work-group if the driver tells no units. The
 * source's worker must have the buffer of results. */
gboolean fl_burn_find_units (FlFrameSource *source, FlBurnReport *report, GError **error);
