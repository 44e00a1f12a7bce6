/* The burn's findings in words. Any thread may call these, and the caller owns the texts. */
#pragma once

#include "fl-burn-report.h"

/* "Unit 87", or "Work-group 87" */
char *fl_burn_report_name_tile (const FlBurnReport *self, const FlBurnTile *tile);

/* "Unit 87: 9,312 checked, 41 wrong" */
char *fl_burn_report_describe_tile (const FlBurnReport *self, gsize index);

/* "132 compute units were tested." */
char *fl_burn_report_describe_coverage (const FlBurnReport *self);

/* "All 41 errors are on unit 87." NULL if there is none. */
char *fl_burn_report_describe_errors (const FlBurnReport *self);

/* That, what the repeats gave, and what it points to. NULL if there is no error. */
char *fl_burn_report_read (const FlBurnReport *self, gboolean planted);

/* One line, with the sensors' readings at the time. */
char *fl_burn_report_describe_record (const FlBurnReport *self, const FlBurnError *record);

/* Where it stops, or that it cannot. */
char *fl_burn_report_describe_limit (const FlBurnReport *self);
