#pragma once

#include "fl-check-report.h"
#include "fl-defect.h"

/* What the checker found, in the kernel's terms. The caller owns the defects, which count. */

FlDefect *fl_defect_from_finding (const FlFinding *finding, const FlCheckReport *report);

/* For a variable that is used before it is set. */
FlDefect *fl_defect_from_variable (const FlSite *site);
