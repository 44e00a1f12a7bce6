/* A check-up's answer as plain text, for a terminal, the clipboard or a file. Any thread may call
 * these, and the caller owns the results. */
#pragma once

#include "fl-checkup-record.h"

/* A line for the test, and one for the look of its errors. */
char *fl_checkup_test_to_text (const FlCheckupTest *test);

char *fl_checkup_answers_to_text (const FlCheckupRecord *record);

/* When it ran and on what, every test, and the answers. */
char *fl_checkup_record_to_text (const FlCheckupRecord *record);
