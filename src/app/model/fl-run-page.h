/* What the page says of a run: that it is starting, that it has failed, or a note beside its
 * picture. Main thread only; nothing is kept. */
#pragma once

#include "fl-page.h"
#include "fl-run-state.h"

/* Leaves the page as it is while there is no run. A run that is starting is of @selected. */
void fl_run_page_update (FlPage *page, FlRunState *run, const FlWorkload *selected);
