/* The fixed words of each cause and each doubt. They are static, and any thread may ask for them.
 */
#pragma once

#include "fl-verdict.h"

/* Headings for the causes that an FlDefect can have: "Race", and "Your kernel has a race". The
 * second is untranslated, so that it can be kept. */
const char *fl_cause_get_label (FlCause cause);
const char *fl_cause_get_headline (FlCause cause);

/* Sentences for a cause that no defect shows. */
const char *fl_cause_describe (FlCause cause);
const char *fl_cause_advise (FlCause cause);

/* For FL_DOUBT_GUESS and FL_DOUBT_UNKNOWN_CALL, this is a format that takes the names. */
const char *fl_doubt_describe (FlDoubt doubt);
const char *fl_doubt_advise (FlDoubt doubt);
